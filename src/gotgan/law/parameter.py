"""One legal value through time, with where it is written and how it moves."""

import re
from datetime import date, timedelta
from typing import Any, Literal, Self

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.messages import Text
from gotgan.base.validation import Day, Input

_STATUTE = re.compile(r"(?P<act>[가-힣 ]+?(?:법|법률|시행령|시행규칙)) (?:(?P<article>제\d+조(?:의\d+)?)|별표|부칙)")


def _unset(value: object) -> bool:
    """An archived law keeps the version that it was stored under."""
    return value is None


class Parameter(Input):
    label: Text
    source: Text
    url: str | None = Field(None, exclude_if=_unset, description="For a source that is no statute")
    unit: Unit | Literal["table", "rule"]
    indexed: Literal["none", "prices", "wages"] | None = Field(
        None, exclude_if=_unset, description="What it follows after its last value. Older archives do not say"
    )
    confidence: Literal["primary", "corroborated", "secondary", "derived", "unverified"]
    checked_on: Day
    known_until: Day | None = Field(None, description="For a value that is revised on a timetable, or may soon be")
    if_lapsed: Any = Field(None, exclude_if=_unset, description="A relief's value after `known_until`, unless renewed")
    values: dict[Day, Any] = Field(min_length=1, description="By the day from which each applies")
    overlaid: dict[Day, Text] = Field({}, description="The source of each value that an operator added")

    @property
    def link(self) -> str | None:
        """The text: a statute's is the article at the Ministry of Government Legislation."""
        if self.url or not (cited := _STATUTE.match(self.source.ko)):
            return self.url
        return "/".join(filter(None, ("https://www.law.go.kr/법령", cited["act"].replace(" ", ""), cited["article"])))

    def since(self, day: date) -> date:
        """The start of the value in force on that day, or else of the earliest."""
        return max((start for start in self.values if start <= day), default=min(self.values))

    def is_stale(self, day: date) -> bool:
        return self.known_until is not None and self.known_until < day

    def needs_renewal(self, day: date) -> bool:
        return self.if_lapsed is not None and self.is_stale(day)

    def lapsed(self) -> Self:
        if self.if_lapsed is None or self.known_until is None:
            return self
        values = self.values | {self.known_until + timedelta(days=1): self.if_lapsed}
        return self.model_copy(update={"values": values, "if_lapsed": None, "known_until": None})
