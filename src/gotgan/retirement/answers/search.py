"""Finds where a plan just reaches a confidence, living each path only for as long as it can still change the answer."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gotgan.retirement.projection import Projection

Lasts = Callable[[int, np.ndarray | None], np.ndarray]  # (value, paths or all) -> whether the money lasts on each

WON_STEP, MOST_STEPS = 10_000, 100_000
_MOST = WON_STEP * MOST_STEPS
_PILOT_PATHS, _PILOT_ERRORS = 256, 2
_WORTH_A_PILOT = 8  # values to choose from
_DECIDING_PATHS = 64
_CLOSE_ENOUGH, _MOST_TRIES = 3_000, 12  # won a month, for a last step that is taken but not tried


class Estimate(NamedTuple):
    value: int
    deciding_paths: np.ndarray  # those that turn nearest to the value


class Boundary(NamedTuple):
    value: int | None  # the last that reaches the confidence; None if not even the safest does
    success: float


def estimate(lasts: Lasts, safest: int, beyond: int, paths: np.ndarray, confidence: float) -> int:
    """Searches the whole numbers from `safest` up to, but without, `beyond`. Exact if no path turns twice."""
    hints: list[int] = []
    if len(paths) > 4 * _PILOT_PATHS and abs(safest - beyond) > _WORTH_A_PILOT:
        # A first try just past the answer settles most paths at once: those that last even there.
        past = confidence - _PILOT_ERRORS * math.sqrt(confidence * (1 - confidence) / _PILOT_PATHS)
        guess = _narrow(lasts, safest, beyond, paths[:_PILOT_PATHS], _needed(past, _PILOT_PATHS))
        safer = 1 if safest > beyond else -1
        margin = (guess // 16 + 1) * safer
        hints = [guess - safer, guess + margin, guess - margin, guess + 4 * margin, guess - 4 * margin]
    return _narrow(lasts, safest, beyond, paths, _needed(confidence, len(paths)), hints)


def confirm(lasts: Lasts, value: int, safest: int, confidence: float) -> Boundary:
    """The law's cliffs can make a path turn twice, so an answer is checked on every path, and eased if need be."""
    step = 1 if safest > value else -1
    while (success := float(lasts(value, None).mean())) < confidence:
        if value == safest:
            return Boundary(None, success)
        value = safest if abs(step) > abs(safest - value) else value + step
        step *= 2
    return Boundary(value, success)


def _needed(confidence: float, paths: int) -> int:
    return math.ceil(confidence * paths - 1e-9)


def _narrow(lasts: Lasts, safe: int, unsafe: int, undecided: np.ndarray, needed: int, hints: Iterable[int] = ()) -> int:
    """Bisects. A path that fails at a safe value fails past it, and one that lasts at an unsafe value lasts before."""
    hints = iter(hints)
    while abs(safe - unsafe) > 1:
        value = next((it for it in hints if min(safe, unsafe) < it < max(safe, unsafe)), _between(safe, unsafe))
        lasting = lasts(value, undecided)
        if (count := int(lasting.sum())) >= needed:
            safe, undecided = value, undecided[lasting]
        else:
            unsafe, undecided, needed = value, undecided[~lasting], needed - count
    return safe


def _between(one: int, other: int) -> int:
    """While the two are orders of magnitude apart, halves that distance."""
    low, high = max(min(one, other), 1), max(one, other)
    return math.isqrt(low * high) if high > 4 * low else (one + other) // 2


def _lasts_spending(projection: Projection, step: int = WON_STEP) -> Lasts:
    return lambda steps, paths: projection.run(paths, steps * step).lasts


def spending_estimate(projection: Projection, confidence: float) -> Estimate:
    """In won a month. Good for comparing plans."""
    if confidence not in projection.spending_limits:
        projection.spending_limits[confidence] = estimate_like(projection, projection.limits, confidence)
    return Estimate(*projection.spending_limits[confidence])


def estimate_like(projection: Projection, like: np.ndarray, confidence: float, step: int = WON_STEP) -> Estimate:
    """`like` is roughly what each of the first paths could spend, in this plan or in another on the same draws.

    Only those near the quantile in that order are lived, and more of them until the outermost are all on their side.
    In another plan's order a few may still be out of place, so that is good only for choosing among plans.
    """
    order, failing = like.argsort().astype(np.uint32), len(like) - _needed(confidence, len(like))
    middle = order[max(failing - _DECIDING_PATHS // 2, 0) :][:_DECIDING_PATHS]
    guess = float(np.median(limits(projection, middle, like[middle])))
    first = last = failing
    reach, found = max(len(like) // 64, _DECIDING_PATHS // 2), np.empty(len(like))
    while True:
        wider = max(failing - reach, 0), min(failing + reach, len(like))
        added = np.r_[wider[0] : first, last : wider[1]]
        found[added] = guess + projection.run(order[added], guess).headroom / 12
        first, last = wider
        turn = np.partition(found[first:last], failing - first)[failing - first]
        lowest, highest = found[first : first + reach // 2], found[last - reach // 2 : last]
        if (first == 0 or lowest.max() <= turn) and (last == len(like) or highest.min() >= turn):
            break
        reach += reach // 2
    near = np.argsort(abs(found[first:last] - turn), kind="stable")[: 2 * _DECIDING_PATHS]
    below = first + int((np.delete(found[first:last], near) < turn).sum())  # which are taken to fail
    paths, steps = order[first + near], int(min(max(turn, 0), _MOST) // step)
    hints = (steps + it for it in (1, 0, -1, 2, -4, 4, -16, 16))
    needed = min(max(len(paths) - (failing - below), 1), len(paths))
    value = _narrow(_lasts_spending(projection, step), 0, _MOST // step + 1, paths, needed, hints)
    return Estimate(value * step, paths[:_DECIDING_PATHS])


def most_spending(projection: Projection, confidence: float) -> Boundary:
    """In won a month, and sure to reach the confidence."""
    steps = spending_estimate(projection, confidence).value // WON_STEP
    found = confirm(_lasts_spending(projection), steps, 0, confidence)
    return found._replace(value=found.value and found.value * WON_STEP)


def limits(projection: Projection, paths: np.ndarray, near: np.ndarray | float) -> np.ndarray:
    """The most that each of these paths could spend a month, by following its headroom from `near`."""
    spending: np.ndarray = np.minimum(np.maximum(np.zeros(len(paths)) + near, 0), _MOST)
    least, most, before = np.zeros(len(paths)), np.full(len(paths), float(_MOST)), None
    for _ in range(_MOST_TRIES):
        step = headroom = projection.run(paths, spending).headroom / 12
        least, most = np.where(headroom < 0, least, spending), np.where(headroom < 0, spending, most)
        if before:  # tax makes the true slope other than one
            moved = spending - before[0]
            step = headroom / np.minimum(np.maximum((before[1] - headroom) * moved / (moved * moved + 1), 0.5), 4)
        before, aim = (spending, headroom), np.minimum(np.maximum(spending + step, 0), _MOST)
        spending = np.where((least <= aim) & (aim <= most), aim, (least + most) / 2)
        if abs(spending - before[0]).sum() < _CLOSE_ENOUGH * len(paths):
            break
    return spending
