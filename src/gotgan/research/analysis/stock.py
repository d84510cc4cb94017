"""The stock analyst: returns, volatility, drawdown, and the comparison with an index."""

import statistics
from collections.abc import Iterator
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Record, Sentence, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis import charts
from gotgan.research.analysis.figures import computed, number, unsigned, words
from gotgan.research.analysis.financial import row_of
from gotgan.research.analysis.price_operations import (
    Drawdown,
    PriceReturn,
    Volatility,
    cite_prices,
    close_of,
    daily_moves,
    levels,
    with_dividends,
)
from gotgan.research.analysis.section import Section, Table
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.prices import Price, Prices

_say = Phrasebook(__file__)
_text = _say.text

_MONTHS = (1, 3, 6, 12, 36)
_COLUMNS = tuple(_text("stock.months", months=months) for months in _MONTHS)
_STALE_PRICE_DAYS = 10
_BESIDE = (
    (_text("stock.row.return"), PriceReturn()),
    (_text("stock.row.volatility"), Volatility()),
    (_text("stock.row.drawdown"), Drawdown()),
)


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
        headlines = [_say("stock.close", day=day, price=close_of(prices, self.currency, last))]
        year, fall = PriceReturn().run(prices), Drawdown().run(prices)
        if year and fall and number(fall) < 0:
            headlines.append(_say("stock.return_and_fall", rate=year, fall=unsigned(fall)))
        elif year:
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
        risks = (row for name, it in names.items() for row in row_of(name, [each.run(it) for _, each in _BESIDE]))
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
            tables=(
                Table(title=_text("index.table", day=str(own.days[-1].date)), columns=_COLUMNS, rows=tuple(rows)),
                Table(title=_text("index.risk"), columns=tuple(title for title, _ in _BESIDE), rows=tuple(risks)),
            ),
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
