"""Recall of statute search on lay questions: BM25, and with --milvus the hybrid index beside it.

Embedding the statutes on a CPU takes some minutes, so the vectors are kept between runs.
"""

import dbm.dumb
import hashlib
import sys
import tempfile
from pathlib import Path

import numpy as np

from evals.sets import read_set
from gotgan.app import App
from gotgan.app.guards import statutes
from testbed.llama import TOOLS
from testbed.milvus import Embedder, Milvus
from testbed.model import ScriptedModel
from testbed.needs import SHARED

REGRESSION, HELD_OUT = (Path(__file__).with_name(f"{name}.jsonl") for name in ("regression", "held-out"))
TARGET = 0.85  # of questions with a right article among the first five


def ranks(library, lines):
    """Where the first right article stands for each question, or None if not in the first five."""
    for case in lines:
        found = library.search(case["question"], 5)
        assert not found.degraded, found.degraded.en
        right = (place for place, hit in enumerate(found.hits, 1) if f"{hit.law} {hit.article}" in case["articles"])
        yield next(right, None)


def missed(library, lines):
    return [line["id"] for line, place in zip(lines, ranks(library, lines), strict=True) if place is None]


def report(name, **settings):
    with tempfile.TemporaryDirectory() as home, App(home=home, **settings) as app:
        statutes(app).add([SHARED / "statutes"])
        for questions in (REGRESSION, HELD_OUT):
            places = list(ranks(statutes(app), read_set(questions)))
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
