"""Daily prices from Yahoo or Naver. Neither is official, so each is used only where its address is set."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import Field
from pydantic_core import from_json

from gotgan.base.errors import NotConfigured
from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Day, Input
from gotgan.research.sources.cache import HOUR
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import Company, Market
from gotgan.research.sources.remote import Remote

_text = Catalog(__file__)

HISTORY = timedelta(days=3 * 366 + 14)
_NAVER_DAYS = 5000  # its chart is asked for by count, back from today


class Price(Input):
    date: Day
    close: float = Field(gt=0, lt=1e12, description="Adjusted for splits, not for dividends")
    adjusted: float | None = Field(None, gt=0, lt=1e12, description="Also adjusted for dividends")


class Split(Record):
    date: date
    ratio: float = Field(gt=0, allow_inf_nan=False)


class Prices(Record):
    origin: Text
    url: str | None = None
    days: tuple[Price, ...]
    splits: tuple[Split, ...] | None = None  # up to today; None where the source does not tell

    def known_by(self, as_of: date) -> "Prices":
        by_day = {price.date: price for price in self.days if as_of - HISTORY <= price.date <= as_of}
        if len(by_day) < 2:
            raise NoData(_text("no_prices", source=self.origin, day=str(as_of)))
        return self.model_copy(update={"days": tuple(by_day[day] for day in sorted(by_day))})


@dataclass(frozen=True)
class Yahoo:
    remote: Remote
    url: str

    def prices(self, symbol: str, as_of: date) -> Prices:
        # Always up to today: a later split has already changed the earlier closes.
        start = int(datetime.combine(as_of - HISTORY, time(), UTC).timestamp())
        url = f"{self.url}/v8/finance/chart/{quote(symbol)}"
        query: dict[str, str | int] = {"period1": start, "period2": 2**32, "interval": "1d", "events": "div,splits"}
        return self.remote.get(url, lambda body: self._read(symbol, from_json(body)), fresh_for=HOUR, **query)

    def _read(self, symbol: str, document: Any) -> Prices:
        [chart] = document["chart"]["result"] or [{}]
        if not chart.get("timestamp"):
            raise self.remote.failure(NoData, "no_data")
        zone = ZoneInfo(chart["meta"]["exchangeTimezoneName"])
        closes = chart["indicators"]["quote"][0]["close"]
        adjusted = chart["indicators"].get("adjclose", [{"adjclose": closes}])[0]["adjclose"]
        splits = chart.get("events", {}).get("splits", {}).values()
        session = chart["meta"].get("currentTradingPeriod", {}).get("regular")
        is_open = session and session["start"] <= chart["meta"]["regularMarketTime"] < session["end"]
        still_trading_since = session["start"] if is_open else math.inf  # such a row is no close
        return Prices(
            origin=Text.verbatim(f"Yahoo Finance {symbol}"),
            url=f"https://finance.yahoo.com/quote/{quote(symbol)}/history",
            days=tuple(
                Price(date=datetime.fromtimestamp(stamp, zone).date(), close=close, adjusted=with_dividends)
                for stamp, close, with_dividends in zip(chart["timestamp"], closes, adjusted, strict=True)
                if close and with_dividends and stamp < still_trading_since
            ),
            splits=tuple(
                Split(date=datetime.fromtimestamp(it["date"], zone).date(), ratio=it["numerator"] / it["denominator"])
                for it in splits
            ),
        )


@dataclass(frozen=True)
class NaverChart:
    remote: Remote
    url: str

    def prices(self, symbol: str) -> Prices:
        query: dict[str, str | int] = {"symbol": symbol, "timeframe": "day", "count": _NAVER_DAYS, "requestType": 0}
        return self.remote.get(f"{self.url}/sise.nhn", lambda body: self._read(symbol, body), fresh_for=HOUR, **query)

    def _read(self, symbol: str, body: bytes) -> Prices:
        if b"<protocol" not in body:
            raise ValueError("not a chart")
        rows = [row.split("|") for row in re.findall(r'<item data="(.*?)"', body.decode("cp949"))]
        if not rows:
            raise self.remote.failure(NoData, "no_data")
        page = "item/sise_day.naver" if symbol[0].isdigit() else "sise/sise_index.naver"
        return Prices(
            origin=_text("naver_finance", symbol=symbol),
            url=f"https://finance.naver.com/{page}?code={quote(symbol)}",
            days=tuple(Price(date=date.fromisoformat(row[0]), close=float(row[4])) for row in rows if float(row[4])),
        )


@dataclass(frozen=True)
class PriceFeeds:
    yahoo: Yahoo | None
    naver: NaverChart | None

    def of(self, company: Company, as_of: date) -> Prices:
        if not company.symbol:
            raise NoData(_text("unlisted", company=company.name))
        return self._series(company.market, company.symbol, as_of)

    def index(self, market: Market, as_of: date) -> Prices:
        """SPY stands for the S&P 500 because its adjusted close includes dividends, as a share's does."""
        return self._series(market, "SPY" if market == "US" else "KOSPI", as_of)

    def _series(self, market: Market, symbol: str, as_of: date) -> Prices:
        if market == "US" and self.yahoo:
            return self.yahoo.prices(symbol, as_of).known_by(as_of)
        if market == "KR" and self.naver:
            return self.naver.prices(symbol).known_by(as_of)
        raise NotConfigured(_text(f"setup.prices_{market}"))
