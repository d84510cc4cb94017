"""Finds where a plan just reaches a confidence, living each path only for as long as it can still change the answer."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gotgan.retirement.engine.layout import LANES
from gotgan.retirement.projection import Projection

Lasts = Callable[[int, np.ndarray | None], np.ndarray]  # (value, paths or all) -> whether the money lasts on each

WON_STEP, MOST_STEPS = 10_000, 100_000
_PILOT_PATHS = 256
_HALVINGS = 11


class Boundary(NamedTuple):
    value: int | None  # the last that reaches the confidence; None if not even the safest does
    success: float
    deciding_paths: np.ndarray  # a block of those that turn nearest to the value


def boundary(lasts: Lasts, safest: int, beyond: int, paths: np.ndarray, confidence: float) -> Boundary:
    """Searches the whole numbers from `safest` up to, but without, `beyond`."""
    toward_safety = 1 if safest > beyond else -1
    hints: list[int] = []
    if len(paths) > 4 * _PILOT_PATHS and abs(safest - beyond) > LANES:
        guess, _ = _narrow(lasts, safest, beyond, paths[:_PILOT_PATHS], confidence)
        margin = toward_safety * (guess // 12 + 1)
        hints = [guess - margin, guess + margin, guess - 4 * margin, guess + 4 * margin]
    value, deciding = _narrow(lasts, safest, beyond, paths, confidence, hints)

    # The law's cliffs can make a path turn twice, so the answer is checked on every path.
    step = toward_safety
    while (success := float(lasts(value, None).mean())) < confidence:
        if value == safest:
            return Boundary(None, success, deciding)
        value = safest if abs(step) > abs(safest - value) else value + step
        step *= 2
    return Boundary(value, success, deciding)


def _narrow(
    lasts: Lasts, safe: int, unsafe: int, undecided: np.ndarray, confidence: float, hints: Iterable[int] = ()
) -> tuple[int, np.ndarray]:
    """Bisects. A path that fails at a safe value fails past it, and one that lasts at an unsafe value lasts before."""
    needed = math.ceil(confidence * len(undecided) - 1e-9)
    deciding, hints = undecided, iter(hints)
    while abs(safe - unsafe) > 1:
        value = next((it for it in hints if min(safe, unsafe) < it < max(safe, unsafe)), (safe + unsafe) // 2)
        lasting = lasts(value, undecided)
        if (count := int(lasting.sum())) >= needed:
            safe, undecided = value, undecided[lasting]
        else:
            unsafe, undecided, needed = value, undecided[~lasting], needed - count
        deciding = undecided if len(undecided) >= LANES else deciding
    return safe, deciding[:LANES]


def most_spending(projection: Projection, confidence: float) -> Boundary:
    """In won a month."""
    if confidence not in projection.solved:

        def lasts(steps: int, paths: np.ndarray | None) -> np.ndarray:
            return projection.run(paths, steps * WON_STEP).lasts

        found = boundary(lasts, 0, MOST_STEPS + 1, projection.bench.every_path, confidence)
        projection.solved[confidence] = found._replace(value=found.value and found.value * WON_STEP)
    solved: Boundary = projection.solved[confidence]
    return solved


def mean_limit(projection: Projection, paths: np.ndarray, highest: float) -> float:
    """The mean, over these paths, of the most that each could spend a month."""
    lowest, width = np.zeros(len(paths)), highest
    for _ in range(_HALVINGS):
        width /= 2
        lowest += width * projection.run(paths, lowest + width).lasts
    return float(lowest.mean())
