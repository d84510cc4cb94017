"""The one reader of tables of transactions: a bank's, a card's or a 가계부's."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import cache, lru_cache
from itertools import islice, repeat
from operator import itemgetter
from typing import TypeVar

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Text
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.household.ledger import Purpose
from gotgan.importers import limits
from gotgan.importers.cells import Foreign, calendar, clock, plain, split_moment, squeezed
from gotgan.importers.containers import Cells
from gotgan.importers.currencies import ForeignSum
from gotgan.importers.readers import cancellations, cards, proof
from gotgan.importers.readers.cancellations import Charge, Mark, Said
from gotgan.importers.readers.columns import Columns, Labels, Unreadable
from gotgan.importers.readers.tables import Table, stated_month, stated_period
from gotgan.importers.reading import CATEGORY_SEPARATOR, Entry, Kind, Period, Reading, Verdict
from gotgan.importers.rules import Sorter, is_a_loan, kind_by_name
from gotgan.importers.wording import message, place

T = TypeVar("T")

_TOTAL = regex(r"합계|소계|총계|총액|누계|^[월일]?계$|^총\d+건|total|^sum$")
_SUBTOTAL = regex("소계|subtotal|일계")
# Beside a date, the word has to be all that the cell says: 종합계산기 is a shop.
_DATED_TOTAL = regex(
    r"\W*(?:총|월별?|일별?|일자별|당월|기간|전체|이용|거래|승인|매출|입금|출금|금액|카드별?|일시불|할부|국내|해외|본인|가족|정상|취소"
    r"|\d+[년월일건])*(?:합계|소계|총계|누계|월계|일계|총액|(?:sub)?total)(?:금액)?\W*(?:총?\d+건\W*)?|총\d+건"
)
_COUNT = regex(r"[-\d,. ]*[건원]?")
_A_FEE = regex("연회비|수수료|이용료|할인|캐시백|알림|sms", re.IGNORECASE)
_PAY = regex("급여|월급|상여")
_NONZERO = regex("[1-9]")
_NOT_IN_WON = regex(
    r"(?:단위|통화(?:코드|구분)?) ?:? ?((?:천|만|백만) ?원|달러|USD|JPY|EUR|CNY)|(외화)\w*(?:예금|통장)"
)
_NO_DAY = date.min
_ROWS_THAT_SHOW_THE_SIGN = 1_000
_FEWEST_TO_SHOW_A_SIGN = 3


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
        self.table, self.file, self.columns = table, file, Columns(table.columns, table.names)
        self.kind = Kind(table.layout.kind)
        self.reading = Reading(table.layout.name, self.kind, sheet)
        self.own_name = _account_name(table, file, self.kind)
        self.purpose, self.card_name = cache(sorter.purpose), cache(cards.card_name)
        self.mark_in, self.borrowing = cache(cancellations.mark_in), cache(cards.borrowing)
        self.sorter, self.is_total = sorter, cache(_is_total)
        self.problems: list[Problem] = []
        self.totals: list[tuple[int, Cells]] = []
        self.out_is_negative = self.turned = False
        self.total_label_at = 0
        self.is_bank = self.kind is Kind.BANK
        self.of_a_loan = self.is_bank and is_a_loan(self.own_name)

    def read(self) -> Reading:
        table, reading = self.table, self.reading
        stated = stated_period(table.title_text) or stated_period(self.file)
        if "currency" not in self.columns.first and (unit := _NOT_IN_WON.search(table.title_text)):
            raise BadInput(message("file.not_in_won", unit=unit[1] or unit[2]))
        rows = self._dated_rows(stated)
        self.out_is_negative = self._writes_out_as_negative(rows)
        marked = {row.number: (row, mark) for row in rows if (mark := row.labels.mark or self.mark_in(row.description))}
        if self.kind is Kind.CARD:
            reading.entries = cancellations.settled(list(self._each(self._charge, rows)), table.layout.void, reading)
        else:
            reading.entries = list(self._each(self._movement, rows))
            if self.is_bank and not self.of_a_loan and proof.runs_backwards(reading.entries):
                self._turn_round(rows)
            if marked:
                self._settle_cancelled({number: mark for number, (_, mark) in marked.items()})
        if self.is_bank and not (self.out_is_negative or self.columns.two_sided or self.of_a_loan):
            self._require_directions(rows)
        if self.problems:
            more = len(self.problems) - limits.MAX_PROBLEMS
            rest = [Problem(message("cell.more", count=more))] if more > 0 else []
            raise BadInput([*self.problems[: limits.MAX_PROBLEMS], *rest])
        reading.rows_read = len(reading.entries)
        self._note_holders(rows)
        proof.set_period(reading, stated)
        cancelled = [row.cells for row, _ in marked.values()]
        proof.check_totals(reading, self.totals, [row.cells for row in rows], cancelled, self.columns.first)
        if rows and not any(row.description or (self.kind is Kind.LEDGER and row.labels.category) for row in rows):
            reading.warnings.append(message("warn.no_party", names=", ".join(filter(None, table.names))[:200]))
        proof.check_balances(reading)
        return reading

    def _refuse(self, cause: Text, row: int, role: str) -> None:
        column = self.table.names[self.columns.first[role]] if role in self.columns.first else None
        self.problems.append(Problem(cause, place(self.reading.sheet, row, column)))

    def _dated_rows(self, stated: Period | None) -> list[_Row]:
        """A column at a time, since a table may have half a million rows."""
        table, width = self.table, len(self.table.names)
        date_column, time_column = self.columns.first["date"], self.columns.first.get("time")
        listed = [cells if len(cells) >= width else [*cells, *[""] * width] for _, cells in table.rows]
        split = split_moment if time_column is None else lru_cache(None, typed=True)(split_moment)  # bare days repeat
        moments = list(map(split, map(itemgetter(date_column), listed)))
        spellings, times = [it for it, _ in moments], [at for _, at in moments]
        latest = stated.last if stated else stated_month(table.title_text) or stated_month(self.file)
        try:
            days = calendar(dict.fromkeys(spellings), latest)
        except Refusal as refusal:
            raise BadInput(Problem(refusal.cause, Text.verbatim(table.names[date_column]))) from None
        if table.layout.typed_by_hand:
            times = [None] * len(times)
        elif time_column is not None:
            times = [clock(cells[time_column]) or at for cells, at in zip(listed, times, strict=True)]
        descriptions, labels = self.columns.words(listed)
        doubtful = {it for it in set(descriptions) if not it or _is_total(it)}
        numbers, dated = map(itemgetter(0), table.rows), list(map(days.get, spellings, repeat(_NO_DAY)))
        if self.kind is Kind.CARD and _NO_DAY in dated:
            self._date_from_above(dated, listed)
        return [
            row
            for row in map(_Row, numbers, listed, descriptions, labels, dated, times)
            if (row.day is not _NO_DAY and row.description not in doubtful and len(row.cells) == width)
            or self._is_a_transaction(row)
        ]

    def _date_from_above(self, days: list[date], rows: list[Cells]) -> None:
        """A bill's fee or discount has no date, and a list may write one only on the day's first row."""
        columns, latest = self.columns, max(days)
        last = max((at for at, day in enumerate(days) if day is not _NO_DAY), default=0)
        for at in [at for at, day in enumerate(days) if day is _NO_DAY]:
            cells, words = rows[at], columns.description(rows[at])
            paid = any(_NONZERO.search(columns.text(cells, role)) for role in proof.MONEY_ROLES)
            is_total = _COUNT.fullmatch(words) or any(_TOTAL.search(squeezed(cell)) for cell in cells)
            if paid and not is_total and columns.text(cells, "date") in ("", "-"):
                above = days[at - 1] if 0 < at < last else _NO_DAY
                days[at] = latest if above is _NO_DAY and _A_FEE.search(words) else above

    def _is_a_transaction(self, row: _Row) -> bool:
        """Any other row is noted as what it is."""
        cells, width = row.cells, len(self.table.names)
        if row.day is _NO_DAY:
            spelling, _ = split_moment(cells[self.columns.first["date"]])
            self._undated(row.number, cells, has_date=bool(re.search(r"\d", str(spelling))))
        elif self.reading.sheet is None and any(map(str.strip, cells[width:])):
            self.problems.append(Problem(message("cell.too_many"), place(None, row.number)))
        elif any(type(it) is str and self.is_total(it) for it in ([row.description] if row.description else cells)):
            self._total(row.number, cells)
        else:
            return True
        return False

    def _undated(self, row: int, cells: Cells, has_date: bool) -> None:
        texts = [squeezed(cell) for cell in cells]
        labelled = any(map(_TOTAL.search, texts))
        if not any(_NONZERO.search(self.columns.text(cells, role)) for role in proof.MONEY_ROLES):
            self.reading.skipped[message("skip.note")].append(row)
            self.total_label_at = row if labelled else 0
        elif (
            labelled
            or (self.total_label_at == row - 1 and all(map(_COUNT.fullmatch, texts)))  # its numbers, a line lower
            or (not has_date and _COUNT.fullmatch(self.columns.description(cells)))
        ):
            self._total(row, cells)
        elif has_date or self.kind is not Kind.CARD:
            self._refuse(message("cell.date"), row, "date")
        else:  # beneath the table, such as what is due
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
                if self.is_bank:
                    self.reading.skipped[message("skip.foreign")].append(row.number)
                else:
                    self._refuse(message("cell.foreign"), row.number, "amount")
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
            if layout.name != layout.kind or len(paid) < _FEWEST_TO_SHOW_A_SIGN:
                return False
        elif columns.two_sided:
            paid = list(islice(amounts(rows), _ROWS_THAT_SHOW_THE_SIGN))
        elif not (paid := list(amounts(row for row in sample if row.labels.direction < 0))):
            return any(amount < 0 for amount in amounts(rows))
        return 2 * sum(amount < 0 for amount in paid) > len(paid)

    def _turn_round(self, rows: list[_Row]) -> None:
        """Either the amounts' signs are the wrong way round, or the balance is what an overdraft owes."""
        entries = self.reading.entries
        told = self.columns.two_sided or any(row.labels.direction for row in rows)
        pay = sum(it.amount for it in entries if _PAY.search(f"{it.category}{it.description}"))
        if not (told or self.out_is_negative) and (pay or len(entries) < _FEWEST_TO_SHOW_A_SIGN):
            return  # no amount has a sign, so the first row could go either way
        owed = pay > 0 or kind_by_name("loans", self.own_name) == "overdraft" or (told and not pay)
        if owed:
            for entry in entries:
                entry.balance = entry.balance and -entry.balance
            self.reading.warnings.append(message("warn.balance_is_owed"))
        else:
            self.turned = True
            read = {entry.row for entry in entries}
            self.reading.entries = [self._movement(row) for row in rows if row.number in read]
            self.reading.checks.append(message("check.turned"))

    def _settle_cancelled(self, marks: dict[int, Mark]) -> None:
        """What a row that came back undoes is found later, among all files."""
        reading = self.reading
        marked = {entry: marks[entry.row] for entry in reading.entries if entry.row in marks}
        for entry, mark in marked.items():
            if mark.said is not Said.TEXT and not cancellations.mark_in(entry.category):
                entry.category = CATEGORY_SEPARATOR.join(filter(None, (entry.category, "취소")))
        if all(entry.balance is not None for entry in marked):
            reading.entries = proof.by_the_balance(reading.entries, marked, reading)
        else:  # 입금취소 takes money out, and a 가계부's 이체 is no purchase
            spent = {it: mark for it, mark in marked.items() if "입금" not in mark.words and it.verdict != "transfer"}
            charges = [Charge(entry, spent.get(entry)) for entry in reading.entries]
            reading.entries = cancellations.settled(charges, self.table.layout.void, reading)

    def _require_directions(self, rows: list[_Row]) -> None:
        """With no sign and no word for it, only the running balance can show that a row is money in."""
        untold = {row.number for row in rows if not row.labels.direction}
        doubtful = [entry.row for entry in self.reading.entries if entry.row in untold and entry.amount]
        if doubtful and ("balance" not in self.columns.first or proof.breaks(proof.in_order(self.reading.entries))):
            self._refuse(message("cell.no_direction"), doubtful[0], "amount")

    def _movement(self, row: _Row) -> Entry:
        """A bank's row or a 가계부's."""
        cells, description = row.cells, row.description
        category, account, _, _, direction, stated, currency = row.labels
        abroad = None
        try:
            if currency:
                raise Foreign(message("skip.foreign"))
            if self.columns.two_sided:
                money_in, money_out = self.columns.in_and_out(cells)
                amount = money_in + money_out if self.out_is_negative else money_in - money_out
            else:
                amount = self.columns.amount(cells) * (-1 if direction < 0 and not self.out_is_negative else 1)
        except Foreign:
            abroad, amount = self._moved_abroad(row)
        if self.turned:
            amount = -amount
        verdict: Verdict | None = None
        balance = None
        if self.is_bank:
            balance = self.columns.won(cells, "balance")
        elif stated or self.columns.two_sided:
            verdict = stated or ("income" if amount > 0 else "spending")
        else:
            raise Unreadable("direction", message("cell.type"))
        purpose = self.purpose(self.kind, verdict, amount > 0, category, description)
        if self.of_a_loan:  # its payments count where they leave the account that pays them
            purpose = Purpose.TRANSFER
        elif verdict == "transfer" and self.table.layout.typed_by_hand:
            purpose = self.sorter.into_account(amount > 0, category, description)
        elif verdict and amount < 0 and "카드" in account:
            purpose = self.borrowing(description, "", False) or purpose
        account = account or self.own_name
        entry = Entry(
            row.day, row.at, amount, purpose, description, category, account, row.number, "", balance, verdict
        )
        if abroad:
            abroad.stand_in(entry)
        return entry

    def _moved_abroad(self, row: _Row) -> tuple[ForeignSum, int]:
        """A foreign account's rows are skipped: the won that bought its currency counts instead."""
        columns = self.columns
        if self.is_bank and row.labels.currency:
            raise Foreign(message("skip.foreign"))
        role, out = "amount", row.labels.direction < 0
        if columns.two_sided:
            out = bool(_NONZERO.search(columns.text(row.cells, "money_out")))
            role = "money_out" if out else "money_in"
        abroad = columns.foreign(row.cells, role, row.labels.currency)
        return abroad, abroad.estimate * (-1 if out and not self.out_is_negative else 1)

    def _charge(self, row: _Row) -> Charge:
        cells, labels, columns = row.cells, row.labels, self.columns
        share = columns.won(cells, "principal")  # a bill's part of a purchase
        cancelled = abs(columns.won(cells, "cancelled_amount") or 0)
        abroad, priced = None, True
        if share is not None:
            amount = share + (columns.won(cells, "fee") or 0)
        elif cancelled and not columns.won(cells, "amount"):
            amount = 0
        else:
            amount, abroad, priced = self._price(row)
        purpose = self.borrowing(row.description, labels.status, share is not None) or self.purpose(
            self.kind, "spending", False, labels.category, row.description
        )
        card, reference = self.card_name(labels.account, self.own_name), columns.text(cells, "reference").lstrip("-0")
        entry = Entry(row.day, row.at, -amount, purpose, row.description, labels.category, card, row.number, reference)
        if abroad and not priced:
            abroad.stand_in(entry)
        elif abroad:
            entry.foreign = str(abroad)
        if share is not None and (counter := columns.text(cells, "instalment_number")):
            cards.mark_instalment(entry, f"{columns.text(cells, 'instalment_months')} {counter}")
        mark = labels.mark or self.mark_in(row.description)
        if not mark and _NONZERO.search(columns.text(cells, "cancelled_on")):
            mark = Mark(Said.FLAG, "취소")
        return Charge(entry, mark, cancelled)

    def _price(self, row: _Row) -> tuple[int, ForeignSum | None, bool]:
        """In won, in any other currency, and whether the file gives the first or it is an estimate."""
        columns, cells, currency = self.columns, row.cells, row.labels.currency
        sign, abroad = -1 if self.out_is_negative else 1, None
        # Beside a column of foreign amounts, the main one is in won whatever the currency.
        beside = "foreign_amount" in columns.first
        if beside and _NONZERO.search(columns.text(cells, "foreign_amount")):
            if not proof.lenient(columns.text(cells, "amount")):
                abroad = columns.foreign(cells, "foreign_amount", currency)
                return sign * abroad.estimate, abroad, False
            with suppress(Unreadable):  # it would only tell a rate
                abroad = columns.foreign(cells, "foreign_amount", currency)
        try:
            if currency and not beside:
                raise Foreign(message("skip.foreign"))
            price = sign * columns.amount(cells)
        except Foreign:
            abroad = columns.foreign(cells, "amount", currency)
            return sign * abroad.estimate, abroad, False
        discount = min(abs(columns.won(cells, "discount") or 0), abs(price))
        return price - discount if price > 0 else price + discount, abroad, True

    def _note_holders(self, rows: list[_Row]) -> None:
        names = {self.table.holder}
        if (column := self.columns.first.get("holder")) is not None:
            names.update(map(plain, {row.cells[column] for row in rows}))
        self.reading.holders = {name.removesuffix("님").strip() for name in names} - {"", "본인", "가족"}
        self.reading.account_number = self.table.account_number


def _is_total(text: str) -> bool:
    return ("계" in text or "총" in text or "otal" in text.lower()) and bool(_DATED_TOTAL.fullmatch(squeezed(text)))


def _account_name(table: Table, file: str, kind: Kind) -> str:
    if kind is Kind.CARD:
        named = re.findall(r"[\w/·]{1,20} ?(?:카드|card)", f"{table.title_text} {file}", re.IGNORECASE)
        issuer = next((issuer for name in named if (issuer := kind_by_name("card_issuers", name))), None)
        name = issuer or table.layout.title or message("name.card").ko
        return message("name.debit", card=name).ko if cards.is_debit_card(" ".join(named)) else name
    bank = re.search(r"[A-Za-z가-힣]{1,20}(?:은행|뱅크|금고|신협)", table.title_text)
    product = table.title("예금종류|상품명|계좌명|계좌별명|예금명")
    return product or (bank[0] if bank else None) or table.layout.title or message("name.account").ko
