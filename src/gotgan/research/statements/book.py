"""What both regulators' data is turned into: filed facts, keyed by a period's end and length."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from gotgan.base.messages import Text
from gotgan.research.statements.calculations import Calculations
from gotgan.research.statements.model import Basis, Check, Filing

QUARTER_DAYS = 91.3
_CALENDAR_SLACK_DAYS = 9
_FOUR_MONTHS = 120
_RETAIL_WEEKS = {1: (12, 16, 17), 2: (24, 28, 29), 3: (36, 37, 40, 41)}  # three quarters of 12 weeks, one of 16 or 17


class Span(NamedTuple):
    """A period is known by its dates alone, never by the labels of the filing that holds it."""

    end: date
    quarters: int  # 0 for an instant


class Fact(NamedTuple):
    value: int | float
    concept: str
    span: Span
    filing: str
    filed: date
    basis: Basis = "consolidated"
    recast: bool | None = None  # whether its filing restated this concept for an earlier period; None if unknown


class Slot(NamedTuple):
    """A quarter's place in the company's fiscal calendar. Only `end` is unique: a new year end repeats labels."""

    end: date
    year: int
    quarter: int
    basis: Basis = "consolidated"


Line = dict[Span, list[Fact]]  # one concept; each period's versions, oldest first
Working = list[tuple[Literal[1, -1], Fact]]  # a signed sum of facts; empty where the value is unknown


def total(working: Working) -> int | float:
    return sum(sign * fact.value for sign, fact in working)


@dataclass
class Book:
    company: str
    currency: str
    lines: dict[str, list[Line]] = field(default_factory=dict)  # by item, the preferred concept first
    tags: dict[str, Line] = field(default_factory=dict)  # SEC's lines by their tags
    calculations: list[Calculations] = field(default_factory=list)
    itemised: dict[date, bool] = field(default_factory=dict)  # whether a report breaks its cash flows down, if known
    pieces: dict[tuple[str, date], list[Fact]] = field(default_factory=dict)  # balances filed as rows to add up
    calendar: list[Slot] = field(default_factory=list)  # oldest first
    filings: dict[str, Filing] = field(default_factory=dict)
    notices: list[Text] = field(default_factory=list)
    remarks: list[tuple[date, Text]] = field(default_factory=list)  # notices for when that date is among those shown
    withheld: dict[tuple[str, Span], tuple[Check, int | float | None]] = field(default_factory=dict)
    annual_only: bool = False

    def fact(self, name: str, span: Span) -> Fact | None:
        """The item as last filed under its preferred concept."""
        return next((line[span][-1] for line in self.lines.get(name, ()) if span in line), None)

    def quarter_of(self, end: date) -> int:
        return self._quarters.get(end, 4)

    @cached_property
    def _quarters(self) -> dict[date, int]:
        return {slot.end: slot.quarter for slot in self.calendar}

    def ends_before(self, end: date) -> list[date]:
        """The ends of up to three quarters that lead without a gap to the one ending at `end`, latest first."""
        chain = [end]
        for slot in reversed(self.calendar):
            if len(chain) < 4 and slot.end < end and whole_quarters(slot.end + timedelta(1), chain[-1]) == 1:
                chain.append(slot.end)
        return chain[1:]


def whole_quarters(first_day: date, last_day: date) -> int | None:
    """None for a stub, such as the months between two year ends or either side of a merger."""
    days = (last_day - first_day).days + 1
    quarters = round(days / QUARTER_DAYS)
    in_weeks = days % 7 <= 1  # some filers start a period on the last day of the one before
    retail = in_weeks and days != _FOUR_MONTHS and days // 7 in _RETAIL_WEEKS.get(quarters, ())
    return (
        quarters if retail or (quarters > 0 and abs(days - quarters * QUARTER_DAYS) <= _CALENDAR_SLACK_DAYS) else None
    )
