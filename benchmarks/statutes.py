"""Recall of statute search on lay questions: BM25, and with --milvus the hybrid index beside it.

Embedding the statutes on a CPU takes some minutes, so the vectors are kept between runs.
"""

import dbm.dumb
import hashlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from gotgan.app import App
from gotgan.app.guards import statutes
from testbed.llama import TOOLS
from testbed.milvus import Embedder, Milvus
from testbed.model import ScriptedModel
from testbed.needs import SHARED

EVALS = Path(__file__).parents[1] / "evals"
TARGET = 0.85  # of questions with a right article among the first five


def ranks(library, questions):
    """Where the first right article stands for each question, or None if not in the first five."""
    for case in map(json.loads, questions.read_text(encoding="utf-8").splitlines()):
        found = library.search(case["question"], 5)
        assert not found.degraded, found.degraded.en
        right = (place for place, hit in enumerate(found.hits, 1) if f"{hit.law} {hit.article}" in case["articles"])
        yield next(right, None)


def report(name, **settings):
    with tempfile.TemporaryDirectory() as home, App(home=home, **settings) as app:
        statutes(app).add([SHARED / "statutes"])
        for questions in sorted(EVALS.glob("statute-questions-*.jsonl")):
            places = list(ranks(statutes(app), questions))
            first, five = places.count(1), len(places) - places.count(None)
            met = "met" if five >= TARGET * len(places) else "MISSED"
            print(f"{name}, {questions.stem}: first {first}/{len(places)}, top five {five}/{len(places)}", end="")
            print(f" (target {TARGET:.0%}: {met})")


def remembering(embedder, kept):
    def embed(request):
        keys = [hashlib.sha256(text.encode()).digest() for text in request.body["input"]]
        for key, text in zip(keys, request.body["input"], strict=True):
            if key not in kept:
                kept[key] = embedder.embed(text).tobytes()
        return [np.frombuffer(kept[key], np.float32).tolist() for key in keys]

    return embed


def main():
    report("BM25")
    if "--milvus" not in sys.argv:
        return
    (TOOLS / "models").mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        Milvus(Path(folder)) as milvus,
        ScriptedModel() as server,
        dbm.dumb.open(str(TOOLS / "models/embeddings")) as kept,
    ):
        server.script("embeddings", remembering(Embedder(), kept))
        report("Milvus hybrid", milvus_url=milvus.url, embedding_url=server.url, embedding_timeout_seconds=600)


if __name__ == "__main__":
    main()
