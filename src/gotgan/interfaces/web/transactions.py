"""The rows behind a number: a search of a household's transactions, and what they add up to."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, field_validator

from gotgan.base.validation import Month
from gotgan.household.ledger import OPEN, SPENDING, Purpose, Transaction
from gotgan.household.model import Household
from gotgan.household.observed import recent_months
from gotgan.importers.cells import squeezed
from gotgan.importers.sorting.questions import rows_under
from gotgan.importers.sorting.spending import Category, category_of, spending_of

PAGE = 50
# A month's amounts, by their names in the household, and the rows that each adds up.
AMOUNTS = {
    "income": {Purpose.INCOME},
    "spending": SPENDING,
    "medical": {Purpose.MEDICAL},
    "premiums": {Purpose.PREMIUM},
    "debt_service": {Purpose.DEBT_SERVICE},
    "tax": {Purpose.TAX},
    "saving": {Purpose.SAVING},
}
KINDS = (*AMOUNTS, "transfer", "unsorted")
AVERAGED = "averaged"

_Words = Annotated[str, Field(max_length=200)]


class Search(BaseModel):
    words: _Words = ""
    month: Month | Literal["averaged"] | None = None
    of: Annotated[str, Field(pattern=f"^({'|'.join(KINDS)})$")] | None = None
    category: Category | None = None
    file: _Words = ""
    party: _Words = ""  # a question's id
    charge: Annotated[int, Field(ge=0)] | None = None  # its place among the recurring ones
    order: Literal["newest", "oldest", "largest"] = "newest"
    page: Annotated[int, Field(ge=1, le=100_000)] = 1

    @field_validator("month", "of", "category", "charge", mode="before")
    @classmethod
    def _blank_is_any(cls, typed: object) -> object:
        return None if typed == "" else typed


class Found(NamedTuple):
    rows: list[Transaction]  # of this page
    number: int  # on all pages, as the rest are
    money_in: int
    money_out: int
    total: int | None  # where they are all of one amount: income, or money out as a positive sum
    months_averaged: int
    used_instead: int | None  # what the household has for that month, if it is not this total


def averaged_months(household: Household) -> list[str]:
    return [flow.month for _, flow in recent_months(household) if not flow.is_typed]


def find(household: Household, rows: Sequence[Transaction], search: Search) -> Found:
    if search.charge is not None:
        rows = [it for charge in spending_of(household, rows).recurring[search.charge :][:1] for it in charge.rows]
    months = averaged_months(household) if search.month == AVERAGED else [search.month] if search.month else None
    if search.party:
        rows = rows_under(search.party, rows)
    tight = cache(squeezed)
    wanted = [squeezed(it) for it in search.words.split()]

    def admits(row: Transaction) -> bool:
        return (
            (months is None or row.month in months)
            and search.file in ("", row.file)
            and (search.of is None or _is_of(search.of, row))
            and (search.category is None or category_of(row) is search.category)
            and all(
                word.replace(",", "").removesuffix("원") == str(abs(row.amount))
                or any(word in tight(it) for it in (row.description, row.category, row.account))
                for word in wanted
            )
        )

    found = sorted(filter(admits, rows), key=lambda it: (it.day, str(it.at or "")), reverse=search.order != "oldest")
    if search.order == "largest":
        found.sort(key=lambda it: -abs(it.amount))
    came, went = sum(max(it.amount, 0) for it in found), -sum(min(it.amount, 0) for it in found)
    is_one_amount = search.of in AMOUNTS or search.category or search.charge is not None
    total = (came - went if search.of == "income" else went - came) if is_one_amount else None
    return Found(
        rows=found[(search.page - 1) * PAGE :][:PAGE],
        number=len(found),
        money_in=came,
        money_out=went,
        total=total,
        months_averaged=len(months or ()) if search.month == AVERAGED else 0,
        used_instead=_used_instead(household, search, total),
    )


def _is_of(kind: str, row: Transaction) -> bool:
    return row.basis in OPEN if kind == "unsorted" else row.counts_as in AMOUNTS.get(kind, {Purpose.TRANSFER})


def _used_instead(household: Household, search: Search, total: int | None) -> int | None:
    """A month may have been typed or corrected, or had a business's loss moved into its spending."""
    is_whole = not (search.words or search.category or search.file or search.party or search.charge is not None)
    flow = next((it for it in household.cashflow or () if it.month == search.month), None)
    used: int | None = getattr(flow, search.of) if is_whole and flow and search.of in AMOUNTS else None
    return None if used == total else used
