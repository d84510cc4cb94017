"""The stock analyst: returns, volatility, drawdown, the comparison with an index, and valuation."""

import math
import statistics
from collections.abc import Iterator
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Record, Sentence, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis import charts
from gotgan.research.analysis.figures import cite, computed, money, number, unsigned, words
from gotgan.research.analysis.financial import row_of
from gotgan.research.analysis.operations import Amount, at, quotient
from gotgan.research.analysis.price_operations import (
    Drawdown,
    PriceReturn,
    Volatility,
    cite_prices,
    daily_moves,
    levels,
    with_dividends,
)
from gotgan.research.analysis.section import Section, Table
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import ShareCount
from gotgan.research.sources.prices import Price, Prices
from gotgan.research.statements.model import Statements
from gotgan.research.statements.notices import SPLIT_RATIO

_say = Phrasebook(__file__)
_text = _say.text

_MONTHS = (1, 3, 6, 12, 36)
_COLUMNS = tuple(_text("stock.months", months=months) for months in _MONTHS)
_STALE_PRICE_DAYS = 10
_STALE_FILING_DAYS = 490  # a yearly count, and the time allowed for the next annual report
_MULTIPLES = {"price_to_earnings": "net_income", "price_to_book": "equity_parent", "price_to_sales": "revenue"}


class PriceRecord(Record):
    prices: Prices
    currency: str
    as_of: date

    def analyse(self) -> Section:
        prices, last = self.prices, self.prices.days[-1]
        rows = (
            row
            for kind, key in ((PriceReturn, "return"), (Volatility, "volatility"), (Drawdown, "drawdown"))
            for row in row_of(_text(f"stock.row.{key}"), [kind(months=months).run(prices) for months in _MONTHS])
        )
        day = Figure.of("last_day", last.date, Unit.DATE, cite_prices(prices))
        headlines = [_say("stock.close", day=day, price=_close(prices, self.currency))]
        if year := PriceReturn().run(prices):
            headlines.append(_say("stock.return", rate=year))
        closes = {prices.origin: [(price.date, price.close) for price in prices.days]}
        stale = (self.as_of - last.date).days > _STALE_PRICE_DAYS
        return Section(
            title=_text("stock.title"),
            headlines=tuple(headlines),
            details=(*headlines, *self._risk()),
            charts=(charts.lines(_text("stock.chart"), _text(f"stock.unit.{self.currency}"), closes, daily=True),),
            tables=(Table(title=_text("stock.table"), columns=_COLUMNS, rows=tuple(rows)),),
            warnings=(_text("stock.stale", day=str(last.date)),) if stale else (),
            notes=(_text("stock.total" if with_dividends(prices.days) else "stock.price_only", origin=prices.origin),),
        )

    def _risk(self) -> Iterator[Sentence]:
        if (fall := Drawdown().run(self.prices)) and number(fall) < 0:
            yield _say("stock.drawdown", fall=unsigned(fall))
        if swing := Volatility().run(self.prices):
            yield _say("stock.volatility", rate=swing)


class AgainstIndex(Record):
    prices: Prices
    index: Prices
    company: str
    index_name: Text

    def analyse(self) -> Section:
        own, index = self._aligned()
        names = {Text.verbatim(self.company): own, self.index_name: index}
        rows = (
            row for name, it in names.items() for row in row_of(name, [PriceReturn(months=n).run(it) for n in _MONTHS])
        )
        rebased = {
            name: [(day.date, 100 * level / path[0]) for day, level in zip(it.days, path, strict=True)]
            for name, it in names.items()
            if (path := levels(it.days))
        }
        return Section(
            title=_text("index.title", index=self.index_name),
            details=tuple(self._details(own, index)),
            charts=(
                charts.lines(_text("index.chart", day=str(own.days[0].date)), Text.verbatim(""), rebased, daily=True),
            ),
            tables=(Table(title=_text("index.table", day=str(own.days[-1].date)), columns=_COLUMNS, rows=tuple(rows)),),
        )

    def _aligned(self) -> list[Prices]:
        """The days that both have, and dividends in both or in neither."""
        both = (self.prices, self.index)
        shared = set.intersection(*({day.date for day in prices.days} for prices in both))
        if len(shared) < 2:
            raise NoData(_text("index.no_overlap"))
        total = all(with_dividends(prices.days) for prices in both)

        def kept(prices: Prices) -> Iterator[Price]:
            return (
                day if total else Price(date=day.date, close=day.close) for day in prices.days if day.date in shared
            )

        return [prices.model_copy(update={"days": tuple(kept(prices))}) for prices in both]

    def _details(self, own: Prices, index: Prices) -> Iterator[Sentence]:
        year, name = PriceReturn(), words("index", self.index_name)
        if (own_return := year.run(own)) and (index_return := year.run(index)):
            yield _say("index.returns", own=own_return, index=name, other=index_return)
        own_moves, index_moves = (daily_moves(year.window(prices)) for prices in (own, index))
        if len(set(index_moves)) > 1:
            slope = statistics.linear_regression(index_moves, own_moves).slope
            source = computed("beta", _text("method.beta"), cite_prices(own), cite_prices(index))
            yield _say("index.beta", beta=Figure.of("beta", slope, Unit.NUMBER, source))


