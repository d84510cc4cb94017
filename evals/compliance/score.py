"""Whether the compliance check gives each answer its labelled verdict."""

import tempfile
from pathlib import Path

from evals.sets import read_set
from gotgan.app import App
from gotgan.app.guards import compliance

REGRESSION, HELD_OUT = (Path(__file__).with_name(f"{name}.jsonl") for name in ("regression", "held-out"))


def missed(app, lines):
    check = compliance(app).check
    return [it["id"] for it in lines if (check(it["text"]).verdict == "PASS") != (it["verdict"] == "PASS")]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        for path in (REGRESSION, HELD_OUT):
            for verdict, what in (("VIOLATION", "breaches caught"), ("PASS", "lawful answers passed")):
                lines = [it for it in read_set(path) if it["verdict"] == verdict]
                print(f"{path.stem}, {what}: {len(lines) - len(missed(app, lines))} of {len(lines)}")
