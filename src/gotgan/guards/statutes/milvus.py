"""Hybrid search on Milvus: BM25 over the same terms as the default index, fused with the nearest embeddings."""

import hashlib
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import grpc  # type: ignore[import-untyped]
from pymilvus import DataType, Function, FunctionType, MilvusClient, MilvusException

from gotgan.base.errors import Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.guards.statutes.law import Law, Passage
from gotgan.guards.statutes.terms import passage_terms, question_terms

_text = Catalog(__file__)

# The SDK logs failed requests, questions included.
logging.getLogger("pymilvus").setLevel(logging.CRITICAL)

SEARCH_SECONDS, WRITE_SECONDS = 3, 120
MEANING_WEIGHT = 0.25  # beside 1 for the terms; see benchmarks/statutes.py
# A connection of its own, or a new one would inherit the long back-off of the one that failed.
_CONNECTION = {"dedicated": True, "grpc_options": {"grpc.use_local_subchannel_pool": 1}}
_BATCH = 32
_EMBEDDED_CHARACTERS = 500
_MOST_TERMS = 8000  # of seven bytes each, within the 65,535 that a field holds


class MilvusIndex:
    name = "milvus"

    def __init__(self, url: str, token: str, embed: Callable[[list[str]], list[list[float]]], model: str) -> None:
        self._url, self._token, self._embed = url, token, embed
        # Vectors of different models cannot be compared, so each model has its own collection.
        self._collection = f"gotgan_statutes_{hashlib.sha256(model.encode()).hexdigest()[:12]}"
        self._connecting = threading.Lock()
        self._client: Any = None
        self._verified: Sequence[Law] | None = None

    def update(self, laws: Sequence[Law]) -> None:
        with self._connected() as client:
            exists = client.has_collection(self._collection, timeout=SEARCH_SECONDS)
            if exists and len(client.list_indexes(self._collection, timeout=SEARCH_SECONDS)) < 2:
                client.drop_collection(self._collection, timeout=WRITE_SECONDS)  # half made, so it could never load
            for law in laws:
                if not self._holds(client, law, WRITE_SECONDS):
                    for start in range(0, len(law.passages), _BATCH):
                        self._write(client, law.passages[start : start + _BATCH])
            if client.has_collection(self._collection, timeout=SEARCH_SECONDS):
                client.load_collection(self._collection, timeout=WRITE_SECONDS)  # a delete by filter is a query
                client.delete(self._collection, filter=f"not ({_of(laws)})", timeout=WRITE_SECONDS)
                client.flush(self._collection, timeout=WRITE_SECONDS)

    def rank(self, laws: Sequence[Law], question: str, limit: int) -> list[str]:
        with self._connected() as client:
            if self._verified is not laws:
                if not all(self._holds(client, law, SEARCH_SECONDS) for law in laws):
                    raise Unavailable(_text("milvus_behind"))
                self._verified = laws
            by_terms = self._search(client, laws, "sparse", " ".join(question_terms(question)), limit)
            by_meaning = self._search(client, laws, "dense", self._embed([question])[0], limit)
        scores = Counter(_from_nought_to_one(by_terms))
        scores.update({id_: MEANING_WEIGHT * score for id_, score in _from_nought_to_one(by_meaning).items()})
        return [id_ for id_, _ in scores.most_common(limit)]

    def close(self) -> None:
        with self._connecting:
            client, self._client = self._client, None
        if client:
            client.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        try:
            with self._connecting:
                client = self._client = self._client or MilvusClient(
                    self._url, token=self._token, timeout=SEARCH_SECONDS, **_CONNECTION
                )
            yield client
        except (MilvusException, grpc.RpcError, ValueError) as error:  # the last, if another thread closed the channel
            log.warning("milvus_unavailable", **describe(error))
            self._verified = None
            self.close()
            raise Unavailable(_text("milvus_down")) from None

    def _search(self, client: Any, laws: Sequence[Law], field: str, query: object, limit: int) -> dict[str, float]:
        if not query:
            return {}
        [hits] = client.search(self._collection, [query], _of(laws), limit, anns_field=field, timeout=SEARCH_SECONDS)
        return {hit["id"]: hit["distance"] for hit in hits}

    def _holds(self, client: Any, law: Law, loading_seconds: float) -> bool:
        if not client.has_collection(self._collection, timeout=SEARCH_SECONDS):
            return False
        client.load_collection(self._collection, timeout=loading_seconds)  # it blocks until all is in memory
        [row] = client.query(self._collection, _of([law]), output_fields=["count(*)"], timeout=SEARCH_SECONDS)
        return bool(row["count(*)"] == len(law.passages))

    def _write(self, client: Any, passages: Sequence[Passage]) -> None:
        vectors = self._embed([f"{it.article.title}: {it.clause.text}"[:_EMBEDDED_CHARACTERS] for it in passages])
        if not client.has_collection(self._collection, timeout=SEARCH_SECONDS):
            self._create(client, len(vectors[0]))
        rows = [
            {"id": it.id, "law": it.law.digest, "terms": " ".join(passage_terms(it)[:_MOST_TERMS]), "dense": vector}
            for it, vector in zip(passages, vectors, strict=True)
        ]
        client.upsert(self._collection, rows, timeout=WRITE_SECONDS)

    def _create(self, client: Any, dimensions: int) -> None:
        schema = client.create_schema()
        schema.add_field("id", DataType.VARCHAR, max_length=64, is_primary=True)
        schema.add_field("law", DataType.VARCHAR, max_length=64)
        # Milvus has no Korean analyser, so the terms arrive already cut.
        schema.add_field(
            "terms",
            DataType.VARCHAR,
            max_length=65_535,
            enable_analyzer=True,
            analyzer_params={"tokenizer": "standard"},
        )
        schema.add_field("sparse", DataType.SPARSE_FLOAT_VECTOR)
        schema.add_field("dense", DataType.FLOAT_VECTOR, dim=dimensions)
        schema.add_function(Function("bm25", FunctionType.BM25, ["terms"], ["sparse"]))
        indexes = client.prepare_index_params()
        indexes.add_index("sparse", index_type="SPARSE_INVERTED_INDEX", metric_type="BM25")
        indexes.add_index("dense", index_type="AUTOINDEX", metric_type="COSINE")
        client.create_collection(
            self._collection, schema=schema, index_params=indexes, consistency_level="Strong", timeout=WRITE_SECONDS
        )


def _from_nought_to_one(best_first: dict[str, float]) -> dict[str, Any]:
    """Milvus's own fusion flattens BM25's scores, which are the better guide; and Milvus Lite negates them."""
    scores = list(best_first.values())
    if not scores or scores[0] == scores[-1]:
        return dict.fromkeys(best_first, 1.0)
    return {id_: (score - scores[-1]) / (scores[0] - scores[-1]) for id_, score in best_first.items()}


def _of(laws: Sequence[Law]) -> str:
    digests = ", ".join(f'"{law.digest}"' for law in laws)
    return f"law in [{digests}]"
