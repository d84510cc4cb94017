"""Amounts, dates and words, as banks and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from dateutil import parser as english_dates

from gotgan.base.precomputed import regex
from gotgan.base.validation import FIRST_YEAR, LAST_YEAR, MAX_WON, Refusal
from gotgan.importers.wording import message

_AMOUNT = regex(r"(?P<before>[-+(△▲]?)(?P<digits>\d[\d,.']{0,30})(?P<after>[-)]?)")
_PLAIN_WON = regex(r"-?(?:\d{1,3}+(?:,\d\d\d){1,4}+|\d{1,15}+)").fullmatch
_WON_SIGNS = regex(r"^['=]|[\s\"원₩\\]|krw|won")
_FOREIGN = regex(
    r"[$€¥£฿₫₱₹円]|usd|eur|jpy|cny|gbp|hkd|vnd|thb|aud|nzd|cad|sgd|twd|php|idr|myr|chf|\d(?:달러|유로|엔|위안)$"
)
_DASHES = str.maketrans("−–—", "---")
_EXCEL_EPOCH = datetime.combine(date(1899, 12, 30), time())
_SERIALS = (18_264, 73_050)  # 1950 to 2099
_TIME = regex(
    r"(?P<half>오전|오후)?\s*(?<!\d)(?P<hour>\d\d?)\s*[:시]\s*(?P<minute>\d\d?)\s*(?:[:분]\s*(?P<second>\d\d?)?초?)?"
    r"(?:\.\d+)?\s*(?P<latin>[ap]m)?\s*(?:\+09:?00|kst)?",
    re.IGNORECASE,
)
_WEEKDAY = regex(r"\(.{1,3}\)|[월화수목금토일]요일")
_NUMBERS = regex(r"'?(\d{1,4})\s*[-./년월 ]\s*(\d\d?)\s*(?:[-./월 ]\s*(\d{1,4}))?[\s.,일tT]*")
_ORDERS = ((0, 1, 2), (2, 0, 1), (2, 1, 0))  # where the year, the month and the day stand


class Foreign(Refusal):
    """An amount in another currency."""


def plain(cell: Any) -> str:
    """The cell as text, without full-width forms, invisible characters or runs of spaces."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def squeezed(cell: Any) -> str:
    """The form in which words are compared."""
    return plain(cell).casefold().replace(" ", "").replace("(주)", "").replace("주식회사", "")


def number(cell: Any) -> Decimal | None:
    """None for a blank cell. Raises `Refusal` for anything that is not plainly one number."""
    if type(cell) in (int, float):
        value = Decimal(str(cell))
    elif (text := _WON_SIGNS.sub("", plain(cell).lower().translate(_DASHES))) in ("", "-"):
        return None
    elif match := _AMOUNT.fullmatch(text):
        value = _digits(match["digits"]) * (1 if match["before"] in ("", "+") and not match["after"] else -1)
    elif re.fullmatch(r"-?\d(\.\d{1,15})?e\+?0?\d", text):  # with a larger exponent, a spreadsheet has dropped digits
        value = Decimal(text)
    else:
        raise Foreign(message("cell.foreign")) if _FOREIGN.search(text) else Refusal(message("cell.amount"))
    if not value.is_finite() or abs(value) > MAX_WON:
        raise Refusal(message("cell.amount"))
    return value


