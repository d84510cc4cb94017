"""A broker's balances or trade history, as accounts with their holdings. Trades are neither income nor spending."""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Unit, display
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.importers.cells import Foreign, calendar, number, plain, rounded, split_moment, squeezed
from gotgan.importers.readers.brokerage_tables import Record, SecuritiesTable
from gotgan.importers.readers.proof import lenient
from gotgan.importers.readers.tables import stated_day, stated_period
from gotgan.importers.reading import Fields, Kind, Reading
from gotgan.importers.report import row_list
from gotgan.importers.rules import data, kind_by_name
from gotgan.importers.wording import message, place

BALANCES = "brokerage-balance"

_KOREAN_CODE = regex(r"(?:A|KR7)?(\d[0-9A-Z]{5})(?:\d{3})?")
_FOREIGN_TICKER = regex(r"[A-Z]{1,5}(?:[.-][A-Z]{1,2})?")
_CODE_IN_NAME = regex(r"\s*[(\[/]\s*(A?\d[0-9A-Z]{5})\s*[)\]]?$")
_CASH = regex(r"(?:원화|d\+2|추정)*(?:예수금|현금)(?:총액|잔고|잔액)?")
_CASH_LEG = regex("(?:매수출금|매도입금)(?: |$)|배당금|분배금|이용료|이자|환전|외화매[수도]|세금|제세|수수료")
_IN, _OUT = regex("입고|매수|buy"), regex("출고|매도|sell")


def ticker_of(code: object) -> str | None:
    """A spreadsheet drops the zeros of 005930, and brokers write it as A005930 or inside an ISIN."""
    text = plain(code).strip("'=\"*").upper()
    if found := _KOREAN_CODE.fullmatch(text.zfill(6) if text.isdecimal() else text):
        return found[1]
    return text if _FOREIGN_TICKER.fullmatch(text) else None


def position(name: str, code: object, quantity: Decimal | None, value: Decimal | None, cost: Decimal | None) -> Fields:
    held = {"name": name[:200], "ticker": ticker_of(code), "quantity": None if quantity is None else float(quantity)}
    held |= {key: rounded(amount) for key, amount in (("value", value), ("cost", cost)) if amount is not None}
    return {key: it for key, it in held.items() if it is not None}


def read_securities(table: SecuritiesTable, sheet: str | None, file: str) -> Reading:
    reader = _Reader(table, sheet, file)
    accounts: defaultdict[str, list[tuple[int, Record]]] = defaultdict(list)
    account = table.account_number or ""
    for row, record in table.records:
        account = re.sub(r"\D", "", plain(record.get("account", ""))) or account
        accounts[account].append((row, record))
    for account, records in accounts.items():
        (reader.trades if table.of_trades else reader.balances)(reader.account_name(account), records)
    if reader.problems:
        raise BadInput(reader.problems)
    reader.check_total()
    return reader.reading


def _security(record: Record) -> tuple[str, str]:
    name, code = plain(record.get("name", "")).lstrip("*"), plain(record.get("code", ""))
    if found := _CODE_IN_NAME.search(name):
        name, code = name[: found.start()], code or found[1]
    return name or code, code


def _is_foreign(record: Record) -> bool:
    if currency := squeezed(record.get("currency", "")):
        return currency not in ("krw", "원", "원화")
    return bool(_FOREIGN_TICKER.fullmatch(ticker_of(_security(record)[1]) or ""))


