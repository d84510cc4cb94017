"""What both regulators' data is turned into: filed facts, keyed by a period's end and length."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from gotgan.messages import Text
from gotgan.research.statements.model import Basis, Filing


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


class Slot(NamedTuple):
    """A quarter's place in the company's fiscal calendar."""

    year: int
    quarter: int


Line = dict[Span, list[Fact]]  # one concept; each period's versions, oldest first


@dataclass
class Book:
    company: str
    currency: str
    lines: dict[str, list[Line]] = field(default_factory=dict)  # by item, the preferred concept first
    pieces: dict[tuple[str, date], list[Fact]] = field(default_factory=dict)  # balances filed as rows to add up
    calendar: dict[Slot, date] = field(default_factory=dict)
    bases: dict[Slot, Basis] = field(default_factory=dict)
    filings: dict[str, Filing] = field(default_factory=dict)
    notices: list[Text] = field(default_factory=list)
    annual_only: bool = False
