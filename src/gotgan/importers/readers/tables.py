"""Finds the tables in a sheet by their column names, under any title rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain, zip_longest
from typing import Any, Literal

from gotgan.base.precomputed import regex
from gotgan.importers.cells import day_of, plain, squeezed
from gotgan.importers.containers import Cells, Sheet
from gotgan.importers.readers.cancellations import is_a_mark
from gotgan.importers.readers.cards import names_borrowing
from gotgan.importers.reading import Period
from gotgan.importers.rules import Layout, built_in, resembling_columns, usual_columns

# A bracketed note that changes the unit is kept, so that such a column is not taken for won.
_UNIT_NOTE = regex(r"[(\[](?:단위:)?(?:(\$|us\$|usd|달러|미화|외화|jpy|eur|cny)|(천원|만원|백만원))[)\]]")
_NOTE = regex(r"\([^)]*\)|\[[^\]]*\]|[._]")
_DAY = r"(?<!\d)(?:\d{4}\s*[-./년]\s*\d\d?\s*[-./월]\s*\d\d?|20\d{6})(?!\d)"
_PERIOD = regex(rf"({_DAY})[\s.일]*(?:[\d:]{{5,8}}\s*)?(?:[~∼〜_-]|부터)\s*({_DAY})")
_MONTH = regex(r"(?<!\d)(20\d\d)\s*[-./년]?\s*(1[0-2]|0?[1-9])(?:\d\d)?(?!\d)")
_COMPOUND = regex("[/·,&|]|및")
_OTHER_UNIT = regex(r"\$|[천만]원$")
_AN_AMOUNT = regex(r"-?(?:\d{1,3}(?:,\d{3})+|\d{3,7})원?")
_VALUE = regex(r"[-+₩]?\d[\d,.:/ -]{3,}원?")
_MAY_HOLD_MARKS = ("description", "category", "direction", "instalment_months")
_MAY_BE_A_MARK = regex("[취환반거실불현론대]|cancel|refund|cash", re.IGNORECASE).search
_LONGEST_MARK = 12
_LONGEST_NAME = 40
_WIDEST = 200  # columns searched for names
_TITLE_ROWS = 40  # kept for their facts
_HEADER_WITHIN_ROWS = 1_000


def column_name(cell: Any) -> str:
    name = _UNIT_NOTE.sub(
        lambda note: note[2] or (f"{note[1]}$" if note[1] in ("jpy", "eur", "cny") else "$"), squeezed(cell)
    )
    return _NOTE.sub("", name)


@dataclass
class Titles:
    """The rows above a header."""

    titles: list[list[str]]

    @property
    def holder(self) -> str:
        return (self.title("성명|예금주명?|고객명|회원명|가입자명|이름") or "").removesuffix("님").strip()

    @property
    def account_number(self) -> str | None:
        return re.sub(r"[^\d*]", "", self.title("계좌번호") or "") or None

    def title(self, labels: str) -> str | None:
        """The value that a title row gives after one of these labels, in the same cell or the next."""
        for cells in self.titles:
            for cell, following in zip_longest(cells, cells[1:], fillvalue=""):
                if match := re.fullmatch(rf"\W*(?:{labels})(?:\s*:\s*|\s+|$)(.*)", cell):
                    return match[1] or following or None
        return None

    @property
    def title_text(self) -> str:
        return " ".join(cell for cells in self.titles for cell in cells)


@dataclass
class Table(Titles):
    layout: Layout
    columns: dict[str, list[int]]  # for each role that it has, the likeliest column first
    names: list[str]
    rows: list[tuple[int, Cells]] = field(default_factory=list)


def stated_day(text: str) -> date | None:
    return max(filter(None, map(day_of, re.findall(_DAY, text))), default=None)


def stated_period(text: str) -> Period | None:
    if match := _PERIOD.search(text):
        first, last = day_of(match[1]), day_of(match[2])
        if first and last and first <= last:
            return Period(first, last)
    return None


def stated_month(text: str) -> date | None:
    return max((date(int(year), int(month), 1) for year, month in _MONTH.findall(text)), default=None)


def dated_amounts(sheet: Sheet) -> Iterator[tuple[date, list[int]]]:
    """Of each row that has a date of its own and an amount, which a cover sheet's rows do not."""
    for cells in sheet.rows[:_HEADER_WITHIN_ROWS]:
        texts = [plain(cell) for cell in cells[:_WIDEST]]
        days = (stated_day(text) for text in texts if re.match(_DAY, text) and not stated_period(text))
        amounts = [int(re.sub(r"\D", "", text)) for text in texts if _AN_AMOUNT.fullmatch(text)]
        if amounts and (day := next(filter(None, days), None)):
            yield day, amounts


