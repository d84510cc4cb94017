"""CSV that a spreadsheet opens as data: Korean stays readable, and text never becomes a formula."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def safe_cell(value: object) -> object:
    """Numbers stay numbers, so pass -5 and not "-5"."""
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return value


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")
