"""The kernel's percentiles of wealth. Sorting would take as long as the simulation; counting is vectorised."""

import numpy as np

from gotgan.retirement.engine.layout import DEAD, PERCENTILES, Array, real

_HALVINGS = 15
_AT_A_TIME = 2_048  # paths, which then stay in the processor's nearest cache
_ABOVE_ZERO = np.geomspace(1_000, DEAD / 2, 2 ** (_HALVINGS - 1))
_RUNGS = np.concatenate([-_ABOVE_ZERO[::-1], _ABOVE_ZERO]).astype(np.float32)  # 0.2% apart


def count_under(wealth: Array, first: int, last: int, limit: float) -> int:
    count = np.int32(0)
    for path in range(np.uintp(first), np.uintp(last)):
        count = np.int32(count + (wealth[path] < limit))
    return count  # type: ignore[return-value]


def least_from(wealth: Array, limit: float) -> float:
    least = real(DEAD)
    for path in range(len(wealth)):
        least = min(least, max(wealth[path], real(-DEAD) if wealth[path] >= limit else real(DEAD)))
    return least


def fill_bands(wealth: Array, rungs: Array, counts: Array, bands: Array) -> None:
    """`bands[year]` is each percentile of the living, to within a rung, and then how many they are."""
    paths = wealth.shape[1]
    for year in range(len(wealth)):
        alive = bands[year, len(PERCENTILES)] = count_under(wealth[year], 0, paths, _RUNGS[-1])
        for band in range(len(PERCENTILES)):
            rungs[band] = 0
        for halving in range(1, _HALVINGS + 1):
            step = len(_RUNGS) >> halving
            for first in range(0, paths, _AT_A_TIME):
                for band in range(len(PERCENTILES)):
                    under = count_under(wealth[year], first, min(first + _AT_A_TIME, paths), _RUNGS[rungs[band] + step])
                    counts[band] = under + counts[band] * (first > 0)
            for band in range(len(PERCENTILES)):
                rungs[band] += step * (100 * counts[band] <= PERCENTILES[band] * (alive - 1))
        for band in range(len(PERCENTILES)):
            bands[year, band] = least_from(wealth[year], _RUNGS[rungs[band]])