class TableFinder:
    def __init__(self, own_layouts: Sequence[Layout]) -> None:
        self._usual = {role: list(map(column_name, names)) for role, names in usual_columns().items()}
        self._layouts = [*own_layouts, *built_in().layouts]
        described = [(role, names) for layout in self._layouts for role, names in layout.columns.items()]
        self._resembling = {name: re.compile(pattern) for name, pattern in resembling_columns().items()}
        self._dates = {*self._usual["date"], *(column_name(n) for role, ns in described if role == "date" for n in ns)}
        self._known = {name for names in self._usual.values() for name in names}
        self._known |= {column_name(name) for _, names in described for name in names}

    def tables(self, sheet: Sheet) -> list[Table]:
        found: list[Table] = []
        above: list[tuple[int, Cells]] = []  # the rows since the last dated one, which may be a table's titles
        date_column, header_ends = 0, 0
        for number, cells in enumerate(sheet.rows, 1):
            if number <= header_ends or not any(cells):
                continue
            first = cells[date_column] if found and date_column < len(cells) else ""
            if type(first) is not str or first[:1].isdigit():
                found[-1].rows.append((number, cells))
                above = []
            elif header := self._header(cells, sheet.rows[number : number + 1], above):
                table, height = header
                _begin(table, found, above)
                date_column, header_ends, above = table.columns["date"][0], number + height - 1, []
            elif not found and number > _HEADER_WITHIN_ROWS:
                break
            else:
                if found:
                    found[-1].rows.append((number, cells))
                if len(above) < _TITLE_ROWS:
                    above.append((number, cells))
        return [_with_status_from_rows(_with_kind_from_rows(table)) for table in found]

    def nearest_header(self, sheets: Sequence[Sheet]) -> tuple[int, list[str]] | None:
        """The row that looks most like a header, and the names known in it."""
        rows = (
            (number, [name for name in _names(cells) if name in self._known])
            for sheet in sheets
            for number, cells in enumerate(sheet.rows[:_TITLE_ROWS], 1)
        )
        return max((row for row in rows if len(row[1]) > 1), key=lambda row: len(row[1]), default=None)

    def _header(self, cells: Cells, below: Sequence[Cells], above: list[tuple[int, Cells]]) -> tuple[Table, int] | None:
        """The table that starts here, and how many rows its header takes."""
        names, height = _names(cells), 1
        if self._dates.isdisjoint(self._usual_names(names)) or any(map(_is_a_value, cells[:_WIDEST])):
            return None
        titles = [[text for cell in row[:_WIDEST] if (text := plain(cell)[:200])] for _, row in above]
        lower = _names(below[0]) if below else []
        if not self._known.isdisjoint(lower) and not any(re.search(r"\d\d", plain(cell)) for cell in below[0]):
            pairs = zip_longest(names, lower, fillvalue="")
            names, height = [under if under in self._known else over for over, under in pairs], 2
        for layout in self._layouts:
            marks = layout.header or [aliases[0] for aliases in layout.columns.values() if aliases]
            if set(map(column_name, marks)) <= set(names) and (columns := self._columns(names, layout)):
                return Table(titles, layout, columns, names), height
        columns = self._columns(names, None)
        if columns and (kind := _kind(columns, self._usual_names(names))):
            return Table(titles, Layout(name=kind, kind=kind), columns, names), height
        return None

    def _usual_names(self, names: list[str]) -> list[str]:
        """A compound or unknown name is read as the usual one that it holds or resembles, unless that is there too."""
        usual = list(names)
        for column, name in enumerate(names):
            if name and name not in self._known and not _OTHER_UNIT.search(name):
                parts = (part for part in _COMPOUND.split(name)[:1] if part in self._known)
                alike = (like for like, pattern in self._resembling.items() if pattern.search(name))
                if (found := next(chain(parts, alike), None)) and found not in usual:
                    usual[column] = found
        return usual

    def _columns(self, names: list[str], layout: Layout | None) -> dict[str, list[int]] | None:
        own = {str(role): list(map(column_name, names)) for role, names in layout.columns.items()} if layout else {}
        usual = self._usual_names(names)
        columns = {
            role: found
            for role, aliases in {**self._usual, **own}.items()
            if (found := [usual.index(alias) for alias in aliases if alias in usual])
        }
        has_money = {"amount", "principal"} & columns.keys() or {"money_in", "money_out"} <= columns.keys()
        return columns if "date" in columns and has_money else None


