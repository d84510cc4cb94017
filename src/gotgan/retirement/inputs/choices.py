"""Takes each value from the changes, else the household, else a default, and remembers which it was."""

from collections.abc import Iterator
from typing import Any, TypeVar

from gotgan.base.errors import Problem
from gotgan.base.figures import Assumption, Figure, Phrasebook, Source
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import Household
from gotgan.household.timeline.postings import Note, Quantity
from gotgan.retirement.changes import WHAT_IFS, Changes, figure

_say = Phrasebook(__file__, "assumptions.toml")
_text = Catalog(__file__, "problems.toml")

T = TypeVar("T")


class Choices:
    def __init__(self, household: Household, changes: Changes) -> None:
        self.household, self.changes = household, changes
        self.values: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self._positions = {member.role.value: place for place, member in enumerate(household.members or ())}
        self._starts = {"plan": household.plan} | {member.role.value: member for member in household.members or ()}
        self._bases: dict[str, Source] = {}
        self._notes: dict[tuple[Any, ...], Note] = {}

    def in_household(self, field: str) -> Any:
        start, *steps = (WHAT_IFS[field].place or "").split(".")
        found: Any = self._starts.get(start)
        for step in steps:
            found = getattr(found, step, None)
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
            return Source.stated(f"changes.{field}")
        place = WHAT_IFS[field].place or field
        if self.in_household(field) is not None:
            return self.row_of(place.split(".")[0])
        return self._bases.get(field) or Source.assumed(self._path(place))

    def figure(self, field: str) -> Figure:
        return figure(field, self.values[field], self.source(field))

    def assumptions(self) -> Iterator[Assumption]:
        for note in self._notes.values():
            is_field, of_an_event = note.place in self.values, note.words is not _say
            place = self._path(WHAT_IFS[note.place].place or note.place if is_field else note.place)
            source = Source.assumed(place)
            figures = {name: Figure.of(name, value, unit, source) for name, (value, unit) in note.quantities.items()}
            if is_field and not of_an_event:
                figures["value"] = self.figure(note.place)
            whose = _say.text("whose.spouse" if note.place.startswith("spouse") else "whose.self")
            question = note.words(f"ask.{note.key}", whose=whose, **figures).text if note.ask else None
            statement = note.words(f"assume.{note.key}" if of_an_event else note.key, whose=whose, **figures)
            yield Assumption(field=place, statement=statement, question=question)

    def _path(self, place: str) -> str:
        start, _, rest = place.partition(".")
        return f"members[{self._positions[start]}].{rest}" if start in self._positions else place