class _Reader:
    def __init__(self, table: SecuritiesTable, sheet: str | None, file: str) -> None:
        self.table, self.words = table, f"{table.title_text} {file} {sheet or ''}"
        self.reading = Reading("brokerage-trades" if table.of_trades else BALANCES, Kind.FACTS, sheet)
        period = stated_period(table.title_text) or stated_period(file)
        self.reading.as_of = period.last if period else stated_day(table.title_text) or stated_day(file)
        self.reading.holders = {table.holder} - {""}
        self.problems: list[Problem] = []
        self.totals: list[tuple[int, int]] = []
        self.valued = 0

    def account_name(self, number: str) -> str:
        brokers, words = data("brokerage")["brokers"].items(), squeezed(self.words)
        named = (name for name, it in brokers if any(word in words for word in it["words"]))
        told = (name for name, it in brokers if any(set(marks) <= self.table.names for marks in it.get("header", ())))
        broker = next(named, None) or next(told, None) or message("name.brokerage").ko
        product = re.search("연금저축|개인연금|퇴직연금|(?<![a-z])(?:irp|isa)(?![a-z])", self.words.lower())
        return " ".join(filter(None, (broker, product and product[0].upper(), number and f"(…{number[-3:]})")))

    def _number(self, row: int, record: Record, role: str) -> Decimal | None:
        cell = record.get(role, "")
        if role in ("quantity", "bought", "sold", "held_after") and type(cell) is str:
            cell = cell.strip().rstrip("주좌")
            # Foreign shares come in fractions, so their 1.125 is not a thousand and more.
            cell = float(cell) if re.fullmatch(r"\d+\.\d+", cell) and _is_foreign(record) else cell
        try:
            return number(cell)
        except Foreign:
            return None
        except Refusal as refusal:
            self.problems.append(Problem(refusal.cause, place(self.reading.sheet, row)))
            return None

    def _add(self, name: str, row: int, balance: int | None, holdings: list[Fields]) -> None:
        kind = kind_by_name("accounts", name)
        kind = kind if kind in ("irp", "dc", "pension_savings", "isa") else "brokerage"
        self.reading.add("accounts", row, name=name, kind=kind, balance=balance, holdings=holdings)

    def balances(self, account: str, records: list[tuple[int, Record]]) -> None:
        reading, holdings, unvalued, owed = self.reading, [], [], Decimal(0)
        stated_cash = self.table.title(r"[dD]\+2 ?(?:추정)?예수금") or self.table.title("예수금(?:총액|잔고)?")
        cash = lenient(stated_cash) if stated_cash and not reading.facts else None
        for row, record in records:
            name, code = _security(record)
            if record["total"] or not name or not any(plain(record.get(it, "")) for it in ("quantity", "value")):
                reading.skipped[message("skip.total" if record["total"] else "skip.note")].append(row)
                self.totals.append((row, lenient(record.get("value", ""))))
                continue
            reading.rows_read += 1
            quantity, (value, cost) = self._number(row, record, "quantity"), self._in_won(row, record)
            owed += self._number(row, record, "loan") or 0
            if value is None:
                unvalued.append(row)
            if _CASH.fullmatch(squeezed(name)):
                cash = rounded(value or Decimal(0))
            elif quantity != 0:
                holdings.append(position(name, code, quantity, value, cost))
        valued = sum(held.get("value", 0) for held in holdings)
        self.valued += valued
        if unvalued:
            reading.warnings.append(message("brokerage.foreign", rows=row_list(unvalued)))
        if cash is None and message("brokerage.no_cash") not in reading.checks:
            reading.checks.append(message("brokerage.no_cash"))
        if holdings or cash:
            self._add(account, records[0][0], valued + max(cash or 0, 0) if valued or not unvalued else None, holdings)
        if valued and unvalued:  # or the rest would pass for the whole
            self._add(message("name.foreign", account=account).ko, unvalued[0], None, [])
        if debt := rounded(owed) - min(cash or 0, 0):
            reading.add("loans", records[0][0], name=account, kind="other", balance=debt)

    def _in_won(self, row: int, record: Record) -> tuple[Decimal | None, Decimal | None]:
        """Its value and its cost. A foreign share's are in its own currency unless the file says otherwise."""
        value, cost = self._number(row, record, "value"), self._number(row, record, "cost")
        if "value" not in record and (price := self._number(row, record, "price")):
            value = abs(price) * (self._number(row, record, "quantity") or 0)  # 키움 signs a price by the day's move
        if self.table.says_won or not _is_foreign(record):
            return value, cost
        currency = squeezed(record.get("currency", ""))
        rate = self._number(row, record, "exchange_rate")
        per_unit = rate and rate / 100 if currency == "jpy" and (rate or 0) > 100 else rate  # yen are quoted by 100
        return (value * per_unit if value is not None and per_unit else None), None

    def check_total(self) -> None:
        stated = [amount for _, amount in self.totals if amount]
        whole = {self.valued, sum(it.get("balance", 0) for it in self.reading.facts.get("accounts", ()))}
        if stated and all(
            abs(one - other) > self.reading.rows_read for one in (*stated, sum(stated)) for other in whole
        ):
            amounts = {"stated": display(stated[-1], Unit.WON_EXACT), "read": display(self.valued, Unit.WON_EXACT)}
            self.reading.warnings.append(message("warn.total", row=self.totals[-1][0], **amounts))
            if max(stated) > max(whole):
                self.reading.add_unread("accounts", self.totals[-1][0])

    def trades(self, account: str, records: list[tuple[int, Record]]) -> None:
        reading = self.reading
        moves: defaultdict[str, list[tuple[date, Decimal, Decimal | None]]] = defaultdict(list)
        codes = {name: ticker for _, it in records for name, code in [_security(it)] if (ticker := ticker_of(code))}
        names: dict[str, str] = {}  # the latest, since companies change theirs
        unknown: dict[int, str] = {}  # by row, the share of a trade that is neither a purchase nor a sale
        dated = self._dated(records)
        for day, row, record in dated:
            name = _security(record)[0]
            change = self._change(row, record) if name else Decimal(0)
            if change is None:
                unknown[row] = name
            elif not change:
                reading.skipped[message("brokerage.no_trade")].append(row)
            else:
                reading.rows_read += 1
                names[key := codes.get(name, name)] = name
                moves[key].append((day, change, self._number(row, record, "held_after")))
        holdings, unsure = [], {codes.get(name, name): name for name in unknown.values()}
        for key, changes in moves.items():
            name = names[key]
            quantity = sum((change for _, change, _ in changes), Decimal(0))
            if any(after for _, _, after in changes):
                quantity = changes[-1][2] or Decimal(0)
            elif key in unsure:
                continue
            unsure.pop(key, None)
            if quantity < 0:
                reading.warnings.append(message("brokerage.oversold", name=name))
            if quantity:
                holdings.append(position(name, codes.get(name, ""), quantity if quantity > 0 else None, None, None))
        holdings += [position(name, codes.get(name, ""), None, None, None) for name in unsure.values()]
        if unknown:
            reading.warnings.append(message("brokerage.unknown_trade", rows=row_list(list(unknown))))
        if dated:
            reading.as_of = max(reading.as_of or date.min, dated[-1][0])
            reading.warnings += [message("brokerage.no_value"), message("brokerage.from_the_start")]
            self._add(account, records[0][0], None, holdings)

    def _dated(self, records: list[tuple[int, Record]]) -> list[tuple[date, int, Record]]:
        """Oldest first."""
        spellings = [split_moment(record["date"])[0] for _, record in records]
        try:
            days = calendar(set(spellings), self.reading.as_of)
        except Refusal as refusal:
            raise BadInput(refusal.cause) from None
        dated = []
        for spelling, (row, record) in zip(spellings, records, strict=True):
            if spelling in days and not record["total"]:
                dated.append((days[spelling], row, record))
            elif record["total"] or not _security(record)[0]:
                self.reading.skipped[message("skip.total" if record["total"] else "skip.note")].append(row)
            else:
                self.problems.append(Problem(message("cell.date"), place(self.reading.sheet, row)))
        return sorted(reversed(dated) if dated and dated[0][0] > dated[-1][0] else dated, key=lambda it: it[0])

    def _change(self, row: int, record: Record) -> Decimal | None:
        """In shares. 미래에셋 lists each trade twice, as shares and as cash."""
        if "bought" in record and "sold" in record:
            return (self._number(row, record, "bought") or 0) - (self._number(row, record, "sold") or Decimal(0))
        trade, quantity = record["trade"], abs(self._number(row, record, "quantity") or Decimal(0))
        if not plain(record["quantity"]) and re.search("매[수도]", trade) and not _CASH_LEG.search(trade):
            self.problems.append(Problem(message("brokerage.no_quantity"), place(self.reading.sheet, row)))
        if not quantity or _CASH_LEG.search(trade) or squeezed(record.get("cancelled", "")) in ("y", "취소"):
            return Decimal(0)
        into, out = _IN.search(trade), _OUT.search(trade)
        if bool(into) == bool(out):
            return None
        return quantity if bool(into) != ("취소" in trade) else -quantity
