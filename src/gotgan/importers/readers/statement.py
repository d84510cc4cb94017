"""The one reader of tables of transactions: a bank's, a card's or a 가계부's."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time
from functools import cache
from itertools import islice
from typing import TypeVar

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Text
from gotgan.base.validation import Refusal
from gotgan.household.ledger import Purpose
from gotgan.importers import limits
from gotgan.importers.cells import Foreign, calendar, clock, plain, split_moment, squeezed
from gotgan.importers.containers import Cells
from gotgan.importers.readers import cards, proof
from gotgan.importers.readers.columns import Columns, Labels, Unreadable
from gotgan.importers.readers.tables import Table, stated_month, stated_period
from gotgan.importers.reading import Entry, Kind, Period, Reading, Verdict
from gotgan.importers.rules import Sorter, is_a_loan, kind_by_name
from gotgan.importers.wording import message, place

T = TypeVar("T")

_TOTAL = re.compile(r"합계|소계|총계|총액|누계|^계$|^총\d+건|total|^sum$")
_SUBTOTAL = re.compile("소계|subtotal")
_DATED_TOTALS = frozenset({"합계", "합 계", "소계", "소 계", "총계", "월계", "누계"})
_NONZERO = re.compile("[1-9]")
_NOT_IN_WON = re.compile(
    r"(?:단위|통화(?:코드|구분)?) ?:? ?((?:천|만|백만) ?원|달러|USD|JPY|EUR|CNY)|(외화)\w*(?:예금|통장)"
)
_ROWS_THAT_SHOW_THE_SIGN = 1_000
_FEWEST_TO_SHOW_A_CARDS_SIGN = 3


@dataclass(slots=True)
class _Row:
    number: int
    cells: Cells
    description: str
    labels: Labels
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
        self.out_is_negative = False
        self.is_bank = self.kind is Kind.BANK
        self.of_a_loan = self.is_bank and is_a_loan(self.own_name)

    def read(self) -> Reading:
        table, reading = self.table, self.reading
        stated = stated_period(table.title_text) or stated_period(self.file)
        if "currency" not in self.columns.first and (unit := _NOT_IN_WON.search(table.title_text)):
            raise BadInput(message("file.not_in_won", unit=unit[1] or unit[2]))
        rows = list(self._dated_rows(stated))
        self.out_is_negative = self._writes_out_as_negative(rows)
        if self.kind is Kind.CARD:
            reading.entries = cards.settled(list(self._each(self._charge, rows)), table.layout, reading)
        else:
            reading.entries = list(self._each(self._movement, rows))
        if self.is_bank and not (self.out_is_negative or self.columns.two_sided or self.of_a_loan):
            self._require_directions(rows)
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
        table, width, columns = self.table, len(self.table.names), self.columns
        date_column, time_column = columns.first["date"], columns.first.get("time")
        rows = [row if len(row[1]) >= width else (row[0], [*row[1], *[""] * width]) for row in table.rows]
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
            elif (description := columns.description(cells)) in _DATED_TOTALS:
                self._total(row, cells)
            else:
                at = at if time_column is None else clock(cells[time_column]) or at
                yield _Row(row, cells, description, columns.labels(cells), day, None if timeless else at)

    def _undated(self, row: int, cells: Cells, has_date: bool) -> None:
        texts = [squeezed(cell) for cell in cells]
        if not any(_NONZERO.search(self.columns.text(cells, role)) for role in proof.MONEY_ROLES):
            self.reading.skipped[message("skip.note")].append(row)
        elif any(map(_TOTAL.search, texts)) or not (has_date or self.columns.description(cells)):
            self._total(row, cells)
        elif has_date or self.kind is not Kind.CARD:
            self._refuse(message("cell.date"), row, "date")
        else:  # a bill's yearly fee or discount
            self.reading.skipped[message("skip.undated")].append(row)
            self.reading.warnings.append(message("warn.undated", row=row))

    def _total(self, row: int, cells: Cells) -> None:
        self.reading.skipped[message("skip.total")].append(row)
        if not any(_SUBTOTAL.search(squeezed(cell)) for cell in cells):
            self.totals.append((row, cells))

    def _each(self, read: Callable[[_Row], T], rows: list[_Row]) -> Iterator[T]:
        for row in rows:
            try:
                yield read(row)
            except Foreign:
                self.reading.skipped[message("skip.foreign")].append(row.number)
            except Unreadable as error:
                self._refuse(error.cause, row.number, error.role)

    def _writes_out_as_negative(self, rows: list[_Row]) -> bool:
        """Most rows of money out decide it, since the others are refunds."""
        layout, columns, sample = self.table.layout, self.columns, rows[:_ROWS_THAT_SHOW_THE_SIGN]
        column = columns.first.get("money_out" if columns.two_sided else "amount")
        if layout.signed or column is None:
            return layout.signed

        def amounts(of: Iterable[_Row]) -> Iterator[int]:
            return filter(None, (proof.lenient(row.cells[column]) for row in of))

        if self.kind is Kind.CARD:
            paid = list(amounts(sample))
            if layout.name != layout.kind or len(paid) < _FEWEST_TO_SHOW_A_CARDS_SIGN:
                return False
        elif columns.two_sided:
            paid = list(islice(amounts(rows), _ROWS_THAT_SHOW_THE_SIGN))
        elif not (paid := list(amounts(row for row in sample if row.labels.direction < 0))):
            return any(amount < 0 for amount in amounts(rows))
        return 2 * sum(amount < 0 for amount in paid) > len(paid)

    def _require_directions(self, rows: list[_Row]) -> None:
        """With no sign and no word for it, only the running balance can show that a row is money in."""
        untold = {row.number for row in rows if not row.labels.direction}
        doubtful = [entry.row for entry in self.reading.entries if entry.row in untold and entry.amount]
        if doubtful and ("balance" not in self.columns.first or proof.breaks(proof.in_order(self.reading.entries))):
            self._refuse(message("cell.no_direction"), doubtful[0], "amount")

    def _movement(self, row: _Row) -> Entry:
        """A bank's row or a 가계부's."""
        cells, description = row.cells, row.description
        category, account, _, direction, stated, in_won = row.labels
        if not in_won:
            raise Foreign(message("skip.foreign"))
        if self.columns.two_sided:
            money_in, money_out = self.columns.in_and_out(cells)
            amount = money_in + money_out if self.out_is_negative else money_in - money_out
        else:
            amount = self.columns.amount(cells) * (-1 if direction < 0 and not self.out_is_negative else 1)
        verdict: Verdict | None = None
        balance = None
        if self.is_bank:
            balance = self.columns.won(cells, "balance")
        elif stated or self.columns.two_sided:
            verdict = stated or ("income" if amount > 0 else "spending")
        else:
            raise Unreadable("direction", message("cell.type"))
        # A loan's payments count where they leave the account that pays them.
        purpose = (
            Purpose.TRANSFER if self.of_a_loan else self.purpose(self.kind, verdict, amount > 0, category, description)
        )
        return Entry(
            row.day,
            row.at,
            amount,
            purpose,
            description,
            category,
            account or self.own_name,
            row.number,
            "",
            balance,
            verdict,
        )

    def _charge(self, row: _Row) -> cards.Charge:
        cells, labels, columns = row.cells, row.labels, self.columns
        share = columns.won(cells, "principal")  # a bill's part of a purchase
        amount = self._price(row) if share is None else share + (columns.won(cells, "fee") or 0)
        purpose = self.purpose(self.kind, "spending", False, labels.category, row.description)
        if share is None and cards.is_borrowing(row.description, labels.status):
            purpose = Purpose.TRANSFER
        card, reference = self.card_name(labels.account, self.own_name), columns.text(cells, "reference").lstrip("-0")
        entry = Entry(row.day, row.at, -amount, purpose, row.description, labels.category, card, row.number, reference)
        if share is not None and (counter := columns.text(cells, "instalment_number")):
            cards.mark_instalment(entry, f"{columns.text(cells, 'instalment_months')} {counter}")
        status = f"{labels.status}\n취소" if _NONZERO.search(columns.text(cells, "cancelled_on")) else labels.status
        return cards.Charge(entry, status, abs(columns.won(cells, "cancelled_amount") or 0))

    def _price(self, row: _Row) -> int:
        """Beside a column of foreign amounts, the main one is in won whatever the currency."""
        columns, cells = self.columns, row.cells
        if "foreign_amount" in columns.first:
            foreign = not columns.won(cells, "amount") and bool(_NONZERO.search(columns.text(cells, "foreign_amount")))
        else:
            foreign = not row.labels.in_won
        if foreign:
            raise Foreign(message("skip.foreign"))
        price = columns.amount(cells) * (-1 if self.out_is_negative else 1)
        discount = min(abs(columns.won(cells, "discount") or 0), abs(price))
        return price - discount if price > 0 else price + discount

    def _note_holders(self, rows: list[_Row]) -> None:
        names = {self.table.title("성명|예금주명?|고객명|회원명|이름") or ""}
        if (column := self.columns.first.get("holder")) is not None:
            names.update(map(plain, {row.cells[column] for row in rows}))
        self.reading.holders = {name.removesuffix("님").strip() for name in names} - {"", "본인", "가족"}
        self.reading.account_number = self.table.account_number


def _account_name(table: Table, file: str, kind: Kind) -> str:
    if kind is Kind.CARD:
        named = re.findall(r"[\w/·]{1,20} ?(?:카드|card)", f"{table.title_text} {file}", re.IGNORECASE)
        issuer = next((issuer for name in named if (issuer := kind_by_name("card_issuers", name))), None)
        name = issuer or table.layout.title or message("name.card").ko
        return message("name.debit", card=name).ko if cards.is_debit_card(" ".join(named)) else name
    bank = re.search(r"[A-Za-z가-힣]{1,20}(?:은행|뱅크|금고|신협)", table.title_text)
    product = table.title("예금종류|상품명|계좌명|계좌별명|예금명")
    return product or (bank[0] if bank else None) or table.layout.title or message("name.account").ko
