"""A real Milvus, and a real multilingual embedding model run in NumPy, so that the tests need no PyTorch."""

import functools
import json
from pathlib import Path

import numpy as np

from testbed.needs import missing, program
from testbed.servers import Server, free_port

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 128  # what the model was trained on


class Milvus(Server):
    def __init__(self, folder):
        port = free_port()
        command = [program("milvus-lite"), "server", "--data-dir", folder / "milvus.db"]
        command += ["--host", "127.0.0.1", "--port", port]
        super().__init__(command, port, folder / "milvus.log")


class Embedder:
    """BERT's forward pass with mean pooling. Give it to `ScriptedModel.script("embeddings", ...)` to serve it."""

    def __init__(self):
        from huggingface_hub import snapshot_download
        from safetensors import safe_open
        from tokenizers import Tokenizer

        try:
            folder = Path(snapshot_download(EMBEDDING_MODEL, allow_patterns=["*.json", "model.safetensors"]))
        except OSError:
            missing(f"{EMBEDDING_MODEL} from Hugging Face")
        self._config = json.loads((folder / "config.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._file = safe_open(folder / "model.safetensors", "numpy")
        words = "embeddings.word_embeddings.weight"
        self._words = self._file.get_slice(words)  # 380 MB, so rows are read as they are needed
        self._weights = {name: self._file.get_tensor(name) for name in set(self._file.keys()) - {words}}
        self.embed = functools.cache(self._embed)

    def __call__(self, request):
        return [self.embed(text).tolist() for text in request.body["input"]]

    def _embed(self, text):
        ids = list(self._tokenizer.encode(text).ids)[:MAX_TOKENS]
        x = np.concatenate([self._words[token : token + 1] for token in ids])
        x += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        x = self._norm("embeddings", x + self._weights["embeddings.token_type_embeddings.weight"][0])
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, x))
            x = self._norm(f"{layer}.attention.output", x + attended)
            wide = self._linear(f"{layer}.intermediate.dense", x)
            wide *= 0.5 * (1 + np.tanh(0.7978845608 * (wide + 0.044715 * wide * wide * wide)))  # GELU
            x = self._norm(f"{layer}.output", x + self._linear(f"{layer}.output.dense", wide))
        return x.mean(axis=0)

    def _attend(self, layer, x):
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", x).reshape(len(x), heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(0, 1).reshape(x.shape)

    def _linear(self, name, x):
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name, x):
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        return x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
