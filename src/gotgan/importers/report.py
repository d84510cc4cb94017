"""What an import read, skipped and merged, and why."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from pydantic import Field

from gotgan.base.figures import Record
from gotgan.base.messages import Text
from gotgan.household.model import MonthFlow, Role
from gotgan.household.sources import SourceKind
from gotgan.importers.reading import Kind
from gotgan.importers.sorting.prices import PriceQuestion
from gotgan.importers.sorting.questions import Question

_ROWS_SHOWN = 8


class Skipped(Record):
    reason: Text
    count: int
    rows: str = Field(examples=["12, 40"])


class Part(Record):
    """A sheet or an account within a file. A later import merges with what it covered."""

    sheet: str | None
    layout: str
    kind: Kind
    first_day: date | None
    last_day: date | None
    added_months: tuple[MonthFlow, ...] = Field((), description="What a spouse's household file adds to each month")


class FileReport(Record):
    name: str = Field(description="Without people's names and identifying numbers")
    digest: str
    layout: str
    owner: Role
    rows_read: int = Field(description="Transactions; in a file without any, its other rows")
    holdings_read: int = Field(0, description="Accounts, properties, loans and policies")
    rows_skipped: int
    rows_merged: int = Field(0, description="Of those read, the rows that another file also has")
    money_in_won: int | None = Field(None, description="For bank statements")
    money_out_won: int | None = None
    skipped: tuple[Skipped, ...] = ()
    checks: tuple[Text, ...] = Field((), description="The file's own balances and totals, where they held")
    warnings: tuple[Text, ...] = ()
    parts: tuple[Part, ...] = ()

    @property
    def is_stated(self) -> bool:
        return any(part.kind is Kind.STATED for part in self.parts)


class ImportReport(Record):
    customer_id: int = 0
    version: int = 0
    income_won: int = Field(description="Over the whole period, without transfers or double counts")
    spending_won: int = Field(description="Likewise, and net of refunds")
    net_worth_won: int | None = Field(None, description="Over the known balances")
    unsorted_share: float = Field(0, description="Of income and spending, what nothing could sort")
    questions: tuple[Question, ...] = Field((), description="About the counterparties that hold most of that")
    prices: tuple[PriceQuestion, ...] = Field((), description="About foreign amounts whose won value no file gives")
    estimated_won: int = Field(0, description="What was spent in those, at a usual rate; not in `spending_won`")
    files: tuple[FileReport, ...]
    earlier_files: tuple[FileReport, ...] = Field((), description="This customer's, from imports before this one")
    notes: tuple[Text, ...] = Field((), description="What was merged or left out, and why")
    warnings: tuple[Text, ...] = Field((), description="Everything that deserves a look, the files' own included")


class Change(Record):
    place: str = Field(examples=["members[self].national_pension.expected_monthly"])
    value: Any = Field(description="Null if it was cleared or removed")
    was: Any


class SourceReport(Record):
    source_id: int
    name: str
    kind: SourceKind
    version: int = Field(description="The first that had it")
    given_at: datetime
    as_of: date = Field(description="Its own date, or else that on which it was given")
    replaced: bool = Field(description="By a later one of its name, until that is withdrawn")
    files: tuple[FileReport, ...] = Field((), description="What was read")
    changes: tuple[Change, ...] = Field((), description="What a correction changed")
    notes: tuple[Text, ...] = Field((), description="What merging made of it, and assumed")


class SourceList(Record):
    customer_id: int
    version: int
    items: tuple[SourceReport, ...] = Field(description="Oldest first")


def row_list(rows: Iterable[int]) -> str:
    numbers = sorted(set(rows))
    return ", ".join(map(str, numbers[:_ROWS_SHOWN])) + (" …" if len(numbers) > _ROWS_SHOWN else "")
