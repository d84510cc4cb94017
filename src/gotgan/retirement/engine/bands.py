"""The kernel's percentiles of wealth, for a float32 build. Sorting would take as long as the simulation.

The leading bits of a float32 are a logarithmic scale, so this counts the paths in each of its buckets.
"""

import numpy as np

from gotgan.retirement.engine.layout import DEAD, PERCENTILES, Array

_DROPPED_BITS = 14  # leaves 512 buckets for each doubling, so they are at most 0.2% wide
_SMALLEST, _LARGEST = (int(np.float32(it).view(np.int32)) >> _DROPPED_BITS for it in (2**10, DEAD))
_AT_A_TIME = 128
_PERCENTILES = np.array(PERCENTILES)  # indexing a tuple could raise
_OF_THE_DEAD = 2 * (_LARGEST - _SMALLEST)
BUCKETS = (_OF_THE_DEAD // _AT_A_TIME + 1) * _AT_A_TIME


def bucket_of(bits: int) -> int:
    size = max(min((bits & 0x7FFFFFFF) >> _DROPPED_BITS, _LARGEST) - _SMALLEST, 0)
    return _LARGEST - _SMALLEST + (-size if bits < 0 else size)


def fill_bands(wealth: Array, bits: Array, buckets: Array, counts: Array, bands: Array) -> None:
    """`bands[year]` is each percentile of the living, and then how many they are. `bits` is the memory of `wealth`."""
    paths = wealth.shape[1]
    for year in range(len(wealth)):
        for bucket in range(BUCKETS):
            counts[bucket] = 0
        for path in range(paths):
            buckets[path] = bucket_of(bits[year, path])
        for path in range(paths):
            counts[buckets[path]] += 1
        alive = bands[year, len(PERCENTILES)] = paths - counts[_OF_THE_DEAD]
        passed = first = 0
        for band in range(len(PERCENTILES)):
            rank = _PERCENTILES[band] * (alive - 1) // 100
            first, passed = stretch_of(counts, rank, first, passed)
            bands[year, band] = wealth[year, place_of(buckets, bucket_at(counts, rank - passed, first))]


def stretch_of(counts: Array, rank: int, first: int, passed: int) -> tuple[int, int]:
    """The first of the buckets counted together that hold that rank, and how many paths come before it."""
    for start in range(first, BUCKETS, _AT_A_TIME):
        count = count_from(counts, start)
        if passed + count > rank:
            return start, passed
        passed += count
    return first, passed


def bucket_at(counts: Array, rank: int, first: int) -> int:
    for bucket in range(first, BUCKETS):
        rank -= counts[bucket]
        if rank < 0:
            return bucket
    return first


def place_of(buckets: Array, bucket: int) -> int:
    """A path's own amount stands for its bucket, so that a plan with no chance in it is exact."""
    for path in range(len(buckets)):
        if buckets[path] == bucket:
            return path
    return 0


def count_from(counts: Array, first: int) -> int:
    count = np.int32(0)
    for bucket in range(_AT_A_TIME):
        count = np.int32(count + counts[np.uintp(first + bucket)])
    return count  # type: ignore[return-value]
