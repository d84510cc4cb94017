"""Accounting identities. A figure that one shows to be wrong is left out; where it cannot tell which, it is flagged."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from gotgan.base.messages import Catalog, Text
from gotgan.research.statements.book import Book, Span, Working, total
from gotgan.research.statements.derive import work_out
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Breach, Check, Period, State
from gotgan.research.statements.vintages import is_rounding

_text = Catalog(__file__)

_NEVER_ABOVE = {
    "gross_profit": "revenue",
    "cash": "total_assets",
    "current_assets": "total_assets",
    "current_liabilities": "total_liabilities",
    "debt": "total_liabilities",
}
_WRONG_UNIT = 500  # thousands written as ones, or the reverse


def period_workings(book: Book, end: date, quarters: int) -> dict[str, Working]:
    """Every item of one period, but for a part that exceeds its total."""
    workings = {name: work_out(book, name, end, quarters) for name in SHOWN}
    for name, limit in _NEVER_ABOVE.items():
        if workings[name] and workings[limit] and (gap := total(workings[name]) - total(workings[limit])) > 0:
            workings[name], book.withheld[name, Span(end, quarters)] = [], ("order", gap)
    return workings


def breaches(book: Book, periods: Sequence[Period]) -> Iterator[Breach]:
    for period in periods:
        yield from _balance(book, period)
        span = Span(period.period_end, 1 if period.fiscal_quarter else 4)
        for name, item in period.items.items():
            if item.state is State.NOT_REPORTED and (cause := book.withheld.get((name, span))):
                yield _breach(book, cause[0], period, name, cause[1], limit=SHOWN[_NEVER_ABOVE.get(name, name)].title)
        if period.fiscal_quarter == 4:
            yield from _sums(book, period)
    yield from _scale(book, periods)


def _balance(book: Book, period: Period) -> Iterator[Breach]:
    names = ("total_assets", "total_liabilities", "total_equity", "temporary_equity")
    assets, *claims = (work_out(book, name, period.period_end) for name in names)
    if assets and claims[0] and claims[1]:
        gap = total(assets) - sum(map(total, claims))
        if not is_rounding(gap, [total(working) for working in (assets, *claims)]):
            yield _breach(book, "balance", period, "total_assets", gap)


def _sums(book: Book, last: Period) -> Iterator[Breach]:
    ends = [last.period_end, *book.ends_before(last.period_end)]
    for name, item in SHOWN.items():
        if len(ends) == 4 and item.adds_up and last.items[name].value is not None:
            year, quarters = work_out(book, name, ends[0], 4), [work_out(book, name, end) for end in ends]
            gap = sum(map(total, quarters)) - total(year)
            if len(year) == 1 and all(quarters) and not is_rounding(gap, [total(each) for each in (year, *quarters)]):
                yield _breach(book, "sum", last, name, gap)


def _scale(book: Book, periods: Sequence[Period]) -> Iterator[Breach]:
    sizes = [(period, assets) for period in periods if (assets := period.items["total_assets"].value)]
    for (_, before), (period, after) in pairwise(sizes):
        if max(before / after, after / before) > _WRONG_UNIT:
            yield _breach(book, "scale", period, "total_assets", after - before)


def _breach(book: Book, check: Check, period: Period, name: str, gap: int | float | None, **words: Text) -> Breach:
    message = _text(
        f"breach.{check}",
        period=period.label,
        year=period.fiscal_year,
        item=SHOWN[name].title,
        gap=f"{abs(gap or 0):,.0f} {book.currency}",
        **words,
    )
    return Breach(check=check, item=name, period_end=period.period_end, difference=gap, message=message)
