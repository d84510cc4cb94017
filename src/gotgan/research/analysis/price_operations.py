"""The calculations on prices, which a model may also ask for. Each is None if the series is too short."""

import math
import statistics
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Literal

from dateutil.relativedelta import relativedelta
from pydantic import Field

from gotgan.base.figures import Figure, Source, SourceKind, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Input
from gotgan.research.analysis.figures import computed
from gotgan.research.sources.prices import Price, Prices

_text = Catalog(__file__)

TRADING_DAYS = 252
_LONGEST_HOLIDAY = timedelta(days=10)
_FEWEST_DAILY_MOVES = 15


def cite_prices(prices: Prices) -> Source:
    return Source(kind=SourceKind.STATED, ref=prices.origin.en, note=prices.origin, url=prices.url)


def close_of(prices: Prices, currency: str, price: Price) -> Figure:
    return Figure.of("close", price.close, Unit.WON_EXACT if currency == "KRW" else Unit.USD_EXACT, cite_prices(prices))


def with_dividends(days: Sequence[Price]) -> bool:
    return all(day.adjusted for day in days)


def levels(days: Sequence[Price]) -> list[float]:
    """Dividends count where the source gives them for every day."""
    return [day.adjusted or day.close for day in days] if with_dividends(days) else [day.close for day in days]


def daily_moves(days: Sequence[Price]) -> list[float]:
    """Log returns; none for a weekly or monthly series, which would overstate them."""
    if len(days) <= _FEWEST_DAILY_MOVES or (days[-1].date - days[0].date).days > 2 * len(days):
        return []
    return [math.log(after / before) for before, after in pairwise(levels(days))]


class _OverMonths(Input):
    operation: str
    months: int = Field(12, ge=1, le=36, description="Back from the last close")

    @property
    def title(self) -> Text:
        return _text(f"operation.{self.operation}", months=self.months)

    def window(self, prices: Prices) -> Sequence[Price]:
        start = prices.days[-1].date - relativedelta(months=self.months)
        first = max((n for n, day in enumerate(prices.days) if day.date <= start), default=None)
        return () if first is None or start - prices.days[first].date > _LONGEST_HOLIDAY else prices.days[first:]

    def _figure(self, value: float, prices: Prices, days: Sequence[Price]) -> Figure:
        ends = levels((days[0], days[-1])) if with_dividends(prices.days) else (days[0].close, days[-1].close)
        facts = {
            "start": str(days[0].date),
            "end": str(days[-1].date),
            "first": f"{ends[0]:,.2f}",
            "last": f"{ends[1]:,.2f}",
        }
        method = _text(f"method.{self.operation}", **facts)
        return Figure.of(self.operation, value, Unit.RATE, computed(self.operation, method, cite_prices(prices)))


class PriceReturn(_OverMonths):
    """The gain or loss from holding the share."""

    operation: Literal["price_return"] = "price_return"

    def run(self, prices: Prices) -> Figure | None:
        path = levels(days := self.window(prices))
        return self._figure(path[-1] / path[0] - 1, prices, days) if days else None


class Volatility(_OverMonths):
    """The standard deviation of daily log returns, scaled to a year."""

    operation: Literal["volatility"] = "volatility"

    def run(self, prices: Prices) -> Figure | None:
        moves = daily_moves(days := self.window(prices))
        return self._figure(statistics.stdev(moves) * math.sqrt(TRADING_DAYS), prices, days) if moves else None


class Drawdown(_OverMonths):
    """The deepest fall from a high to a later low."""

    operation: Literal["drawdown"] = "drawdown"

    def run(self, prices: Prices) -> Figure | None:
        return self.over(prices, self.window(prices))

    def over(self, prices: Prices, days: Sequence[Price]) -> Figure | None:
        path = levels(days)
        peak, worst = 0, (0.0, 0, 0)
        for today, level in enumerate(path):
            peak = today if level > path[peak] else peak
            worst = min(worst, (level / path[peak] - 1, peak, today))
        return self._figure(worst[0], prices, days[worst[1] : worst[2] + 1]) if days else None


PriceOperation = PriceReturn | Volatility | Drawdown


def worst_fall(prices: Prices) -> Figure | None:
    """The deepest in the whole series, however long that is; none if it never fell."""
    fall = Drawdown().over(prices, prices.days)
    return fall if fall and float(fall.value) < 0 else None
