"""Statements as callers see them. Every value knows its filings, or why it is absent."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import Field

from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__)

Basis = Literal["consolidated", "separate"]
Check = Literal["balance", "sum", "order", "sign", "scale", "recast", "slice"]
MAX_QUARTERS = 80
LARGEST_AMOUNT = 10**21


class State(StrEnum):
    REPORTED = "reported"
    DERIVED = "derived"
    NOT_REPORTED = "not_reported"
    NOT_APPLICABLE = "not_applicable"


class Filing(Record):
    number: str = Field(description="SEC's accession number or DART's receipt number")
    company: str
    form: str
    filed: date
    url: str

    @property
    def title(self) -> Text:
        return Text.verbatim(f"{self.form} ({self.filed})")


class Operand(Record):
    """One filed number."""

    sign: Literal[1, -1]
    value: int | float
    concept: str = Field(description="The tag, id or account name that matched")
    period_end: date
    months: int = Field(description="The length of the period; 0 for a balance")
    filing: str


class Value(Record):
    value: int | float | None = None
    state: State
    filings: tuple[str, ...] = ()
    operands: tuple[Operand, ...] = Field((), description="The value is the signed sum of these")


class Period(Record):
    fiscal_year: int = Field(description="The calendar year in which the fiscal year ends")
    fiscal_quarter: int | None = Field(description="Null for a whole year")
    period_end: date
    basis: Basis
    items: dict[str, Value]

    @property
    def label(self) -> Text:
        if not self.fiscal_quarter:
            return _text("year", year=self.fiscal_year)
        calendar = (self.period_end.year, self.period_end.month) == (self.fiscal_year, 3 * self.fiscal_quarter)
        return _text("quarter" if calendar else "fiscal_quarter", year=self.fiscal_year, quarter=self.fiscal_quarter)

    @property
    def heading(self) -> str:
        """Two lines, narrow enough for a column."""
        quarter = f" Q{self.fiscal_quarter}" if self.fiscal_quarter else ""
        return f"FY{self.fiscal_year}{quarter}\n{self.period_end}"


class Breach(Record):
    """A check that the filed numbers do not pass. Where it shows which figure is wrong, that one is left out."""

    check: Check
    item: str
    period_end: date
    difference: int | float | None = Field(description="Null where the filings do not tell by how much")
    message: Text


class Statements(Record):
    company: str
    currency: str
    financial: bool = Field(description="A bank, broker or insurer, to which some items do not apply")
    as_of: date | None
    quarters: tuple[Period, ...] = Field(description="Oldest first")
    years: tuple[Period, ...] = Field(description="Given instead of quarters for a company that files none")
    annual: tuple[Period, ...] = Field((), description="The fiscal years that end among the quarters")
    filings: dict[str, Filing]
    breaches: tuple[Breach, ...]
    notices: tuple[Text, ...]

    @property
    def periods(self) -> tuple[Period, ...]:
        return self.quarters or self.years
