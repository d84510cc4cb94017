"""Accounting identities. A breach is shown, never mended: it may be the filer's wrong tag or a restatement."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from gotgan.base.messages import Catalog, Text
from gotgan.research.statements.book import Book
from gotgan.research.statements.derive import Working, total, work_out
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Breach, Check, Period
from gotgan.research.statements.vintages import recast_between

_text = Catalog(__file__)

_NEVER_ABOVE = (
    ("gross_profit", "revenue"),
    ("cash", "total_assets"),
    ("current_assets", "total_assets"),
    ("current_liabilities", "total_liabilities"),
    ("debt", "total_liabilities"),
)
_NEVER_NEGATIVE = ("revenue", "total_assets", "capex", "dividends", "buybacks")
_WRONG_UNIT = 500  # thousands written as ones, or the reverse


def breaches(book: Book, periods: Sequence[Period], workings: Sequence[Mapping[str, Working]]) -> Iterator[Breach]:
    for period, its_workings in zip(periods, workings, strict=True):
        values = {name: item.value for name, item in period.items.items() if item.value is not None}
        yield from _balance(book, period)
        for name, limit in _NEVER_ABOVE:
            if name in values and limit in values and values[name] > values[limit]:
                yield _breach(book, "order", period, name, values[name] - values[limit], limit=SHOWN[limit].title)
        for name in _NEVER_NEGATIVE:
            if values.get(name, 0) < 0 and not _rounding(values[name], [values[name]]):
                yield _breach(book, "sign", period, name, values[name])
        for name in values:
            if _straddles_a_recast(its_workings[name]):
                yield _breach(book, "recast", period, name, None)
        if period.fiscal_quarter == 4:
            yield from _sums(book, period)
    yield from _scale(book, periods)


def _balance(book: Book, period: Period) -> Iterator[Breach]:
    names = ("total_assets", "total_liabilities", "total_equity", "temporary_equity")
    assets, *claims = (work_out(book, name, period.period_end) for name in names)
    if assets and claims[0] and claims[1]:
        gap = total(assets) - sum(map(total, claims))
        if not _rounding(gap, [total(working) for working in (assets, *claims)]):
            yield _breach(book, "balance", period, "total_assets", gap)


def _straddles_a_recast(working: Working) -> bool:
    facts = (fact for _, fact in working)
    return any(
        longer.span.quarters > shorter.span.quarters and recast_between(shorter, longer)
        for longer, shorter in pairwise(facts)
    )


def _sums(book: Book, last: Period) -> Iterator[Breach]:
    ends = [last.period_end, *book.ends_before(last.period_end)]
    for name, item in SHOWN.items():
        if len(ends) == 4 and item.adds_up and last.items[name].value is not None:
            year, quarters = work_out(book, name, ends[0], 4), [work_out(book, name, end) for end in ends]
            gap = sum(map(total, quarters)) - total(year)
            if len(year) == 1 and all(quarters) and not _rounding(gap, [total(each) for each in (year, *quarters)]):
                yield _breach(book, "sum", last, name, gap)


def _scale(book: Book, periods: Sequence[Period]) -> Iterator[Breach]:
    sizes = [(period, assets) for period in periods if (assets := period.items["total_assets"].value)]
    for (_, before), (period, after) in pairwise(sizes):
        if max(before / after, after / before) > _WRONG_UNIT:
            yield _breach(book, "scale", period, "total_assets", after - before)


def _rounding(gap: int | float, values: Sequence[int | float]) -> bool:
    """Each figure may be off by one of the units it was filed in: millions, thousands or ones."""
    unit = next((10**power for power in range(6, 0, -1) if all(value % 10**power == 0 for value in values)), 1)
    return abs(gap) <= unit * len(values)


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
