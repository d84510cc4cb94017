"""The one reader of tables of transactions: a bank's, a card's or a 가계부's."""

import re
from collections.abc import Callable, Iterator
from datetime import date, time
from functools import cache
from operator import itemgetter
from typing import Any

from gotgan.errors import BadInput, Problem
from gotgan.importers import limits
from gotgan.importers.cells import Foreign, calendar, clock, plain, split_moment, squeezed, won
from gotgan.importers.containers import Cells
from gotgan.importers.readers import cards, proof
from gotgan.importers.readers.tables import Table, stated_month, stated_period
from gotgan.importers.reading import CATEGORY_SEPARATOR, Entry, Kind, Period, Reading, Verdict
from gotgan.importers.rules import Sorter, kind_by_name
from gotgan.importers.wording import message, place
from gotgan.messages import Text
from gotgan.validation import Refusal

_TOTAL = re.compile(r"합계|소계|총계|총액|누계|^계$|^총\d+건|total|^sum$")
_SUBTOTAL = re.compile("소계|subtotal")
_WON = ("", "krw", "원", "₩", "원화")
_OUT = re.compile(r"^(출금|지급|인출|지출|out|debit|withdrawal|expense)$|입금취소$|출금$")
_IN = re.compile(r"^(수입|in|credit|deposit|income)$|출금취소$|입금$")
_VERDICTS: dict[str, Verdict] = {
    "수입": "income",
    "지출": "spending",
    "이체": "transfer",
    "입금": "income",
    "출금": "spending",
    "차액": "transfer",
}
_LONGEST_TEXT = 200


def read_table(table: Table, sheet: str | None, file: str, sorter: Sorter) -> Reading:
    return _TableReader(table, sheet, file, sorter).read()


class _Unreadable(Exception):
    def __init__(self, column: int, cause: Text) -> None:
        self.column, self.cause = column, cause