def _digits(digits: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        raise Refusal(message("cell.ambiguous_amount", typed=digits))
    if re.fullmatch(r"(\d+|\d{1,3}([,']\d{3})+)(\.\d*)?", digits):
        return Decimal(digits.replace(",", "").replace("'", ""))
    if re.fullmatch(r"(\d+|\d{1,3}(\.\d{3})+)(,\d\d?)?", digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    raise Refusal(message("cell.amount"))


def rounded(value: Decimal) -> int:
    return int(value.to_integral_value(ROUND_HALF_UP))


def won(cell: Any) -> int | None:
    # The two common spellings come first, since an import reads up to a million amounts.
    if type(cell) is float and cell.is_integer() and abs(cell) <= MAX_WON:
        return int(cell)
    if type(cell) is str and _PLAIN_WON(cell):
        return int(cell.replace(",", ""))
    value = number(cell)
    return None if value is None else rounded(value)


def clock(cell: Any) -> time | None:
    """None where the cell tells no time. Midnight is what a spreadsheet puts on a bare date."""
    if type(cell) is time and not cell.microsecond:
        return None if cell == time.min else cell
    found = None
    with suppress(ValueError, OverflowError):
        if isinstance(cell, time):
            found = cell
        elif isinstance(cell, datetime):
            found = cell.time()
        elif isinstance(cell, timedelta):
            found = (_EXCEL_EPOCH + cell).time()
        elif isinstance(cell, float) and not cell.is_integer():
            found = (_EXCEL_EPOCH + timedelta(seconds=round(cell % 1 * 86_400))).time()
        elif re.fullmatch(r"\d\d:\d\d(:\d\d)?", text := str(cell)):
            found = time.fromisoformat(text)
        elif match := _TIME.search(text := plain(cell)):
            hour, half = int(match["hour"]), (match["half"] or match["latin"] or "").lower()
            hour = hour % 12 + (12 if half in ("오후", "pm") else 0) if half else hour
            found = time(hour, int(match["minute"]), int(match["second"] or 0))
        elif re.fullmatch(r"\d{5,6}", text):
            found = time.fromisoformat(text.zfill(6))
    if found and found.microsecond:
        found = found.replace(microsecond=0)
    return None if found == time.min else found


def split_moment(cell: Any) -> tuple[date | str, time | None]:
    """A cell's date, still as text if it was text, and its time."""
    if type(cell) is date:
        return cell, None
    if isinstance(cell, datetime):
        return cell.date(), clock(cell)
    if type(cell) is str and len(cell) == 19 and cell[10] in " T" and cell[13] == ":":
        try:  # `suppress` would take as long as all the rest
            return cell[:10], None if cell.endswith("00:00:00") else time.fromisoformat(cell[11:])
        except ValueError:
            pass
    text = f"{cell:.2f}" if isinstance(cell, float) and 1 < cell < 13 else plain(cell)  # 06.10 typed into a number cell
    if re.fullmatch(r"\d{5}(\.\d+)?", text) and _SERIALS[0] <= (serial := float(text)) <= _SERIALS[1]:
        return (_EXCEL_EPOCH + timedelta(int(serial))).date(), clock(serial)
    if match := re.fullmatch(r"(\d{8}) ?(\d{6})", text):
        return match[1], clock(match[2])
    if match := _TIME.search(text):
        return text[: match.start()] + text[match.end() :], clock(match[0])
    return text, None


def calendar(spellings: Collection[date | str], latest: date | None = None) -> dict[date | str, date]:
    """The date that each spelling in one column stands for; those that are no date are left out.

    The column as a whole settles whether the day or the month comes first. `latest` gives `06.05` its year.
    """
    days: dict[date | str, date] = {}
    open_order: dict[date | str, tuple[str, ...]] = {}
    for spelling in spellings:
        with suppress(ValueError, OverflowError):
            found = spelling if isinstance(spelling, date) else _date_or_parts(spelling)
            if isinstance(found, tuple):
                open_order[spelling] = found
            elif FIRST_YEAR <= found.year <= LAST_YEAR:
                days[spelling] = found
    yearless = {spelling: parts for spelling, parts in open_order.items() if len(parts) == 2}
    days |= _in_best_order({spelling: parts for spelling, parts in open_order.items() if len(parts) == 3})
    if yearless and not (latest := latest or max(days.values(), default=None)):
        raise Refusal(message("cell.no_year", typed=str(next(iter(yearless)))))
    for spelling, (month, day) in yearless.items():
        with suppress(ValueError):
            if latest:
                days[spelling] = date(latest.year - (int(month) > latest.month), int(month), int(day))
    return days


def _date_or_parts(text: str) -> date | tuple[str, ...]:
    text = _WEEKDAY.sub("", text).strip()
    if match := re.fullmatch(r"'?(\d{4}|\d\d)(\d\d)(\d\d)", text) or _NUMBERS.fullmatch(text):
        parts = tuple(part for part in match.groups() if part)
        if len(parts[0]) < 4:
            return parts
        year, month, day = map(int, parts)
        return date(year, month, day)
    if re.search("[A-Za-z]{3}", text) and len(re.findall(r"\d+", text)) == 2:
        return english_dates.parse(text, ignoretz=True).date()
    raise ValueError(text)


def _in_best_order(spellings: dict[date | str, tuple[str, ...]]) -> dict[date | str, date]:
    readings = []
    for year, month, day in _ORDERS:
        days = {}
        for spelling, parts in spellings.items():
            with suppress(ValueError):
                full_year = int(parts[year]) + (2000 if len(parts[year]) == 2 else 0)
                if FIRST_YEAR <= full_year <= LAST_YEAR:
                    days[spelling] = date(full_year, int(parts[month]), int(parts[day]))
        readings.append(days)
    most = max(map(len, readings))
    year_first, month_first, day_first = readings
    whole = [days for days in readings if len(days) == most]
    if not most or len(whole) == 1:
        return whole[0]
    if len(year_first) < most and month_first != day_first:
        unclear = next(spelling for spelling in month_first if month_first[spelling] != day_first.get(spelling))
        raise Refusal(message("cell.ambiguous_date", typed=str(unclear).strip()))
    # 26.06.05 is the Korean way. Days taken for years would scatter a statement over decades.
    return min(whole, key=lambda days: (max(days.values()) - min(days.values())).days // 731)


@lru_cache(10_000)
def day_of(cell: Any) -> date | None:
    """A lone date, such as a maturity. None for a blank, and for the 9999-12-31 that means no end."""
    spelling, _ = split_moment(cell)
    try:
        return calendar([spelling]).get(spelling)
    except Refusal:
        return None