def _begin(table: Table, found: list[Table], above: list[tuple[int, Cells]]) -> None:
    """A further header starts another account's table, another kind of table, or only a new page."""
    if not found:
        found.append(table)
    elif table.account_number not in (None, found[-1].account_number):
        titles = {number for number, cells in above if any("계좌번호" in squeezed(cell) for cell in cells)}
        found[-1].rows = [row for row in found[-1].rows if row[0] not in titles]
        found.append(table)
    elif table.names != found[-1].names:
        found.append(replace(table, titles=found[-1].titles))


def _with_kind_from_rows(table: Table) -> Table:
    """In a table of no known layout, a column such as 구분 may say more than the names do."""
    if table.layout.name != table.layout.kind or "amount" not in table.columns or "money_in" in table.columns:
        return table
    columns = table.columns.get("direction", ())
    said = {cells[column] for column in columns for _, cells in table.rows if column < len(cells)}
    ways = set(map(squeezed, said))
    if ways & {"수입", "지출"} and "balance" not in table.columns:
        return replace(table, layout=Layout(name="ledger", kind="ledger"))
    if ways & {"수입", "입금"} and table.layout.kind == "card":
        return replace(table, layout=Layout(name="bank", kind="bank"))
    return table


def _with_status_from_rows(table: Table) -> Table:
    """A column under any name is a status if it says 취소 or 현금서비스."""
    read = {column for role, columns in table.columns.items() if role not in _MAY_HOLD_MARKS for column in columns}
    read |= set([*table.columns.get("merchant", ()), *table.columns.get("description", ())][:1])
    for column in range(len(table.names)) if table.layout.kind != "ledger" else ():
        if column not in read and not _is_a_party(table.names[column]):
            cells = {cells[column] for _, cells in table.rows if column < len(cells)}
            said = (squeezed(cell) for cell in cells if type(cell) is str and _MAY_BE_A_MARK(cell))
            if any(is_a_mark(text) or names_borrowing(text) for text in said if len(text) <= _LONGEST_MARK):
                table.columns.setdefault("status", []).append(column)
    return table


def _is_a_party(name: str) -> bool:
    return bool(re.search("가맹점|받는|보낸|수취|주소", name))


def _is_a_value(cell: Any) -> bool:
    """Which tells a title such as 결제일 2026-06-14 from a header."""
    return isinstance(cell, date) or (type(cell) is str and bool(_VALUE.fullmatch(cell.strip())))


def _names(cells: Cells) -> list[str]:
    return [
        column_name(cell) if type(cell) is str and 0 < len(cell.strip()) <= _LONGEST_NAME else ""
        for cell in cells[:_WIDEST]
    ]


def _kind(columns: dict[str, list[int]], names: list[str]) -> Literal["bank", "card", "ledger"] | None:
    if "money_in" in columns and "money_out" in columns:
        return "bank"
    # A card's bill has a balance too, of its instalments.
    a_wallet = "balance" in columns and not {"principal", "instalment_months", "instalment_number"} & columns.keys()
    if (
        ("merchant" in columns and not a_wallet)
        or "reference" in columns
        or {"이용금액", "승인금액", "사용금액"} & set(names)
    ):
        return "card"
    if "balance" not in columns and {"타입", "수입/지출"} & set(names):
        return "ledger"
    return "bank" if "balance" in columns or "direction" in columns else None
