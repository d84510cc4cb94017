"""A report's branches: what each one fetches. What it makes of that is in `analysis`, and touches no source."""

import threading
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from gotgan.base.errors import GotganError
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import Household
from gotgan.research.analysis.financial import Financials
from gotgan.research.analysis.holding import Holding
from gotgan.research.analysis.market import Comparison, News
from gotgan.research.analysis.narrative import Narrative
from gotgan.research.analysis.stock import AgainstIndex, PriceRecord
from gotgan.research.analysis.valuation import Valuation
from gotgan.research.positions import Appraisal, Customers, in_won, positions_in
from gotgan.research.request import ResearchRequest
from gotgan.research.sources.edgar import Edgar
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import Company, Market
from gotgan.research.sources.news import NewsFeeds
from gotgan.research.sources.prices import Price, PriceFeeds, Prices
from gotgan.research.sources.regulators import Regulators
from gotgan.research.statements.model import Statements

_text = Catalog(__file__)

T = TypeVar("T")

Analyst = Literal["financial", "stock", "market"]
Material = Financials | PriceRecord | AgainstIndex | Valuation | Comparison | News | Narrative | Holding
MATERIALS: dict[str, type[Material]] = {
    "financial": Financials,
    "price": PriceRecord,
    "index": AgainstIndex,
    "valuation": Valuation,
    "filing": Narrative,
    "peer": Comparison,
    "news": News,
    "holding": Holding,
}
_SUGGESTED_PEERS = 2


@dataclass(frozen=True)
class Sources:
    regulators: Regulators
    prices: PriceFeeds
    news: NewsFeeds


@dataclass(frozen=True)
class Branch:
    key: str  # a kind of material, numbered where there are several: `peer-1`
    analyst: Analyst
    title: Text
    collect: Callable[[], Material]


def read_material(key: str, content: bytes) -> Material:
    return MATERIALS[key.partition("-")[0]].model_validate_json(content)


@cache
def _peer_table() -> dict[Market, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("peers.toml").read_text(encoding="utf-8"))  # type: ignore[return-value]


