"""The guards: their cost with no model, and their growth on hostile input."""

import tempfile
import time

from benchmarks.harness import judge
from gotgan.app import App
from gotgan.app.guards import compliance
from gotgan.base.privacy import mask
from testbed.answers import ANSWER

RELEASE_MS = 1.0
GROWTH = 15  # for ten times the text; quadratic matching would give a hundred
HOSTILE = '1|1 |1-|a|a.|a@|일|비번 |원금 |수익 보장 않 |"|no |will |사세요 가나 |. '.split("|")  # noqa: SIM905


def cpu_ms(work, *arguments, repeats=1):
    started = time.process_time()
    for _ in range(repeats):
        work(*arguments)
    return (time.process_time() - started) * 1000 / repeats


def main():
    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        guard = compliance(app)
        release = cpu_ms(guard.release, ANSWER, repeats=500)
        judge(f"releasing code's answer: {release:.2f} ms", f"{RELEASE_MS} ms", release <= RELEASE_MS)
        for name, work in (("mask", mask), ("check", guard.check)):
            timed = [[cpu_ms(work, it * (size // len(it))) for size in (2_000, 20_000)] for it in HOSTILE]
            small, large = max(timed, key=lambda pair: pair[1])
            figure = f"{large:.0f} ms for 20,000 characters, {large / small:.1f}× that for 2,000"
            judge(f"{name}, on its worst repeated input: {figure}", f"{GROWTH}×", large <= GROWTH * small)


if __name__ == "__main__":
    main()
