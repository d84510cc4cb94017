"""What both regulators' data is turned into: filed facts, keyed by a period's end and length."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from gotgan.base.messages import Text
from gotgan.research.statements.model import Basis, Filing

QUARTER_DAYS = 91.3
_CALENDAR_SLACK_DAYS = 9
_RETAIL_SLACK_DAYS = 28  # some retailers' quarters run 12 weeks, and one of them 16 or 17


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


@dataclass
class Book:
    company: str
    currency: str
    lines: dict[str, list[Line]] = field(default_factory=dict)  # by item, the preferred concept first
    pieces: dict[tuple[str, date], list[Fact]] = field(default_factory=dict)  # balances filed as rows to add up
    calendar: list[Slot] = field(default_factory=list)  # oldest first
    filings: dict[str, Filing] = field(default_factory=dict)
    notices: list[Text] = field(default_factory=list)
    annual_only: bool = False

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
    slack = _RETAIL_SLACK_DAYS if in_weeks and quarters < 4 else _CALENDAR_SLACK_DAYS
    return quarters if quarters > 0 and abs(days - quarters * QUARTER_DAYS) <= slack else None
