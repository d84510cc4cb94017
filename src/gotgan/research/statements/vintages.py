"""Choosing which versions of two cumulative figures may be subtracted.

A restated year minus an unrestated nine months would put the whole restatement into the fourth quarter.
"""

from collections.abc import Sequence

from gotgan.research.statements.book import Fact

_ROUNDING = 0.001  # a re-filed figure this close to the last is the same figure
_MATERIAL = 0.01


def like_for_like(longer: Sequence[Fact], shorter: Sequence[Fact]) -> tuple[Fact, Fact]:
    """The newest pair that rests on the same accounting. Each list holds one period's versions, oldest first."""
    long_runs, short_runs = _runs(longer), _runs(shorter)
    if recast_between(shorter[0], longer[0]) and len(short_runs) > 1:
        short_runs.pop(0)  # the longer period was on the new footing from its first filing
    while len(long_runs) != len(short_runs):
        ahead, behind = sorted((long_runs, short_runs), key=len, reverse=True)
        if behind[-1][-1].filed >= ahead[-1][0].filed:
            break  # filed again since the other changed, so it is on the new footing too
        ahead.pop()
    return long_runs[-1][-1], short_runs[-1][-1]


def recast_between(earlier: Fact, later: Fact) -> bool:
    """A business sold in between shows only in the comparatives: the later filing restates them, the earlier not."""
    return bool(later.recast) and earlier.recast is False and earlier.filed < later.filed


def is_restated(before: float, after: float, *, at_all: bool = False) -> bool:
    return abs(after - before) > (_ROUNDING if at_all else _MATERIAL) * abs(before)


def is_same(first: Fact, second: Fact) -> bool:
    return abs(first.value - second.value) <= _ROUNDING * abs(second.value)


def _runs(versions: Sequence[Fact]) -> list[list[Fact]]:
    """The versions, split at each restatement."""
    runs = [[versions[0]]]
    for fact in versions[1:]:
        if is_same(fact, runs[-1][-1]):
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs


def is_rounding(gap: int | float, values: Sequence[int | float]) -> bool:
    """Each figure may be off by one of the units it was filed in: millions, thousands or ones."""
    unit = next((10**power for power in range(6, 0, -1) if all(value % 10**power == 0 for value in values)), 1)
    return abs(gap) <= unit * len(values)
