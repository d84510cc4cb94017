"""Choosing which versions of two cumulative figures may be subtracted.

A restated year minus an unrestated nine months would put the whole restatement into the fourth quarter.
"""

from collections.abc import Sequence

from gotgan.research.statements.book import Fact, Line

_ROUNDING = 0.001  # a re-filed figure this close to the last is the same figure


def like_for_like(longer: Sequence[Fact], shorter: Sequence[Fact]) -> tuple[Fact, Fact]:
    """The newest pair that rests on the same accounting. Each list holds one period's versions, oldest first."""
    long_runs, short_runs = _runs(longer), _runs(shorter)
    while len(long_runs) != len(short_runs):
        ahead, behind = sorted((long_runs, short_runs), key=len, reverse=True)
        if behind[-1][-1].filed >= ahead[-1][0].filed:
            break  # filed again since the other changed, so it is on the new footing too
        ahead.pop()
    return long_runs[-1][-1], short_runs[-1][-1]


def interchangeable(first: Line, second: Line) -> bool:
    """Two tags may stand for each other unless the latest period that has both shows them apart."""
    shared = max(first.keys() & second.keys(), default=None)
    return shared is None or _same(first[shared][-1], second[shared][-1])


def _runs(versions: Sequence[Fact]) -> list[list[Fact]]:
    """The versions, split at each restatement."""
    runs = [[versions[0]]]
    for fact in versions[1:]:
        if _same(fact, runs[-1][-1]):
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs


def _same(first: Fact, second: Fact) -> bool:
    return abs(first.value - second.value) <= _ROUNDING * abs(second.value)