class Valuation(Record):
    """From market value and whole-company totals, never from per-share figures: splits restate those only in part."""

    prices: Prices
    currency: str  # of the prices
    statements: Statements
    counts: tuple[ShareCount, ...]
    as_of: date

    def analyse(self) -> Section:
        statements, last = self.statements, self.prices.days[-1]
        if statements.years:
            raise NoData(_text("valuation.foreign"))
        if statements.currency != self.currency:
            raise NoData(_text("valuation.currencies", prices=self.currency, statements=statements.currency))
        # Where the prices stop early, later results would be set against a price that could not have known them.
        period = next((period for period in reversed(statements.periods) if period.period_end <= last.date), None)
        if not period or (last.date - period.period_end).days > _STALE_FILING_DAYS:
            raise NoData(_text("valuation.apart"))
        close, shares = _close(self.prices, statements.currency), self._shares()
        source = computed(
            "market_value", _text("method.market_value", price=close.text, shares=shares.text), close, shares
        )
        value = money("market_value", last.close * number(shares), statements.currency, source)
        day = Figure.of("last_day", last.date, Unit.DATE, close.source)
        details = [_say("valuation.value", day=day, value=value, shares=shares)]
        headline = _say("valuation.size", value=value)
        for name, item in _MULTIPLES.items():
            base = at(Amount(item=item, over="year"), statements, period)
            if multiple := quotient(name, _text(f"valuation.name.{name}"), Unit.MULTIPLE, value, base):
                details.append(_say(f"valuation.{name}", multiple=multiple))
                if item == "net_income":
                    headline = _say("valuation.size_and_multiple", value=value, multiple=multiple)
            elif base and item == "net_income":
                details.append(_say("valuation.loss"))
        basis = _text("valuation.splits_unknown" if self.prices.splits is None else "valuation.splits_known")
        return Section(
            title=_text("valuation.title"),
            headlines=(headline,),
            details=tuple(details),
            notes=(_text("valuation.period", period=period.label), basis),
        )

    def _shares(self) -> Figure:
        """The last count known by the as-of date, on today's split basis, which is the basis of every close."""
        priced = self.prices.days[-1].date
        known = [count for count in self.counts if count.filing.filed <= self.as_of and count.counted_on <= priced]
        count = max(known, key=lambda count: count.counted_on, default=None)
        if not count or (priced - count.counted_on).days > _STALE_FILING_DAYS:
            raise NoData(_text("valuation.no_count"))
        newest = max(self.counts, key=lambda count: count.counted_on)
        if self.prices.splits is None and max(newest.shares / count.shares, count.shares / newest.shares) > SPLIT_RATIO:
            raise NoData(_text("valuation.split_since"))
        factor = math.prod(split.ratio for split in self.prices.splits or () if split.date > count.filing.filed)
        source = cite(count.filing)
        if factor != 1:
            method = _text("method.split", shares=f"{count.shares:,}", factor=f"{factor:g}")
            source = computed("shares", method, source, cite_prices(self.prices))
        return Figure.of("shares", round(count.shares * factor), Unit.NUMBER, source)


def _close(prices: Prices, currency: str) -> Figure:
    unit = Unit.WON_EXACT if currency == "KRW" else Unit.USD_EXACT
    return Figure.of("close", prices.days[-1].close, unit, cite_prices(prices))
