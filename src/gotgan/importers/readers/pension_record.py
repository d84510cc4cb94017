"""국민연금 가입내역: periods with the income insured, which become a `history` of calendar years in today's won."""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.importers.cells import calendar, day_of, number, plain, rounded, split_moment, squeezed, won
from gotgan.importers.containers import Cells, Sheet
from gotgan.importers.readers.tables import Titles, column_name, stated_day
from gotgan.importers.reading import Kind, Reading
from gotgan.importers.rules import data
from gotgan.importers.wording import message, place

_HEADER_WITHIN_ROWS = 40
_ROLES = {
    "income": re.compile("^(?:기준|표준)?소득월액(?:단위:?)?[천만]?원?$"),
    "unpaid": re.compile("(?:미납|않은).*(?:월수|개월)"),
    "months": re.compile("월수|개월"),
    "last": re.compile("종료|상실|까지"),
    "period": re.compile("기간|[연년]월|시작|취득|부터|^(?:납부|해당|고지|가입)월$"),
}
_MONTH = regex(r"(?<!\d)((?:19|20)\d\d)\s*[-./년]?\s*(1[0-2]|0?[1-9])(?:\s*[-./월]\s*\d\d?(?!\d)|\d\d)?(?!\d)")
_NOT_PAID = regex("납부예외|적용제외|미납|반환일시금")
_FIRST_YEAR = 1988
_UNITS = {"천원": 1_000, "만원": 10_000}

Month = int  # counted from January of year 0


def _header(sheet: Sheet) -> tuple[int, dict[str, int], int] | None:
    """Its last row, each role's column, and the won in a unit of income. A second row may hold names or units."""
    for row, cells in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS], 1):
        if not any(type(cell) is str and "소득월액" in squeezed(cell) for cell in cells):
            continue
        below = sheet.rows[row] if row < len(sheet.rows) else ()
        two_levels = any(below) and not any(re.search(r"\d", plain(cell)) for cell in below)
        columns: dict[str, int] = {}
        group, unit = "", 1
        for column, (over, under) in enumerate(zip_longest(cells, below if two_levels else (), fillvalue="")):
            group = column_name(over) or (group if under else "")
            name = group + column_name(under)
            if role := next((role for role, pattern in _ROLES.items() if pattern.search(name)), None):
                columns.setdefault(role, column)
                unit = _UNITS.get(name[-2:], 1) if columns.get("income") == column else unit
        if {"income", "period"} <= columns.keys():
            return row + two_levels, columns, unit
    return None


def is_record(sheet: Sheet) -> bool:
    return _header(sheet) is not None


def read_record(sheet: Sheet, file: str) -> Reading:
    header_row, columns, unit = _header(sheet) or (0, {}, 1)
    titles = Titles([[text for cell in cells if (text := plain(cell))] for cells in sheet.rows[: header_row - 1]])
    reading = Reading("pension-record", Kind.FACTS, sheet.name, holders={titles.holder} - {""})
    reading.as_of = day_of(titles.title("조회일자?|발급일자?|기준일자?|조회기준일") or "") or stated_day(file)
    incomes: dict[Month, int] = {}
    problems, stated_total = [], None
    body = sheet.rows[header_row:]
    records = [{role: cells[at] if at < len(cells) else "" for role, at in columns.items()} for cells in body]
    _read_days(records)
    for row, (cells, record) in enumerate(zip(body, records, strict=True), header_row + 1):
        try:
            if any(re.fullmatch("총?합계|총계|계|total", squeezed(cell)) for cell in cells):
                stated_total = _count(record.get("months", ""))
                reading.skipped[message("skip.total")].append(row)
            elif not re.search(r"\d", plain(record["income"]) + plain(record.get("months", ""))):
                reading.skipped[message("skip.note")] += [row] if any(cells) else []
            elif paid := _paid(record, cells, reading.as_of, unit):
                incomes = paid | incomes
                reading.rows_read += 1
            else:
                reading.skipped[message("record.unpaid")].append(row)
        except Refusal as refusal:
            problems.append(Problem(refusal.cause, place(sheet.name, row)))
    if problems:
        raise BadInput(problems)
    reading.skipped = defaultdict(list, {reason: rows for reason, rows in reading.skipped.items() if rows})
    if stated_total not in (None, len(incomes)):
        differs = message("record.total_differs", stated=stated_total, read=len(incomes))
        if (stated_total or 0) > len(incomes) and message("record.unpaid") not in reading.skipped:
            raise BadInput(differs)  # a part of the table was not copied, and the pension would come out low
        reading.warnings.append(differs)
    if incomes:
        born = day_of(titles.title("생년월일") or "")
        reading.add(
            "members", header_row + 1, role="self", birth_date=born, national_pension={"history": _history(incomes)}
        )
        reading.warnings.append(message("record.revalued", year=max(data("mean-income")) + 1))
    return reading


