"""A scenario while somebody works on it."""

from collections.abc import Iterable
from itertools import count
from typing import Self

from pydantic import Field

from gotgan.household.events import Events, ids_of
from gotgan.retirement.changes import NO_CHANGES, Changes


class Sketch(Changes):
    off: Events = Field((), description="Its own events that are switched off, kept to be switched on again")

    @classmethod
    def of(cls, changes: Changes, off: Events = ()) -> Self:
        return cls().model_copy(update=changes.stated() | {"off": off})

    @property
    def changes(self) -> Changes:
        return NO_CHANGES.plus(**{name: it for name, it in self.stated().items() if name != "off"})

    @property
    def switched_off(self) -> Changes:
        return NO_CHANGES.plus(events=self.off)

    def applying(self, more: Changes) -> Self:
        return self.of(self.changes.then(more), self.off)

    def lacking(self, *fields: str) -> Self:
        return self.model_copy(update=dict.fromkeys(fields))

    def with_ids(self, planned: Iterable[str]) -> Self:
        """An id follows from what the event says, so a saved scenario replaces its own events once they are the
        plan's, and never another's. None of the new ones is in `planned`.
        """
        events = (*self.off, *self.events)
        taken, named = {it.id for it in events} | set(planned), []
        for event, said in zip(events, ids_of(events), strict=True):
            free = (it for number in count(1) if (it := f"{said}.{number}") not in taken)
            named.append(event if event.id else event.but(id=next(free)))
            taken.add(named[-1].id)
        return self.model_copy(update={"off": tuple(named[: len(self.off)]), "events": tuple(named[len(self.off) :])})
