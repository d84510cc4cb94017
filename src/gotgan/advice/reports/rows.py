"""A household's rows in words, each with the place in the user's file that it came from."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import SPENDING, Transaction
from gotgan.household.model import Household
from gotgan.storage.evidence.model import Path

_text = Catalog(__file__)

MONTHS_AMOUNTS = ("income", "spending", "medical", "premiums", "debt_service", "tax", "saving")

_LARGEST = 3
_WON = Unit.WON_EXACT  # as it stands in the file
_FIELDS_SHOWN: dict[str, dict[str, Unit]] = {
    "members": {"birth_date": Unit.DATE, "age": Unit.AGE, "retirement_age": Unit.AGE, "gross_monthly_income": _WON},
    "accounts": {"balance": _WON, "rate": Unit.RATE, "maturity": Unit.DATE},
    "properties": {"market_value": _WON, "official_value": _WON},
    "loans": {"balance": _WON, "rate": Unit.RATE, "monthly_payment": _WON, "maturity": Unit.DATE},
    "insurance": {"monthly_premium": _WON, "surrender_value": _WON},
    "cashflow": {"income": _WON, "spending": _WON, "medical": _WON},
    "plan": {
        "monthly_expense": _WON,
        "monthly_saving": _WON,
        "return_rate": Unit.RATE,
        "inflation_rate": Unit.RATE,
        "plan_to_age": Unit.AGE,
    },
    "household": {"as_of": Unit.DATE},
}


class Rows:
    def __init__(self, household: Household, transactions: Callable[[], Sequence[Transaction]] = tuple) -> None:
        """`transactions` is called only if a month is opened."""
        self.household = household
        self._load_transactions = transactions

    def name(self, section: str, position: int) -> Text:
        if section in ("plan", "household"):
            return _text(f"row.{section}")
        row = getattr(self.household, section)[position]
        if section == "members":
            return _text(f"row.{row.role}")
        return display(row.month, Unit.MONTH) if section == "cashflow" else Text.verbatim(row.name)

    def contents(self, section: str, position: int, amount: str | None = None) -> Text:
        """The row's chief fields, or just one `amount`."""
        shown = {amount: _WON} if amount else _FIELDS_SHOWN[section]
        name, fields = self.name(section, position), Text.join(", ", self._fields(section, position, shown))
        return _text("row.described", name=name, fields=fields) if fields.en else name

    def where(self, section: str, position: int) -> Text | None:
        origin = None if section in ("plan", "household") else getattr(self.household, section)[position].origin
        return _place(origin.file, origin.sheet, origin.row) if origin else None

    def describe(self, section: str, position: int) -> Text:
        contents, where = self.contents(section, position), self.where(section, position)
        return _text("row.with_place", row=contents, place=where) if where else contents

    def largest_transactions(self, position: int) -> list[Text]:
        """The largest payments of the month at that position in `cashflow`."""
        month = (self.household.cashflow or ())[position].month
        spent = (it for it in self._transactions if it.counts_as in SPENDING and it.month == month)
        return [
            _text(
                "row.transaction",
                day=display(it.day, Unit.DATE),
                description=it.description,
                amount=display(-it.amount, _WON),
                place=_place(it.file, it.sheet, it.row),
            )
            for it in heapq.nsmallest(_LARGEST, spent, key=lambda it: it.amount)
        ]

    @cached_property
    def _transactions(self) -> Sequence[Transaction]:
        return self._load_transactions()

    def _fields(self, section: str, position: int, shown: dict[str, Unit]) -> Iterator[Text]:
        whole = {"plan": self.household.plan, "household": self.household}
        row: Any = whole[section] if section in whole else getattr(self.household, section)[position]
        values = {field: (getattr(row, field), unit) for field, unit in shown.items()}
        if section == "members" and row.national_pension:
            values["national_pension"] = (row.national_pension.expected_monthly, _WON)
        if section == "insurance" and row.covers:
            covers = (_text(f"cover.{it}") if f"cover.{it}" in _text else Text.verbatim(it) for it in row.covers)
            values["covers"] = (Text.join("·", covers), Unit.WORDS)
        for field, (value, unit) in values.items():
            if value is not None:
                yield _text(f"field.{field}", value=display(value, unit))


def row_of(path: Path) -> tuple[str, int]:
    """The section and position of the row at a path's end, as its evidence id names them."""
    _, section, position, _ = path.nodes[-1].key.split("-")
    return section, int(position)


def _place(file: str, sheet: str | None, row: int | None) -> Text:
    parts = [Text.verbatim(part) for part in (file, sheet) if part]
    return Text.join(" › ", [*parts, _text("row.number", row=row)] if row else parts)