def _read_days(records: list[dict[str, Any]]) -> None:
    """Whole dates that do not begin with their year, as a spreadsheet may write them."""
    ends = [(it, role) for it in records for role in ("period", "last") if role in it and not _months_in(it[role])]
    spellings = [split_moment(record[role])[0] for record, role in ends]
    try:
        days = calendar(spellings)
    except Refusal as refusal:
        raise BadInput(refusal.cause) from None
    for (record, role), spelling in zip(ends, spellings, strict=True):
        record[role] = days.get(spelling, record[role])


def _count(cell: Any) -> int | None:
    return won(re.sub("개?월", "", cell) if type(cell) is str else cell)


def _months_in(cell: Any) -> list[Month]:
    text = f"{cell:.2f}" if isinstance(cell, float) and not cell.is_integer() else plain(cell)  # 1995.10 as a number
    return [int(year) * 12 + int(month) - 1 for year, month in _MONTH.findall(text)]


def _paid(record: dict[str, Any], cells: Cells, as_of: date | None, unit: int) -> dict[Month, int]:
    """A period that was paid in part is taken to be paid from its start."""
    ends = _months_in(record["period"]) + _months_in(record.get("last", ""))
    income, months = won(record["income"]), _count(record.get("months", ""))
    still_running = len(ends) == 1 and ("last" in record or re.search("[~∼]|현재", plain(record["period"])))
    if still_running and not (months or as_of):
        raise Refusal(message("record.period"))
    if len(ends) == 1 and (months or (still_running and as_of)):
        ends.append(ends[0] + months - 1 if months else _months_in(as_of)[0] - 1)
    if not ends or ends[0] > ends[-1] or ends[0] < _FIRST_YEAR * 12 or ends[-1] - ends[0] > 720:
        raise Refusal(message("record.period"))
    span, words = ends[-1] - ends[0] + 1, " ".join(map(squeezed, cells))
    if months is None:
        months = 0 if _NOT_PAID.search(words) else span - (_count(record.get("unpaid", "")) or 0)
    if months > span:
        raise Refusal(message("record.too_many_months"))
    if months and (income is None or income < 0):
        raise Refusal(message("cell.no_amount"))
    if not income or ("반환일시금" in words and "반납" not in words):
        return {}
    return dict.fromkeys(range(ends[0], ends[0] + months), rounded((number(record["income"]) or Decimal(0)) * unit))


def _history(incomes: dict[Month, int]) -> list[dict[str, int]]:
    means: dict[int, int] = data("mean-income")
    today = means[max(means)]
    years: defaultdict[int, list[int]] = defaultdict(list)
    for month, income in sorted(incomes.items()):
        years[month // 12].append(income)
    return [
        {
            "first_year": year,
            "months": len(paid),
            "monthly_income": sum(paid) * today // (len(paid) * means.get(year, today)),
        }
        for year, paid in years.items()
    ]
