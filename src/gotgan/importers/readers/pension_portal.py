"""통합연금포털's 예시연금액: one row a pension, one column for each age, in the won of each year."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from gotgan.base.errors import BadInput, Problem
from gotgan.base.precomputed import regex
from gotgan.base.validation import Refusal
from gotgan.importers.cells import number, plain, rounded, squeezed
from gotgan.importers.containers import Cells, Sheet
from gotgan.importers.reading import Kind, Payout, Reading
from gotgan.importers.wording import message, place

_AGE = regex(r"(\d\d)세")
_MONTH = regex(r"((?:19|20)\d\d)(?:년|[-./]|$)(?:(1[0-2]|0?[1-9])(?!\d))?")
_UNITS = {"천원": 1_000, "만원": 10_000, "원": 1}
_KINDS = (
    ("national", "국민연금"),
    ("occupational", "공무원|사학|사립학교|군인|우체국연금"),
    ("retirement", "irp|퇴직|db|dc|확정"),
)
_PRODUCT = regex("연금|irp|db|dc|확정")
_HEADER_WITHIN_ROWS = 30
_MID_MONTH = 15
_CODES = {"3": "national", "2": "retirement", "1": "private"}  # in a hidden column


def _header(sheet: Sheet) -> tuple[int, dict[int, int]] | None:
    """The header's row, and the column of each age."""
    for row, cells in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS], 1):
        ages = {int(age[1]): column for column, cell in enumerate(cells) if (age := _AGE.fullmatch(squeezed(cell)))}
        if len(ages) > 10:
            return row, ages
    return None


def is_portal(sheet: Sheet) -> bool:
    return _header(sheet) is not None


def read_portal(sheet: Sheet) -> Reading:
    header_row, ages = _header(sheet) or (0, {})
    title = "\n".join(squeezed(cell) for cells in sheet.rows[: header_row - 1] for cell in cells)
    born, unit = _MONTH.search(title), re.search(r"단위:?(천원|만원|원)", title)
    if not born or not born[2] or not unit:
        raise BadInput(Problem(message("portal.no_title"), place(sheet.name, 1)))
    reading = Reading("pension-portal", Kind.FACTS, sheet.name)
    birth = date(int(born[1]), int(born[2]), _MID_MONTH)
    reading.add("members", 1, role="self", birth_date=birth)
    total, stated_total = Decimal(0), None
    for row, labels, yearly in _rows(sheet, header_row, ages):
        words = "".join(map(squeezed, labels))
        if "합계" in words:
            stated_total = sum(yearly.values())
            reading.skipped[message("skip.total")].append(row)
            continue
        total += sum(yearly.values())
        if "가족" in map(squeezed, labels) or not yearly:
            reading.skipped[message("portal.family" if yearly else "portal.no_amount")].append(row)
            if labels:
                reading.warnings.append(message("portal.left_out", row=row))
        else:
            in_won = {age: amount * _UNITS[unit[1]] for age, amount in yearly.items()}
            reading.payouts.append(_payout(row, labels, in_won, birth, last_age=max(ages)))
    if not reading.payouts:
        raise BadInput(message("portal.empty"))
    reading.rows_read = len(reading.payouts)
    if stated_total == total:
        reading.checks.append(message("portal.total_agrees"))
    elif stated_total is not None:
        reading.warnings.append(message("portal.total_differs"))
    return reading


def _rows(sheet: Sheet, header_row: int, ages: dict[int, int]) -> Iterator[tuple[int, list[str], dict[int, Decimal]]]:
    header = sheet.rows[header_row - 1]
    amounts = {*ages.values(), *(column for column, cell in enumerate(header) if squeezed(cell) == "소계")}
    for row, cells in enumerate(sheet.rows[header_row:], header_row + 1):
        labels = [text for column, cell in enumerate(cells) if column not in amounts and (text := plain(cell))]
        if len(labels) > 1 or "합계" in map(squeezed, labels):
            yield (
                row,
                labels,
                {age: amount for age, column in ages.items() if (amount := _at(sheet, row, cells, column))},
            )


def _at(sheet: Sheet, row: int, cells: Cells, column: int) -> Decimal | None:
    try:
        amount = number(cells[column]) if column < len(cells) else None
        if amount and amount < 0:
            raise Refusal(message("cell.amount"))
        return amount
    except Refusal as refusal:
        raise BadInput(Problem(refusal.cause, place(sheet.name, row))) from None


def _payout(row: int, labels: list[str], yearly: dict[int, Decimal], birth: date, last_age: int) -> Payout:
    start = next((found for label in labels if (found := _MONTH.match(squeezed(label)))), None)
    names = [label for label in labels if not _MONTH.match(squeezed(label)) and label not in (*_CODES, "본인")]
    words = "".join(map(squeezed, names))
    coded = next((kind for code, kind in _CODES.items() if code in labels), "private")
    kind = next((kind for kind, pattern in _KINDS if re.search(pattern, words)), coded)
    first, last = min(yearly), max(yearly)
    # An age is the calendar year in which it is reached, so the first and the last year may be partial.
    start_month = int(start[2]) if start and start[2] and int(start[1]) == birth.year + first else 1
    monthly = yearly[first] / (13 - start_month)
    if start_month == 1 and yearly.get(first + 1, 0) > yearly[first] * Decimal("1.08"):
        monthly = yearly[first + 1] / 12
    if first < last < last_age and yearly[last] < yearly.get(last - 1, 0) * Decimal("0.9"):
        last -= 1  # the months missing from the first year
    products = [name for name in names if _PRODUCT.search(squeezed(name))] or names  # not the institution
    name = products[-1] if products else message("name.pension").ko
    start_age: int | None = first
    if kind == "national":  # a later age than the true one would be read as a deferral, and raise the amount
        being_paid = start and int(start[1]) < birth.year + first - (birth.month == 12)
        start_age = None if being_paid else first - (birth.month == 12 and start_month == 1)  # from the next month
    end_age = None if last == last_age else last
    return Payout(name, kind, rounded(monthly), birth.year + first, start_age, end_age, row)
