"""A real `llama-server` with a very small model: it tests the wire format and the guards, not quality."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from testbed.needs import missing, program, shared
from testbed.servers import Server, free_port

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOOLS = Path(os.environ.get("TOOLS_DIR", Path.home() / ".cache/gotgan-tools"))


def chat_model_file():
    """Downloaded and converted on first use, then kept."""
    converted = TOOLS / "models/smollm2-135m-instruct-q8.gguf"
    if not converted.exists():
        from huggingface_hub import snapshot_download

        converter = shared("tools/smollm_to_gguf.py")
        try:
            folder = snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
        except OSError:
            missing(f"{CHAT_MODEL} from Hugging Face")
        converted.parent.mkdir(parents=True, exist_ok=True)
        partial = converted.with_suffix(f".{os.getpid()}")
        subprocess.run([sys.executable, converter, folder, partial], check=True, capture_output=True)
        partial.replace(converted)
    return converted


class Llama(Server):
    def __init__(self, binary, model_file, folder, *options):
        port = free_port()
        command = [binary, "-m", model_file, "--host", "127.0.0.1", "--port", port, "-t", 1, "--no-webui", *options]
        super().__init__(command, port, folder / f"llama-{port}.log")
        self.settings = {"llm_url": f"{self.url}/v1", "llm_model": model_file.stem, "llm_timeout_seconds": 200}

    def start(self, seconds=180):
        """The port opens before the model is loaded, and answers 503 until then."""
        import httpx
        import stamina

        super().start(seconds)
        for attempt in stamina.retry_context(on=httpx.HTTPError, attempts=None, timeout=seconds, wait_max=0.5):
            with attempt:
                httpx.get(f"{self.url}/health").raise_for_status()
        return self


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    options = ("-c", 2048, "--no-warmup", "-np", 1, "--jinja")
    with Llama(program("llama-server"), chat_model_file(), tmp_path_factory.mktemp("llama"), *options) as server:
        yield server
