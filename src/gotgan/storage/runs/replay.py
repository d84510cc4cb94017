"""Compares a stored result with the same run computed again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.storage.runs.model import NoResult, Run, engine_version
from gotgan.storage.runs.service import Runs

_text = Catalog(__file__)


class Difference(Record):
    place: str
    stored: Any
    recomputed: Any


class Replay(Record):
    run_id: int
    equal: bool
    made_by: str = Field(description="The engine that made the run")
    replayed_by: str = Field(description="This engine. Only the same one promises the same figures")
    compared: int = Field(description="How many stored values were checked")
    differences: list[Difference]
    newer_parameters: list[str] = Field(description="Legal values that the run's law lacked, taken from today's")
    summary: Text


Recompute = Callable[[Run], dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Replays:
    """Replays a run of any kind, through the feature that made it."""

    runs: Runs
    by_kind: Mapping[str, Recompute]
    otherwise: Recompute
    newer_parameters: Callable[[Run], Sequence[str]]

    def replay(self, run_id: int) -> Replay:
        run = self.runs.get(run_id)
        if run.result is None:
            raise NoResult(run)
        return compare(run, self.by_kind.get(run.kind, self.otherwise)(run), self.newer_parameters(run))


def compare(run: Run, recomputed: dict[str, Any], newer: Sequence[str]) -> Replay:
    """Compares the sections that were recomputed. Wording may differ, and a later version may add fields."""
    stored, engine = run.result or {}, engine_version()
    pairs = [pair for section, fresh in recomputed.items() for pair in _pairs(section, stored.get(section), fresh)]
    differences = [Difference(place=place, stored=old, recomputed=new) for place, old, new in pairs if old != new]
    differences.sort(key=lambda it: it.place.count(".") + it.place.count("["))  # headline figures first
    outcome = "replay_differs" if differences else "replay_equal"
    summary = _text(outcome, run_id=run.run_id, compared=f"{len(pairs):,}", different=len(differences))
    if run.engine != engine:
        summary = Text.join(" ", [_text("replay_later", made_by=run.engine, replayed_by=engine), summary])
    if newer:
        summary = Text.join(" ", [summary, _text("replay_newer_parameters", count=len(newer))])
    return Replay(
        run_id=run.run_id,
        equal=not differences,
        made_by=run.engine,
        replayed_by=engine,
        compared=len(pairs),
        differences=differences,
        newer_parameters=list(newer),
        summary=summary,
    )


def _pairs(place: str, stored: Any, fresh: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        if stored.keys() != {"ko", "en"}:
            for key, value in stored.items():
                yield from _pairs(f"{place}.{key}", value, fresh.get(key))
    elif isinstance(stored, list) and isinstance(fresh, list):
        if len(stored) != len(fresh):
            yield f"{place}.length", len(stored), len(fresh)
        for position, (old, new) in enumerate(zip(stored, fresh, strict=False)):
            yield from _pairs(f"{place}[{position}]", old, new)
    else:
        yield place, stored, fresh
