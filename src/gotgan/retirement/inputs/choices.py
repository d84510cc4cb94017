"""Takes each value from the changes, else the household, else a default, and remembers which it was."""

import math
from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any, TypeVar

import numpy as np

from gotgan.base.errors import Problem
from gotgan.base.figures import Assumption, Figure, Phrasebook, Source
from gotgan.base.messages import Catalog, Text
from gotgan.household.caches import kept_a_while
from gotgan.household.model import Household
from gotgan.household.timeline.postings import Note, Quantity
from gotgan.retirement.changes import WHAT_IFS, Changes, figure

_say = Phrasebook(__file__, "assumptions.toml")
_text = Catalog(__file__, "problems.toml")

T = TypeVar("T")
_HALVES_IN = 10  # years
_STEPS = {field: (path[0], path[1:]) for field, it in WHAT_IFS.items() if (path := (it.place or "").split("."))}
_stated, _assumed = cache(Source.stated), cache(Source.assumed)  # of the fields, which are few


def worth_now(by_year: np.ndarray) -> float:
    """Of a question. What is far off counts for less, as there is time to ask again."""
    return float(by_year @ 0.5 ** (np.arange(len(by_year)) / _HALVES_IN))


def worth_in(years: int, amount: float) -> float:
    return float(amount * 0.5 ** (years / _HALVES_IN))


class Choices:
    def __init__(self, household: Household, changes: Changes) -> None:
        self.household, self.changes = household, changes
        self.values: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self._positions = {member.role.value: place for place, member in enumerate(household.members or ())}
        self._starts = {"plan": household.plan} | {member.role.value: member for member in household.members or ()}
        self._bases: dict[str, Source] = {}
        self._notes: dict[tuple[Any, ...], Note] = {}

    def apart(self) -> "Choices":
        """The same values, with notes of its own."""
        other = copy(self)
        other._notes = {}
        return other

    def in_household(self, field: str) -> Any:
        start, steps = _STEPS[field]
        found: Any = self._starts.get(start)
        for step in steps:
            if found is None:
                break
            found = getattr(found, step)
        return found

    def stated(self, field: str) -> Any:
        changed = getattr(self.changes, field)
        return self.in_household(field) if changed is None else changed

    def take(
        self, field: str, default: T, why: str | None = None, *, ask: bool = False, basis: Source | None = None
    ) -> T:
        """`why` is the assumption to list if the default is used; leave it out where the default is "none"."""
        value: T | None = self.stated(field)
        if value is None:
            value = default
            if basis:
                self._bases[field] = basis
            if why:
                self.assume(field, why, ask=ask)
        self.values[field] = value
        return value

    def assume(self, place: str, why: str, *, ask: bool = False, **quantities: Quantity) -> None:
        self.note(Note(place, _say, why, ask, quantities))

    def weigh(self, place: str, why: str, worth: float, *, ask: bool, **quantities: Quantity) -> None:
        """A question is asked the sooner, the more it is `worth`."""
        self.note(Note(place, _say, why, ask, quantities, (False, worth)))

    def note(self, note: Note) -> None:
        self._notes[note.place, note.key, note.quantities.get("name")] = note

    def refuse(self, field: str, why: str, **arguments: Text | int) -> None:
        self.reject(self.place_of(field), why, **arguments)

    def reject(self, place: str, why: str, **arguments: Text | str | int) -> None:
        self.problems.append(Problem(_text(why, **arguments), Text.verbatim(place)))

    def place_of(self, field: str) -> str:
        return field if getattr(self.changes, field) is not None else self._path(WHAT_IFS[field].place or field)

    def row_of(self, role: str) -> Source:
        return Source.row("plan") if role == "plan" else Source.row("members", self._positions[role])

    def source(self, field: str) -> Source:
        if getattr(self.changes, field) is not None:
            return _stated(f"changes.{field}")
        place = WHAT_IFS[field].place or field
        if self.in_household(field) is not None:
            return self.row_of(place.split(".")[0])
        return self._bases.get(field) or _assumed(self._path(place))

    def figure(self, field: str) -> Figure:
        return figure(field, self.values[field], self.source(field))

    def assumptions(self) -> Iterator[Assumption]:
        """A question with no price is about a basic fact, and comes before those that have one."""
        for note in sorted(self._notes.values(), key=lambda it: -((it.ask and it.weight[1]) or math.inf)):
            field = note.place if note.place in self.values and note.words is _say else None
            place = self._path(WHAT_IFS[field].place or field if field else note.place)
            value = (field, self.values[field], self.source(field)) if field else None
            of_spouse, quantities = note.place.startswith("spouse"), tuple(note.quantities.items())
            yield _worded(note.words, note.key, note.ask, place, of_spouse, quantities, value)

    def _path(self, place: str) -> str:
        start, _, rest = place.partition(".")
        return f"members[{self._positions[start]}].{rest}" if start in self._positions else place


@kept_a_while
def _worded(
    words: Phrasebook,
    key: str,
    ask: bool,
    place: str,
    of_spouse: bool,
    quantities: tuple[tuple[str, Quantity], ...],
    value: tuple[str, Any, Source] | None,
) -> Assumption:
    """Most are the same for everyone."""
    source, whose = Source.assumed(place), _say.text("whose.spouse" if of_spouse else "whose.self")
    figures = {name: Figure.of(name, *quantity, source) for name, quantity in quantities}
    if value:
        figures["value"] = figure(*value)
    question = words(f"ask.{key}", whose=whose, **figures).text if ask else None
    statement = words(key if words is _say else f"assume.{key}", whose=whose, **figures)
    return Assumption(field=place, statement=statement, question=question)