@dataclass
class Assignment:
    sources: Sources
    request: ResearchRequest
    company: Company
    as_of: date
    customers: Customers
    household: Household | None = None
    _made: dict[str, Any] = field(default_factory=dict)
    _locks: dict[str, threading.Lock] = field(default_factory=dict)

    def suggested_peers(self) -> list[str]:
        code = self.sources.regulators.of(self.company.market).industry(self._registered())
        table = _peer_table()[self.company.market]
        symbols = table.get(max(filter(code.startswith, table), key=len, default=""), [])
        return [symbol for symbol in symbols if symbol != self.company.symbol][:_SUGGESTED_PEERS]

    def branches(self, peers: list[str]) -> Iterator[Branch]:
        """In the report's order."""
        if self.household:
            yield Branch("holding", "stock", _text("branch.holding"), partial(self._holding, self.household))
        named = {peer: self._name_of(peer) for peer in peers}
        yield Branch("financial", "financial", _text("branch.financial"), self._financials)
        yield Branch("price", "stock", _text("branch.price"), self._price_record)
        yield Branch("index", "stock", _text("branch.index"), self._against_index)
        yield Branch("valuation", "stock", _text("branch.valuation"), self._valuation)
        for number, peer in enumerate(peers, 1):
            title = _text("branch.peer", company=named[peer])
            yield Branch(f"peer-{number}", "market", title, partial(self._compare, peer))
        yield Branch("filing", "market", _text("branch.filing"), self._narrative)
        yield Branch("news", "market", _text("branch.news", company=self.company.name), self._news)
        for number, peer in enumerate(peers, 1):
            title = _text("branch.news", company=named[peer])
            yield Branch(f"news-{number}", "market", title, partial(self._news, peer))

    def _name_of(self, peer: str) -> str:
        try:
            return self.sources.regulators.identify(peer).name
        except GotganError:  # its branches will say why
            return peer

    def _registered(self) -> Company:
        return self.sources.regulators.registered(self.company)

    def _once(self, name: str, make: Callable[[], T]) -> T:
        """So that every branch sees the same."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._made:
                self._made[name] = make()
        made: T = self._made[name]
        return made

    def _own_statements(self) -> Statements:
        regulators = self.sources.regulators
        return self._once("statements", lambda: regulators.statements(self.company, as_of=self.request.as_of))

    def _own(self, prices: tuple[Price, ...]) -> Prices:
        return Prices(origin=_text("own_prices"), days=prices).known_by(
            self.sources.prices.closed_by(self.company.market, self.as_of)
        )

    def _prices(self) -> Prices:
        if self.request.prices:
            return self._own(self.request.prices)
        return self._once("prices", lambda: self.sources.prices.of(self.company, self.as_of))

    def _financials(self) -> Financials:
        return Financials(statements=self._own_statements(), as_of=self.as_of)

    def _price_record(self) -> PriceRecord:
        return PriceRecord(prices=self._prices(), currency=self.company.trading_currency, as_of=self.as_of)

    def _against_index(self) -> AgainstIndex:
        prices, own, market = self._prices(), self.request.index_prices, self.company.market
        index = self._own(own) if own else self.sources.prices.index(market, self.as_of)
        name = _text(f"index.{'own' if own else market}")
        return AgainstIndex(prices=prices, index=index, company=self.company.name, index_name=name)

    def _valuation(self) -> Valuation:
        return self._once("valuation", lambda: self._valued(self._registered(), self._prices(), self._own_statements()))

    def _valued(self, company: Company, prices: Prices, statements: Statements) -> Valuation:
        regulator, preferred = self.sources.regulators.of(company.market), None
        counts = regulator.share_counts(company, self.as_of)
        if any(count.other_classes for count in counts):
            with suppress(GotganError):  # the section says that there is no price for them
                preferred = self.sources.prices.preferred(company, min(self.as_of, prices.days[-1].date))
        return Valuation(
            prices=prices,
            currency=company.trading_currency,
            statements=statements,
            counts=tuple(counts),
            as_of=self.as_of,
            preferred=preferred,
            receipts=isinstance(regulator, Edgar) and regulator.trades_as_receipts(company, self.as_of),
        )

    def _holding(self, household: Household) -> Holding:
        if not positions_in(household, self.company):
            return Holding(notes=(_text("holding.none"),))
        prices = quoted = dividend_yield = outstanding = None
        with suppress(GotganError):  # the section then says that its values are as recorded
            quoted = self._prices()
            is_us = self.company.market == "US"
            prices = in_won(quoted, self.sources.prices.won_per_dollar(self.as_of)) if is_us else quoted
        with suppress(GotganError):  # the valuation's own branch names the cause
            dividend_yield = self._valuation().measures().get("dividend_yield")
            outstanding = min((it.shares for it in self._valuation().counts), default=None)
        law = self.customers.law().on(self.as_of)
        return Appraisal(
            household, self.company, prices, quoted, dividend_yield, outstanding, law, self.customers.success
        ).holding()

    def _compare(self, peer: str) -> Comparison:
        other = self.sources.regulators.find(peer)
        if other.id == self.company.id:
            raise NoData(_text("own_peer", company=peer))
        theirs = self.sources.regulators.statements(other, as_of=self.request.as_of)
        own, valuations = self._own_statements(), None
        with suppress(GotganError):  # the results can be compared without prices
            valuations = self._valuation(), self._valued(other, self.sources.prices.of(other, self.as_of), theirs)
        return Comparison(own=own, peer=theirs, suggested=not self.request.peers, valuations=valuations)

    def _narrative(self) -> Narrative:
        company, regulator = self._registered(), self.sources.regulators.of(self.company.market)
        filings = regulator.periodic_filings(company, self.as_of)
        if not filings:
            raise NoData(_text("no_filings", day=str(self.as_of)))
        earlier = next((filing for filing in filings[1:] if filing.annual), None)
        latest = regulator.text(company, filings[0])
        return Narrative(latest=latest, earlier=earlier and regulator.text(company, earlier))

    def _news(self, peer: str | None = None) -> News:
        company = self.sources.regulators.identify(peer) if peer else self.company
        return News(company=company, items=tuple(self.sources.news.of(company, self.as_of)))
