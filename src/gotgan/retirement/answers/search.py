"""Finds where a plan just reaches a confidence, living each path only for as long as it can still change the answer."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gotgan.retirement.projection import Projection

Lasts = Callable[[int, np.ndarray | None], np.ndarray]  # (value, paths or all) -> whether the money lasts on each

WON_STEP, MOST_STEPS = 10_000, 100_000
_DECIDING_PATHS, _PILOT_PATHS, _PILOT_ERRORS = 64, 256, 2
_WORTH_A_PILOT = 72  # values to choose from
_HALVINGS = 11


class Estimate(NamedTuple):
    value: int
    deciding_paths: np.ndarray  # those that turn nearest to the value


class Boundary(NamedTuple):
    value: int | None  # the last that reaches the confidence; None if not even the safest does
    success: float


def estimate(lasts: Lasts, safest: int, beyond: int, paths: np.ndarray, confidence: float) -> Estimate:
    """Searches the whole numbers from `safest` up to, but without, `beyond`. Exact if no path turns twice."""
    hints: list[int] = []
    if len(paths) > 4 * _PILOT_PATHS and abs(safest - beyond) > _WORTH_A_PILOT:
        # A first try just past the answer settles most paths at once: those that last even there.
        past = confidence - _PILOT_ERRORS * math.sqrt(confidence * (1 - confidence) / _PILOT_PATHS)
        guess, safer = _narrow(lasts, safest, beyond, paths[:_PILOT_PATHS], past).value, 1 if safest > beyond else -1
        margin = (guess // 16 + 1) * safer
        hints = [guess - safer, guess + margin, guess - margin, guess + 4 * margin, guess - 4 * margin]
    return _narrow(lasts, safest, beyond, paths, confidence, hints)


def confirm(lasts: Lasts, value: int, safest: int, confidence: float) -> Boundary:
    """The law's cliffs can make a path turn twice, so an answer is checked on every path, and eased if need be."""
    step = 1 if safest > value else -1
    while (success := float(lasts(value, None).mean())) < confidence:
        if value == safest:
            return Boundary(None, success)
        value = safest if abs(step) > abs(safest - value) else value + step
        step *= 2
    return Boundary(value, success)


def _narrow(
    lasts: Lasts, safe: int, unsafe: int, undecided: np.ndarray, confidence: float, hints: Iterable[int] = ()
) -> Estimate:
    """Bisects. A path that fails at a safe value fails past it, and one that lasts at an unsafe value lasts before."""
    needed = math.ceil(confidence * len(undecided) - 1e-9)
    deciding, hints = undecided, iter(hints)
    while abs(safe - unsafe) > 1:
        value = next((it for it in hints if min(safe, unsafe) < it < max(safe, unsafe)), _between(safe, unsafe))
        lasting = lasts(value, undecided)
        if (count := int(lasting.sum())) >= needed:
            safe, undecided = value, undecided[lasting]
        else:
            unsafe, undecided, needed = value, undecided[~lasting], needed - count
        deciding = undecided if len(undecided) >= _DECIDING_PATHS else deciding
    return Estimate(safe, deciding[:_DECIDING_PATHS])


def _between(one: int, other: int) -> int:
    """While the two are orders of magnitude apart, halves that distance."""
    low, high = max(min(one, other), 1), max(one, other)
    return math.isqrt(low * high) if high > 4 * low else (one + other) // 2


def _lasts_spending(projection: Projection) -> Lasts:
    return lambda steps, paths: projection.run(paths, steps * WON_STEP).lasts


def spending_estimate(projection: Projection, confidence: float) -> Estimate:
    """In won a month. Good for comparing plans."""
    if confidence not in projection.spending_limits:
        found = estimate(_lasts_spending(projection), 0, MOST_STEPS + 1, projection.bench.every_path, confidence)
        projection.spending_limits[confidence] = found.value * WON_STEP, found.deciding_paths
    return Estimate(*projection.spending_limits[confidence])


def most_spending(projection: Projection, confidence: float) -> Boundary:
    """In won a month, and sure to reach the confidence."""
    steps = spending_estimate(projection, confidence).value // WON_STEP
    found = confirm(_lasts_spending(projection), steps, 0, confidence)
    return found._replace(value=found.value and found.value * WON_STEP)


def mean_limit(projection: Projection, paths: np.ndarray, highest: float) -> float:
    """The mean, over these paths, of the most that each could spend a month."""
    lowest, width = np.zeros(len(paths)), highest
    for _ in range(_HALVINGS):
        width /= 2
        lowest += width * projection.run(paths, lowest + width).lasts
    return float(lowest.mean())
