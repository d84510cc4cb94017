"""A US filer's fiscal calendar, from the dates of its facts. `fy` and `fp` describe the filing, and are no guide."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from gotgan.research.statements.book import QUARTER_DAYS, Slot, Span, whole_quarters

DATING_ITEMS = ("operating_cash_flow", "net_income", "net_income_total", "revenue")
_MOST_DATES = 1_000  # centuries of quarters; each is compared with the others
_OVERLAP_DAYS = 70  # two quarters never end closer than this
_EXACT_DAYS = 3


class FiledRow(NamedTuple):
    filed: date
    filing: str
    form: str
    start: date | None
    span: Span
    value: int | float


def fiscal_calendar(rows: Mapping[str, Sequence[FiledRow]]) -> list[Slot]:
    """Numbers each quarter by its distance from the year's first day. The month cannot tell, in 52/53-week years."""
    first_reports = _first_reports(rows)
    cash_flows = set(rows["operating_cash_flow"])  # always year to date, even three months of it
    to_date = {end: row.start for end, row in first_reports.items() if row.span.quarters > 1 or row in cash_flows}
    next_years = (end + timedelta(1) for end, row in first_reports.items() if row.span.quarters == 4)
    year_starts = {*filter(None, to_date.values()), *next_years}
    uses = Counter(row.span.end for its_rows in rows.values() for row in its_rows)
    calendar: list[Slot] = []
    for end in sorted(
        first_reports, key=lambda end: (-uses[end], end)
    ):  # where a date was mistyped, the commoner stays
        start = to_date.get(end) or max((day for day in year_starts if day < end), default=end)
        quarter = whole_quarters(start, end)
        if quarter and quarter <= 4 and all(abs((end - slot.end).days) >= _OVERLAP_DAYS for slot in calendar):
            calendar.append(Slot(end, _fiscal_year(end if quarter == 4 else start + timedelta(363)), quarter))
    return sorted(calendar)


def interrupted_periods(
    periods: Iterable[tuple[date, date, date, str, str]],
) -> tuple[list[FiledRow], set[tuple[date, date]]]:
    """Periods that a merger or a fresh start cut in two, and their halves, either of which may pass for a quarter.

    Each period given is its first and last day, then its filing's date, number and form.
    """
    by_filing: dict[tuple[date, str, str], set[tuple[date, date]]] = {}
    for start, end, filed, number, form in periods:
        by_filing.setdefault((filed, number, form), set()).add((start, end))
    wholes, halves = [], set[tuple[date, date]]()
    for filing, dates in by_filing.items():
        for odd in (it for it in dates if not whole_quarters(*it)):
            for first, second in (sorted((odd, other)) for other in dates - {odd}):
                days, quarters = (second[1] - first[0]).days + 1, whole_quarters(first[0], second[1])
                adjoin = 0 <= (second[0] - first[1]).days <= 1
                if adjoin and quarters and abs(days - quarters * QUARTER_DAYS) <= _EXACT_DAYS:
                    wholes.append(FiledRow(*filing, first[0], Span(second[1], quarters), 0))
                    halves |= {first, second}
    return wholes, halves


def _first_reports(rows: Mapping[str, Sequence[FiledRow]]) -> dict[date, FiledRow]:
    """The longest period to each date in the first filing to have one. Later ones may recast it to a new year end."""
    flows = (row for name in DATING_ITEMS for row in rows[name] if 1 <= row.span.quarters <= 4)
    first: dict[date, FiledRow] = {}
    for row in sorted(flows, key=lambda row: (row.filed, -row.span.quarters)):
        if row.span.quarters < 4 or not row.form.startswith("10-Q"):  # there, twelve months are a trailing total
            first.setdefault(row.span.end, row)
    return {end: first[end] for end in sorted(first)[-_MOST_DATES:]}


def _fiscal_year(year_end: date) -> int:
    """A 52/53-week year that spills into the first days of January belongs to the year before."""
    return (year_end - timedelta(7)).year
