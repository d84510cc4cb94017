"""The one reader of tables of transactions: a bank's, a card's or a 가계부's."""

import re
from collections.abc import Callable, Iterator
from datetime import date, time
from functools import cache
from typing import NamedTuple, TypeVar

from gotgan.errors import BadInput, Problem
from gotgan.importers import limits
from gotgan.importers.cells import Foreign, calendar, clock, plain, split_moment, squeezed
from gotgan.importers.containers import Cells
from gotgan.importers.readers import cards, proof
from gotgan.importers.readers.columns import Columns, Unreadable, Words
from gotgan.importers.readers.tables import Table, stated_month, stated_period
from gotgan.importers.reading import Entry, Kind, Period, Reading, Verdict
from gotgan.importers.rules import Sorter, kind_by_name
from gotgan.importers.wording import message, place
from gotgan.messages import Text
from gotgan.validation import Refusal

T = TypeVar("T")

_TOTAL = re.compile(r"합계|소계|총계|총액|누계|^계$|^총\d+건|total|^sum$")
_SUBTOTAL = re.compile("소계|subtotal")
_NONZERO = re.compile("[1-9]")


class _Row(NamedTuple):
    number: int
    cells: Cells
    words: Words
    day: date
    at: time | None


def read_table(table: Table, sheet: str | None, file: str, sorter: Sorter) -> Reading:
    """`file` is its name, which may tell the period, the year or the issuer."""
    return _TableReader(table, sheet, file, sorter).read()


