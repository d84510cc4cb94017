"""A page of a household's transactions, as callers see them."""

from datetime import date, time, timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from gotgan.base.figures import Record
from gotgan.base.validation import Month
from gotgan.household.ledger import OPEN, Basis, Price, Purpose, Transaction
from gotgan.household.model import Role
from gotgan.household.service import Households

_NEVER_COUNTED_AS = (Purpose.CARD_BILL, Purpose.TOP_UP, Purpose.BORROWED)


class TransactionQuery(BaseModel):
    month: Month | None = None
    purpose: Purpose | None = Field(None, description="What the rows count as; `unsorted` for those nothing explains")
    version: Annotated[int, Field(gt=0, lt=2**31)] | None = Field(None, description="Keeps later pages to the first's")
    after: Annotated[int, Field(ge=0)] = Field(0, description="The `next_after` of the page before")
    limit: Annotated[int, Field(ge=1, le=1_000)] = 100

    def admits(self, row: Transaction) -> bool:
        if self.month not in (None, row.month):
            return False
        if self.purpose is Purpose.UNSORTED:
            return row.basis in OPEN
        return self.purpose in (None, row.purpose if self.purpose in _NEVER_COUNTED_AS else row.counts_as)


class Place(Record):
    file: str
    sheet: str | None
    row: int


class ListedTransaction(Record):
    day: date
    at: time | None
    amount: int = Field(description="Money out is negative")
    purpose: Purpose = Field(description="What it counts as")
    basis: Basis = Field(description="Why")
    foreign: str = Field(description="The amount in another currency, if the file gives one", examples=["USD 20.00"])
    priced_by: Price = Field(description="Where `amount` comes from")
    description: str
    category: str
    account: str
    owner: Role
    origin: Place


class TransactionPage(Record):
    version: int
    items: list[ListedTransaction]
    count: int = Field(description="On all pages")
    total_won: int = Field(description="Likewise")
    next_after: int | None = Field(description="Pass as `after` for the next page; null on the last")


def page_of(households: Households, customer_id: int, query: TransactionQuery) -> TransactionPage:
    version, first, last = households.get(customer_id, query.version), date.min, date.max
    if query.month:
        first = date.fromisoformat(f"{query.month}-01")
        last = first + timedelta(62)  # a card bill may count in the month before its own
    rows = list(filter(query.admits, households.transactions(version, first, last)))
    end = query.after + query.limit
    return TransactionPage(
        version=version.number,
        items=[_listed(row) for row in rows[query.after : end]],
        count=len(rows),
        total_won=sum(row.amount for row in rows),
        next_after=end if end < len(rows) else None,
    )


def _listed(row: Transaction) -> ListedTransaction:
    fields = row._asdict()
    return ListedTransaction.model_validate(fields | {"purpose": row.counts_as, "origin": fields})