class _TableReader:
    def __init__(self, table: Table, sheet: str | None, file: str, sorter: Sorter) -> None:
        self.table, self.file = table, file
        self.kind = Kind(table.layout.kind)
        self.reading = Reading(table.layout.name, self.kind, sheet)
        self.unsigned = False
        self.problems: list[Problem] = []
        self.totals: list[tuple[int, Cells]] = []
        self.first = {role: columns[0] for role, columns in table.columns.items()}
        self.purpose, self.clock = cache(sorter.purpose), cache(clock)
        self.description = self._texts(lambda texts: next(iter(texts), ""), "merchant", "description")
        self.category = self._texts(lambda texts: CATEGORY_SEPARATOR.join(dict.fromkeys(texts)), "category")
        self.account = self._texts(lambda texts: next(iter(texts), ""), "account")
        self.status = self._texts(lambda texts: "\n".join(map(squeezed, texts)), "status")
        self.direction = self._texts(_direction, "direction")
        self.verdict = self._texts(_verdict, "direction")
        self.in_won = self._texts(lambda texts: all(text.lower().strip(".") in _WON for text in texts), "currency")
        self.own_name = _account_name(table, file, self.kind)
        self.card = self._texts(lambda texts: cards.card_name(next(iter(texts), ""), self.own_name), "account")

    def read(self) -> Reading:
        table, reading = self.table, self.reading
        stated = stated_period(table.title_text) or stated_period(self.file)
        dated = list(self._dated_rows(stated))
        self.unsigned = self._is_unsigned([cells for _, cells, _, _ in dated])
        if self.kind is Kind.CARD:
            reading.entries = cards.settled(list(self._each(self._charge, dated)), table.layout, reading)
        else:
            reading.entries = list(self._each(self._bank_row if self.kind is Kind.BANK else self._ledger_row, dated))
        if self.problems:
            more = len(self.problems) - limits.MAX_PROBLEMS
            rest = [Problem(message("cell.more", count=more))] if more > 0 else []
            raise BadInput([*self.problems[: limits.MAX_PROBLEMS], *rest])
        reading.rows_read = len(table.rows) - sum(map(len, reading.skipped.values()))
        self._name_people()
        proof.set_period(reading, stated)
        proof.check_totals(reading, self.totals, dated, self.first)
        if self.kind is Kind.BANK and reading.entries:
            self._require_directions([cells for _, cells, _, _ in dated])
            proof.check_balances(reading)
        return reading

    def _texts(self, combine: Callable[[list[str]], Any], *roles: str) -> Callable[[Cells], Any]:
        """Reads these roles' columns from a row, doing the work once for each distinct set of cells."""
        columns = [column for role in roles for column in self.table.columns.get(role, ())]
        if not columns:
            nothing = combine([])
            return lambda cells: nothing
        pick = itemgetter(*columns, columns[0])
        once = cache(lambda picked: combine([text[:_LONGEST_TEXT] for cell in picked[:-1] if (text := plain(cell))]))
        return lambda cells: once(pick(cells))

    def _dated_rows(self, stated: Period | None) -> Iterator[tuple[int, Cells, date, time | None]]:
        table, date_column, time_column = self.table, self.first["date"], self.first.get("time")
        width = len(table.names)
        rows = [(row, cells if len(cells) >= width else [*cells, *[""] * width]) for row, cells in table.rows]
        moments = [split_moment(cells[date_column]) for _, cells in rows]
        latest = stated.last if stated else stated_month(table.title_text) or stated_month(self.file)
        try:
            days = calendar({spelling: None for spelling, _ in moments}, latest)
        except Refusal as refusal:
            raise BadInput(Problem(refusal.cause, Text.verbatim(table.names[date_column]))) from None
        for (row, cells), (spelling, at) in zip(rows, moments, strict=True):
            if (day := days.get(spelling)) is None:
                self._undated(row, cells, has_date=bool(re.search(r"\d", str(spelling))))
            elif self.reading.sheet is None and len(cells) > width and any(map(str.strip, cells[width:])):
                self.problems.append(Problem(message("cell.too_many"), place(None, row)))
            elif table.layout.typed_by_hand:
                yield row, cells, day, None
            else:
                yield row, cells, day, at if time_column is None else self.clock(cells[time_column]) or at

    def _undated(self, row: int, cells: Cells, has_date: bool) -> None:
        words = [squeezed(cell) for cell in cells]
        money = [self.first[role] for role in proof.MONEY_ROLES if role in self.first]
        if not any(re.search("[1-9]", words[column]) for column in money if column != self.first["date"]):
            self.reading.skipped[message("skip.note")].append(row)
        elif any(map(_TOTAL.search, words)) or not (has_date or self.description(cells)):
            self.reading.skipped[message("skip.total")].append(row)
            if not any(map(_SUBTOTAL.search, words)):
                self.totals.append((row, cells))
        elif has_date or self.kind is not Kind.CARD:
            column = self.table.names[self.first["date"]]
            self.problems.append(Problem(message("cell.date"), place(self.reading.sheet, row, column)))
        else:  # a bill's yearly fee or discount
            self.reading.skipped[message("skip.undated")].append(row)
            self.reading.warnings.append(message("warn.undated", row=row))

    def _each(self, read: Callable[..., Any], dated: list[tuple[int, Cells, date, time | None]]) -> Iterator[Any]:
        for row, cells, day, at in dated:
            try:
                yield read(row, cells, day, at)
            except Foreign:
                self.reading.skipped[message("skip.foreign")].append(row)
            except _Unreadable as error:
                column = self.table.names[error.column]
                self.problems.append(Problem(error.cause, place(self.reading.sheet, row, column)))

    def _won(self, cells: Cells, role: str) -> int | None:
        if (column := self.first.get(role)) is None:
            return None
        try:
            return won(cells[column])
        except Foreign:
            raise
        except Refusal as refusal:
            raise _Unreadable(column, refusal.cause) from None

    def _amount(self, cells: Cells) -> int:
        """Money in is positive, as far as the file's columns say."""
        if not self.in_won(cells):
            raise Foreign(message("skip.foreign"))
        if "money_in" in self.first and "money_out" in self.first:
            money_in, money_out = self._won(cells, "money_in"), self._won(cells, "money_out")
            if money_in is None and money_out is None:
                raise _Unreadable(self.first["money_out"], message("cell.no_amount"))
            return (money_in or 0) - (money_out or 0)
        if (amount := self._won(cells, "amount")) is None:
            raise _Unreadable(self.first.get("amount", self.first["date"]), message("cell.no_amount"))
        return amount

    def _bank_row(self, row: int, cells: Cells, day: date, at: time | None) -> Entry:
        amount = self._amount(cells)
        if self.unsigned and self.direction(cells) < 0:
            amount = -amount
        description, category = self.description(cells), self.category(cells)
        purpose = self.purpose(Kind.BANK, None, amount > 0, category, description)
        account = self.account(cells) or self.own_name
        return Entry(day, at, amount, purpose, description, category, account, row, "", self._won(cells, "balance"))

    def _ledger_row(self, row: int, cells: Cells, day: date, at: time | None) -> Entry:
        if (stated := self.verdict(cells)) is None and "money_out" not in self.first:
            raise _Unreadable(self.first.get("direction", self.first["date"]), message("cell.type"))
        amount = self._amount(cells)
        if self.unsigned and self.direction(cells) < 0:
            amount = -amount
        description, category = self.description(cells), self.category(cells)
        verdict: Verdict = stated or ("income" if amount > 0 else "spending")
        purpose = self.purpose(Kind.LEDGER, verdict, amount > 0, category, description)
        account = self.account(cells) or self.own_name
        return Entry(day, at, amount, purpose, description, category, account, row, verdict=verdict)

    def _charge(self, row: int, cells: Cells, day: date, at: time | None) -> cards.Charge:
        description, category, first = self.description(cells), self.category(cells), self.first
        share = self._won(cells, "principal")
        if share is None and not self._won(cells, "amount") and "foreign_amount" in first:
            if re.search("[1-9]", plain(cells[first["foreign_amount"]])):
                raise Foreign(message("skip.foreign"))
        elif share is None and not self.in_won(cells) and "foreign_amount" not in first:
            raise Foreign(message("skip.foreign"))
        if share is not None:
            amount = share + (self._won(cells, "fee") or 0)
        elif (charged := self._won(cells, "amount")) is None:
            raise _Unreadable(first.get("amount", first["date"]), message("cell.no_amount"))
        else:
            discount = min(abs(self._won(cells, "discount") or 0), abs(charged))
            amount = charged - discount if charged > 0 else charged + discount
        purpose = self.purpose(Kind.CARD, "spending", False, category, description)
        reference = plain(cells[first["reference"]]).strip("-").lstrip("0") if "reference" in first else ""
        entry = Entry(day, at, -amount, purpose, description, category, self.card(cells), row, reference)
        if share is not None and "instalment_number" in first:
            roles = [first[role] for role in ("instalment_months", "instalment_number") if role in first]
            cards.mark_instalment(entry, " ".join(plain(cells[column]) for column in roles))
        return cards.Charge(entry, self.status(cells), abs(self._won(cells, "cancelled_amount") or 0))

    def _name_people(self) -> None:
        names = {self.table.title("성명|예금주명?|고객명|회원명|이름") or ""}
        if (column := self.first.get("holder")) is not None:
            names |= {plain(name) for name in {cells[column] for _, cells in self.table.rows if column < len(cells)}}
        self.reading.holders = {name.removesuffix("님").strip() for name in names} - {"", "본인", "가족"}
        self.reading.account_number = re.sub(r"[^\d*]", "", self.table.title("계좌번호") or "") or None

    def _is_unsigned(self, rows: list[Cells]) -> bool:
        """Whether money out is written as a positive number in the one column of amounts."""
        if self.table.layout.signed or "money_out" in self.first or (column := self.first.get("amount")) is None:
            return False
        if self.kind is Kind.BANK:
            return not any(_negative(cells[column]) for cells in rows)
        spent = [_negative(cells[column]) for cells in rows if self.verdict(cells) == "spending"]
        return sum(spent) * 2 <= len(spent)  # the rest are refunds

    def _require_directions(self, rows: list[Cells]) -> None:
        untold = self.unsigned and not any(map(self.direction, rows))
        if untold and ("balance" not in self.first or proof.breaks(proof.in_order(self.reading.entries))):
            column = self.table.names[self.first["amount"]]
            raise BadInput(Problem(message("cell.no_direction"), Text.verbatim(column)))


def _account_name(table: Table, file: str, kind: Kind) -> str:
    if kind is Kind.CARD:
        named = re.findall(r"\w+ ?(?:카드|card)", f"{table.title_text} {file}", re.IGNORECASE)
        issuer = next((issuer for name in named if (issuer := kind_by_name("card_issuers", name))), None)
        return issuer or table.layout.title or message("name.card").ko
    bank = re.search(r"[A-Za-z가-힣]+(?:은행|뱅크|금고|신협)", table.title_text)
    product = table.title("예금종류|상품명|계좌명|계좌별명|예금명")
    return product or (bank[0] if bank else None) or table.layout.title or message("name.account").ko


def _direction(texts: list[str]) -> int:
    for text in map(squeezed, texts):
        if _OUT.search(text) or _IN.search(text):
            return -1 if _OUT.search(text) else 1
    return 0


def _verdict(texts: list[str]) -> Verdict | None:
    return next((_VERDICTS[word] for text in texts if (word := squeezed(text)[:2]) in _VERDICTS), None)


def _negative(cell: Any) -> bool:
    try:
        return (won(cell) or 0) < 0
    except Refusal:
        return False
