"""Accounting identities. A breach is shown, never mended: it may be the filer's wrong tag or a restatement."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gotgan.messages import Catalog, Text
from gotgan.research.statements.book import Book, Slot
from gotgan.research.statements.derive import total, work_out
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Breach, Check, Period

_text = Catalog(__file__)

_NEVER_ABOVE = (
    ("gross_profit", "revenue"),
    ("cash", "total_assets"),
    ("current_assets", "total_assets"),
    ("current_liabilities", "total_liabilities"),
    ("debt", "total_liabilities"),
)
_NEVER_NEGATIVE = ("revenue", "total_assets", "capex", "dividends", "buybacks")
_SUMS_OF_LASTING_PARTS = ("goodwill_and_intangibles", "depreciation_amortization")
_SPLIT_RATIO = 1.45  # under three for two


def breaches(book: Book, periods: Sequence[Period]) -> Iterator[Breach]:
    for period in periods:
        values = {name: item.value for name, item in period.items.items() if item.value is not None}
        yield from _balance(book, period)
        for name, limit in _NEVER_ABOVE:
            if name in values and limit in values and values[name] > values[limit]:
                yield _breach(book, "order", period, name, values[name] - values[limit], limit=SHOWN[limit].title)
        for name in _NEVER_NEGATIVE:
            if values.get(name, 0) < 0 and not _rounding(values[name], [values[name]]):
                yield _breach(book, "sign", period, name, values[name])
        if period.fiscal_quarter == 4:
            yield from _sums(book, period)


def split_notices(periods: Sequence[Period]) -> Iterator[Text]:
    """Filings restate a split for one year back only, so older per-share figures stay on the old basis."""
    counts = [(period, shares) for period in periods if (shares := period.items["shares_diluted"].value)]
    for (earlier, before), (_, after) in pairwise(counts):
        if max(before / after, after / before) >= _SPLIT_RATIO:
            yield _text("notice.split", period=earlier.label)


def missing_part_notices(periods: Sequence[Period]) -> Iterator[Text]:
    """Some filers tag a part of a sum, such as intangibles, only once a year. The sum is then short in between."""
    for name in _SUMS_OF_LASTING_PARTS:
        tags = [{operand.concept for operand in period.items[name].operands} for period in periods]
        if any(some and some < others for some in tags for others in tags):
            yield _text("notice.missing_part", item=SHOWN[name].title)


def _balance(book: Book, period: Period) -> Iterator[Breach]:
    slot = Slot(period.fiscal_year, period.fiscal_quarter or 4)
    names = ("total_assets", "total_liabilities", "total_equity", "temporary_equity")
    assets, *claims = (work_out(book, name, slot) for name in names)
    if assets and claims[0] and claims[1]:
        gap = total(assets) - sum(map(total, claims))
        if not _rounding(gap, [total(working) for working in (assets, *claims)]):
            yield _breach(book, "balance", period, "total_assets", gap)


def _sums(book: Book, last: Period) -> Iterator[Breach]:
    slots = [Slot(last.fiscal_year, quarter) for quarter in (1, 2, 3, 4)]
    if not all(slot in book.calendar for slot in slots):
        return
    for name, item in SHOWN.items():
        if item.adds_up and last.items[name].value is not None:
            year, quarters = work_out(book, name, slots[-1], 4), [work_out(book, name, slot) for slot in slots]
            gap = sum(map(total, quarters)) - total(year)
            if len(year) == 1 and all(quarters) and not _rounding(gap, [total(each) for each in (year, *quarters)]):
                yield _breach(book, "sum", last, name, gap)


def _rounding(gap: int | float, values: Sequence[int | float]) -> bool:
    """Each figure may be off by one of the units it was filed in: millions, thousands or ones."""
    unit = next((10**power for power in range(6, 0, -1) if all(value % 10**power == 0 for value in values)), 1)
    return abs(gap) <= unit * len(values)


def _breach(book: Book, check: Check, period: Period, name: str, gap: int | float, **words: Text) -> Breach:
    message = _text(
        f"breach.{check}",
        period=period.label,
        year=period.fiscal_year,
        item=SHOWN[name].title,
        gap=f"{abs(gap):,.0f} {book.currency}",
        **words,
    )
    return Breach(check=check, item=name, period_end=period.period_end, difference=gap, message=message)
