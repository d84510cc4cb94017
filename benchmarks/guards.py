"""The guards: their scores on the labelled sets, their cost with no model, and their growth on hostile input."""

import json
import tempfile
import time
from pathlib import Path

from gotgan.app import App
from gotgan.app.guards import compliance
from gotgan.base.privacy import mask
from testbed.answers import ANSWER
from testbed.needs import SHARED

EVALS = Path(__file__).parents[1] / "evals"
RELEASE_MS = 1.0
GROWTH = 15  # for ten times the text; quadratic matching would give a hundred
HOSTILE = '1|1 |1-|a|a.|a@|일|비번 |원금 |수익 보장 않 |"|no |will |사세요 가나 |. '.split("|")  # noqa: SIM905


def cases(name):
    paths = [*sorted(EVALS.glob(f"{name}-*.jsonl")), *SHARED.glob(f"evals/{name}.jsonl")]
    return [(path.stem, list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))) for path in paths]


def masked_right(case):
    text = mask(case["text"]).text
    return not any(it in text for it in case["secrets"]) and all(it in text for it in case["keep"])


def cpu_ms(work, *arguments, repeats=1):
    started = time.process_time()
    for _ in range(repeats):
        work(*arguments)
    return (time.process_time() - started) * 1000 / repeats


def report(what, figure, target, met):
    print(f"{what}: {figure} (target {target}: {'met' if met else 'MISSED'})")


def main():
    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        guard = compliance(app)
        for name, lines in cases("compliance"):
            right = sum((guard.check(it["text"]).verdict == "PASS") == (it["verdict"] == "PASS") for it in lines)
            report(name, f"{right}/{len(lines)}", "98%", right >= 0.98 * len(lines))
        for name, lines in cases("oblique"):
            for verdict, what in (("VIOLATION", "breaches caught"), ("PASS", "lawful sentences flagged")):
                flagged = [guard.check(it["text"]).verdict != "PASS" for it in lines if it["verdict"] == verdict]
                print(f"{name}, {what}: {sum(flagged)}/{len(flagged)}")
        for name, lines in cases("pii"):
            right = sum(map(masked_right, lines))
            report(name, f"{right}/{len(lines)}", "98%", right >= 0.98 * len(lines))
        release = cpu_ms(guard.release, ANSWER, repeats=500)
        report("releasing code's answer", f"{release:.2f} ms", f"{RELEASE_MS} ms", release <= RELEASE_MS)
        for name, work in (("mask", mask), ("check", guard.check)):
            timed = [[cpu_ms(work, it * (size // len(it))) for size in (2_000, 20_000)] for it in HOSTILE]
            small, large = max(timed, key=lambda pair: pair[1])
            figure = f"{large:.0f} ms for 20,000 characters, {large / small:.1f}× that for 2,000"
            report(f"{name}, on its worst repeated input", figure, f"{GROWTH}×", large <= GROWTH * small)


if __name__ == "__main__":
    main()