class _TableReader:
    def __init__(self, table: Table, sheet: str | None, file: str, sorter: Sorter) -> None:
        self.table, self.file, self.columns = table, file, Columns(table.columns)
        self.kind = Kind(table.layout.kind)
        self.reading = Reading(table.layout.name, self.kind, sheet)
        self.own_name = _account_name(table, file, self.kind)
        self.purpose, self.card_name = cache(sorter.purpose), cache(cards.card_name)
        self.problems: list[Problem] = []
        self.totals: list[tuple[int, Cells]] = []
        self.unsigned = False

    def read(self) -> Reading:
        table, reading = self.table, self.reading
        stated = stated_period(table.title_text) or stated_period(self.file)
        rows = list(self._dated_rows(stated))
        if self.kind is Kind.CARD:
            reading.entries = cards.settled(list(self._each(self._charge, rows)), table.layout, reading)
        else:
            self.unsigned = self._is_unsigned(rows)
            reading.entries = list(self._each(self._movement, rows))
        if self.kind is Kind.BANK and self.unsigned and not any(row.words.direction for row in rows):
            self._require_only_deposits()
        if self.problems:
            more = len(self.problems) - limits.MAX_PROBLEMS
            rest = [Problem(message("cell.more", count=more))] if more > 0 else []
            raise BadInput([*self.problems[: limits.MAX_PROBLEMS], *rest])
        reading.rows_read = len(reading.entries)
        self._note_holders(rows)
        proof.set_period(reading, stated)
        proof.check_totals(reading, self.totals, [row.cells for row in rows], self.columns.first)
        proof.check_balances(reading)
        return reading

    def _refuse(self, cause: Text, row: int, role: str) -> None:
        column = self.table.names[self.columns.first[role]] if role in self.columns.first else None
        self.problems.append(Problem(cause, place(self.reading.sheet, row, column)))

    def _dated_rows(self, stated: Period | None) -> Iterator[_Row]:
        table, width, words = self.table, len(self.table.names), self.columns.words
        date_column, time_column = self.columns.first["date"], self.columns.first.get("time")
        rows = [(row, cells if len(cells) >= width else [*cells, *[""] * width]) for row, cells in table.rows]
        moments = [split_moment(cells[date_column]) for _, cells in rows]
        latest = stated.last if stated else stated_month(table.title_text) or stated_month(self.file)
        try:
            days = calendar({spelling: None for spelling, _ in moments}, latest)
        except Refusal as refusal:
            raise BadInput(Problem(refusal.cause, Text.verbatim(table.names[date_column]))) from None
        is_text, timeless = self.reading.sheet is None, table.layout.typed_by_hand
        for (row, cells), (spelling, at) in zip(rows, moments, strict=True):
            if (day := days.get(spelling)) is None:
                self._undated(row, cells, has_date=bool(re.search(r"\d", str(spelling))))
            elif is_text and len(cells) > width and any(map(str.strip, cells[width:])):
                self.problems.append(Problem(message("cell.too_many"), place(None, row)))
            else:
                at = at if time_column is None else clock(cells[time_column]) or at
                yield _Row(row, cells, words(cells), day, None if timeless else at)

    def _undated(self, row: int, cells: Cells, has_date: bool) -> None:
        texts = [squeezed(cell) for cell in cells]
        if not any(_NONZERO.search(self.columns.text(cells, role)) for role in proof.MONEY_ROLES):
            self.reading.skipped[message("skip.note")].append(row)
        elif any(map(_TOTAL.search, texts)) or not (has_date or self.columns.words(cells).description):
            self.reading.skipped[message("skip.total")].append(row)
            if not any(map(_SUBTOTAL.search, texts)):
                self.totals.append((row, cells))
        elif has_date or self.kind is not Kind.CARD:
            self._refuse(message("cell.date"), row, "date")
        else:  # a bill's yearly fee or discount
            self.reading.skipped[message("skip.undated")].append(row)
            self.reading.warnings.append(message("warn.undated", row=row))

    def _each(self, read: Callable[[_Row], T], rows: list[_Row]) -> Iterator[T]:
        for row in rows:
            try:
                yield read(row)
            except Foreign:
                self.reading.skipped[message("skip.foreign")].append(row.number)
            except Unreadable as error:
                self._refuse(error.cause, row.number, error.role)

    def _is_unsigned(self, rows: list[_Row]) -> bool:
        """Whether money out is written as a positive number in the one column of amounts."""
        if self.table.layout.signed or self.columns.two_sided or (column := self.columns.first.get("amount")) is None:
            return False
        if self.kind is Kind.BANK:
            return not any(proof.lenient(row.cells[column]) < 0 for row in rows)
        negative = [proof.lenient(row.cells[column]) < 0 for row in rows if row.words.verdict == "spending"]
        return sum(negative) * 2 <= len(negative)  # those are then refunds

    def _require_only_deposits(self) -> None:
        entries = self.reading.entries
        if entries and ("balance" not in self.columns.first or proof.breaks(proof.in_order(entries))):
            self._refuse(message("cell.no_direction"), entries[0].row, "amount")

    def _movement(self, row: _Row) -> Entry:
        """A bank's row or a 가계부's."""
        number, cells, (description, category, account, _, direction, stated, in_won), day, at = row
        if not in_won:
            raise Foreign(message("skip.foreign"))
        amount = self.columns.amount(cells) * (-1 if self.unsigned and direction < 0 else 1)
        verdict: Verdict | None = None
        balance = None
        if self.table.layout.kind == "bank":
            balance = self.columns.won(cells, "balance")
        elif stated or self.columns.two_sided:
            verdict = stated or ("income" if amount > 0 else "spending")
        else:
            raise Unreadable("direction", message("cell.type"))
        purpose = self.purpose(self.kind, verdict, amount > 0, category, description)
        return Entry(
            day, at, amount, purpose, description, category, account or self.own_name, number, "", balance, verdict
        )

    def _charge(self, row: _Row) -> cards.Charge:
        (number, cells, words, day, at), columns = row, self.columns
        share = columns.won(cells, "principal")  # a bill's part of a purchase
        amount = self._price(row) if share is None else share + (columns.won(cells, "fee") or 0)
        purpose = self.purpose(self.kind, "spending", False, words.category, words.description)
        card, reference = self.card_name(words.account, self.own_name), columns.text(cells, "reference").lstrip("-0")
        entry = Entry(day, at, -amount, purpose, words.description, words.category, card, number, reference)
        if share is not None and (counter := columns.text(cells, "instalment_number")):
            cards.mark_instalment(entry, f"{columns.text(cells, 'instalment_months')} {counter}")
        return cards.Charge(entry, words.status, abs(columns.won(cells, "cancelled_amount") or 0))

    def _price(self, row: _Row) -> int:
        """Beside a column of foreign amounts, the main one is in won whatever the currency."""
        columns, cells = self.columns, row.cells
        if "foreign_amount" in columns.first:
            foreign = not columns.won(cells, "amount") and bool(_NONZERO.search(columns.text(cells, "foreign_amount")))
        else:
            foreign = not row.words.in_won
        if foreign:
            raise Foreign(message("skip.foreign"))
        price = columns.amount(cells)
        discount = min(abs(columns.won(cells, "discount") or 0), abs(price))
        return price - discount if price > 0 else price + discount

    def _note_holders(self, rows: list[_Row]) -> None:
        names = {self.table.title("성명|예금주명?|고객명|회원명|이름") or ""}
        if (column := self.columns.first.get("holder")) is not None:
            names.update(map(plain, {row.cells[column] for row in rows}))
        self.reading.holders = {name.removesuffix("님").strip() for name in names} - {"", "본인", "가족"}
        self.reading.account_number = re.sub(r"[^\d*]", "", self.table.title("계좌번호") or "") or None


def _account_name(table: Table, file: str, kind: Kind) -> str:
    if kind is Kind.CARD:
        named = re.findall(r"\w{1,20} ?(?:카드|card)", f"{table.title_text} {file}", re.IGNORECASE)
        issuer = next((issuer for name in named if (issuer := kind_by_name("card_issuers", name))), None)
        return issuer or table.layout.title or message("name.card").ko
    bank = re.search(r"[A-Za-z가-힣]{1,20}(?:은행|뱅크|금고|신협)", table.title_text)
    product = table.title("예금종류|상품명|계좌명|계좌별명|예금명")
    return product or (bank[0] if bank else None) or table.layout.title or message("name.account").ko
