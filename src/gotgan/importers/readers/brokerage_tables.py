"""Finds a broker's table of balances or trades. Its header may have two levels, or each record two lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.precomputed import regex
from gotgan.importers.cells import plain, squeezed
from gotgan.importers.containers import Cells, Sheet
from gotgan.importers.readers.tables import Titles, column_name
from gotgan.importers.rules import data
from gotgan.importers.wording import message, place

_HEADER_WITHIN_ROWS = 40
_WIDEST = 100
_IN_WON = regex(r"원화|\(원\)|krw")
_OF_SECURITIES = regex("종목|평가|티커|ticker|symbol")

Record = dict[str, Any]  # cells by role


@dataclass
class SecuritiesTable(Titles):
    names: set[str]
    says_won: bool  # its column of values does, so a foreign share's is in won too
    records: list[tuple[int, Record]]
    of_trades: bool


@cache
def _roles() -> dict[str, list[str]]:
    return {role: list(map(column_name, names)) for role, names in data("brokerage")["columns"].items()}


def _columns(header: list[str]) -> dict[str, list[int]]:
    """Of two columns with one name, the one in won comes first."""
    order = sorted(range(len(header)), key=lambda column: not _IN_WON.search(header[column]))
    names = [column_name(name) for name in header]
    found = {role: [at for it in aliases for at in order if names[at] == it] for role, aliases in _roles().items()}
    return {role: columns for role, columns in found.items() if columns}


def _texts(cells: Cells) -> list[str]:
    return [squeezed(cell) if type(cell) is str else "" for cell in cells[:_WIDEST]]


def _is_header(cells: Cells) -> bool:
    return all(type(cell) is str and not re.search(r"\d\d", cell) for cell in cells) and bool(_columns(_texts(cells)))


def _of_trades(columns: dict[str, list[int]]) -> bool | None:
    """None if it is no table of securities at all."""
    if not {"name", "code"} & columns.keys():
        return None
    if "date" in columns and ({"trade", "quantity"} <= columns.keys() or {"bought", "sold"} <= columns.keys()):
        return "value" not in columns
    if "quantity" not in columns:
        return None
    return "date" in columns and not {"value", "price", "cost"} & columns.keys()


def securities_table(sheet: Sheet) -> SecuritiesTable | None:
    top = sheet.rows[:_HEADER_WITHIN_ROWS]
    if not any(type(cell) is str and _OF_SECURITIES.search(squeezed(cell)) for row in top for cell in row[:_WIDEST]):
        return None
    for number, cells in enumerate(top, 1):
        if len(upper := _texts(cells)) < 2 or not _is_header(cells) or sum(map(bool, upper)) < 2:
            continue
        below = sheet.rows[number] if number < len(sheet.rows) else ()
        lower = _texts(below) if _is_header(below) else []
        width = max(len(upper), len(lower))
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        # Under a group's name stand its parts, with gaps above them. Two lines a record fill both rows.
        two_lines = 2 * sum(bool(over and under) for over, under in pairs) > sum(map(bool, lower)) > 0
        header = [*(over for over, _ in pairs), *lower] if two_lines else list(_joined(pairs))
        columns = _columns(header)
        if (of_trades := _of_trades(columns)) is None or not _OF_SECURITIES.search(" ".join(header)):
            continue
        body = [
            (row, [*cells[:width], *[""] * (width - len(cells))])
            for row, cells in enumerate(sheet.rows[number + bool(lower) :], number + bool(lower) + 1)
            if any(cells) and _texts(cells) not in (upper, lower)
        ]
        records = [(row, _record(cells, columns)) for row, cells in (_paired(body, sheet) if two_lines else body)]
        titles = [[text for cell in row if (text := plain(cell)[:200])] for row in sheet.rows[: number - 1]]
        says_won = "value" in columns and bool(_IN_WON.search(header[columns["value"][0]]))
        return SecuritiesTable(titles, {column_name(it) for it in (*upper, *lower)}, says_won, records, of_trades)
    return None


def _joined(pairs: list[tuple[str, str]]) -> Iterator[str]:
    group = ""
    for over, under in pairs:
        group = over or group
        yield over if not under else group + under if re.search("매[수도]$", group) else under


def _paired(body: list[tuple[int, list[Any]]], sheet: Sheet) -> Iterator[tuple[int, list[Any]]]:
    lines = iter(body)
    for row, first in lines:
        if any(re.search("[합소총]계", text) for text in _texts(first)) or sum(map(bool, first)) < 2:
            continue
        if (second := next(lines, None)) is None:
            raise BadInput(Problem(message("brokerage.two_lines"), place(sheet.name, row)))
        yield row, first + second[1]


def _record(cells: list[Any], columns: dict[str, list[int]]) -> Record:
    record = {role: cells[found[0]] for role, found in columns.items()}
    record["trade"] = " ".join(squeezed(cells[column]) for column in columns.get("trade", ()))
    record["total"] = any(re.fullmatch(r"\W*(총?합계|총계|소계|계|total)\W*", text) for text in _texts(cells))
    return record
