"""Finds a company's shares among a household's accounts, and works out their value, their taxes and their risk."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from gotgan.base.errors import GotganError
from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import Version
from gotgan.household.model import PENSION_KINDS, AccountKind, Household, Position, Role
from gotgan.law import InForce, Law, shares
from gotgan.research.analysis.figures import computed, number
from gotgan.research.analysis.holding import Holding
from gotgan.research.analysis.price_operations import PriceReturn, cite_prices, worst_fall
from gotgan.research.sources import names
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import Company
from gotgan.research.sources.prices import Price, Prices
from gotgan.research.statements.notices import SPLIT_RATIO

_text = Catalog(__file__)

_SHELTERED = PENSION_KINDS | {AccountKind.ISA}
_LARGE_STAKE = 0.01  # on the KOSPI, and the least on any exchange (소득세법 시행령 제157조)


@dataclass(frozen=True)
class Customers:
    """Handed in, since research knows nothing of the retirement engine."""

    version: Callable[[int, int | None], Version]
    law: Callable[[], Law]
    success: Callable[[Household, date], float]  # the chance that the money lasts


class Lot(NamedTuple):
    account: int  # its position among the household's accounts
    owner: Role
    taxed: bool
    recorded: float  # its part of the account's balance
    value: float
    cost: int | None


def positions_in(household: Household, company: Company) -> list[tuple[int, Position]]:
    """By ticker; by name only where a position has none, so that a preferred share or a fund is never taken for it."""

    def is_the_company(position: Position) -> bool:
        if position.ticker:
            return names.ticker(names.stock_code(position.ticker)) == company.symbol
        known = names.nicknamed(position.name)
        called = {names.plain(company.name), names.plain(company.symbol)}
        return known.symbol == company.symbol if known else names.plain(position.name) in called

    return [
        (place, position)
        for place, account in enumerate(household.accounts or ())
        for position in account.holdings or ()
        if is_the_company(position) and position.quantity != 0
    ]


def in_won(prices: Prices, rates: Prices) -> Prices:
    days = [
        Price(date=day.date, close=day.close * rate.close, adjusted=day.adjusted and day.adjusted * rate.close)
        for day in prices.days
        if (rate := rates.on(day.date))
    ]
    if len(days) < 2:
        raise NoData(_text("holding.no_rates"))
    return prices.model_copy(update={"days": tuple(days), "origin": Text.join(" × ", (prices.origin, rates.origin))})


@dataclass
class Appraisal:
    household: Household
    company: Company
    prices: Prices | None  # in won. Without them the values are as recorded
    quoted: Prices | None  # in the currency it trades in
    dividend_yield: Figure | None
    outstanding: int | None  # the company's shares
    law: InForce
    success: Callable[[Household, date], float]

    def holding(self) -> Holding:
        if not self._lots:
            raise NoData(_text("holding.no_size"))
        history, worth = self.prices or self.quoted, sum(lot.value for lot in self._lots)
        fall, unknown = worst_fall(history) if history else None, list[Text]()
        if self.prices:
            last = self.prices.days[-1]
            method = _text("holding.value", day=str(last.date), price=f"{last.close:,.0f}")
            value = self._won("holding_value", worth, method, cite_prices(self.prices))
        else:
            value = self._won("holding_value", worth, _text("holding.recorded"))
            unknown.append(_text("holding.unpriced", day=str(self.household.as_of)))
        if len(self._lots) < len(positions_in(self.household, self.company)):
            unknown.append(_text("holding.some_unsized"))
        if not (savings := self._savings()):
            unknown.append(_text("holding.no_savings"))
        costs = [lot.cost for lot in self._lots if lot.cost is not None]
        if not (has_cost := len(costs) == len(self._lots)):
            unknown.append(_text("holding.no_cost"))
        if not (sale_tax := self._sale_tax(value)) and has_cost:
            unknown.append(_text("holding.large_holder"))
        success = None
        try:
            success = self._success(fall) if fall else None
        except GotganError as error:
            unknown.append(_text("holding.no_plan", cause=error.text))
        return Holding(
            value=value,
            savings=savings,
            cost=self._won("cost", sum(costs), _text("holding.cost")) if has_cost else None,
            return_in_won=PriceReturn().run(self.prices) if self._foreign and self.prices else None,
            sale_tax=sale_tax,
            worst_fall=fall,
            prices_from=history.days[0].date if history else None,
            success=success,
            unknown=tuple(unknown),
            notes=tuple(self._notes()),
            **self._dividends(value),
        )

    @property
    def _foreign(self) -> bool:
        return self.company.market == "US"

    @cached_property
    def _lots(self) -> list[Lot]:
        accounts, lots = self.household.accounts or (), []
        for place, position in positions_in(self.household, self.company):
            if values := self._then_and_now(position):
                account = accounts[place]
                lots.append(Lot(place, account.owner, account.kind not in _SHELTERED, *values, position.cost))
        return lots

    def _then_and_now(self, position: Position) -> tuple[float, float] | None:
        """Its value on the household's date and at the last close."""
        if not self.prices:
            return (position.value, position.value) if position.value else None
        last, counted_on = self.prices.days[-1], self.household.as_of
        then = self.prices.on(min(counted_on, last.date))
        splits = (it.ratio for it in self.prices.splits or () if it.date > counted_on and it.is_plain)
        quantity = 0 if self.prices.may_postdate(counted_on) else (position.quantity or 0) * math.prod(splits)
        if position.value and then:
            implied = position.value / then.close
            # A quantity far from what the value implies was counted before a split that the prices do not list.
            if not 1 / SPLIT_RATIO < quantity / implied < SPLIT_RATIO and (not quantity or counted_on < last.date):
                quantity = implied
        return (position.value or quantity * (then or last).close, quantity * last.close) if quantity else None

    def _balances(self, fall: float = 0) -> dict[int, int]:
        """Of the accounts that hold the share, with it at the last close less a fall."""
        balances = {}
        for place, account in enumerate(self.household.accounts or ()):
            if (lots := [lot for lot in self._lots if lot.account == place]) and account.balance is not None:
                rest = max(account.balance - sum(lot.recorded for lot in lots), 0)
                balances[place] = round(rest + sum(lot.value for lot in lots) * (1 + fall))
        return balances

    def _savings(self) -> Figure | None:
        accounts, revalued = self.household.accounts or (), self._balances()
        if any(account.balance is None for account in accounts):
            return None
        amount = sum(revalued.get(place, account.balance or 0) for place, account in enumerate(accounts))
        source = computed("savings", _text("holding.savings"), self._rows(range(len(accounts))))
        return Figure.of("savings", amount, Unit.WON, source)

    def _dividends(self, value: Figure) -> Mapping[str, Any]:
        taxed = sum(lot.value for lot in self._lots if lot.taxed)
        law = self.law.recording()
        rate = shares.dividend_tax_rate(law, from_us=self._foreign)
        source = computed("dividend_tax_rate", _text(f"holding.dividend_rate.{self.company.market}"), *law.sources())
        figures = {}
        if taxed:
            figures["dividend_tax_rate"] = Figure.of("dividend_tax_rate", rate, Unit.RATE, source)
            figures["taxed_together_from"] = self.law.figure("tax.financial_threshold")
        if (paid := self.dividend_yield) and number(paid):
            method = Text.join(" × ", (value.text, paid.text))
            figures["dividends"] = self._won("dividends", number(value) * number(paid), method, value, paid)
            due = taxed * number(paid) * rate
            figures["dividend_tax"] = self._won("dividend_tax", due, _text("holding.dividend_tax"), paid, source)
        return figures

    def _sale_tax(self, value: Figure) -> Figure | None:
        law = self.law.recording()
        due = 0 if self._foreign else shares.trading_tax(law, number(value))
        for owner in dict.fromkeys(lot.owner for lot in self._lots):  # each has a deduction of their own
            lots = [lot for lot in self._lots if lot.owner == owner and lot.taxed]
            proceeds = round(sum(lot.value for lot in lots))
            if self._may_be_a_large_holder(proceeds):
                return None
            if lots and shares.gains_are_taxed(law, proceeds, foreign=self._foreign):
                if any(lot.cost is None for lot in lots):
                    return None
                due += shares.share_gains_tax(law, proceeds, sum(lot.cost or 0 for lot in lots), foreign=self._foreign)
        return self._won("sale_tax", due, _text(f"holding.sale_tax.{self.company.market}"), value, *law.sources())

    def _may_be_a_large_holder(self, worth: float) -> bool:
        """Where that is in doubt: the law goes by last year's closing holding, or by the stake."""
        if self._foreign or not self.prices:
            return False
        last, closing = self.prices.days[-1], self.prices.on(date(self.law.day.year - 1, 12, 31))
        quantity, is_large = worth / last.close, shares.gains_are_taxed(self.law, worth, foreign=False)
        if self.outstanding and quantity >= _LARGE_STAKE * self.outstanding:
            return not is_large
        return bool(closing and shares.gains_are_taxed(self.law, quantity * closing.close, foreign=False) != is_large)

    def _success(self, fall: Figure) -> tuple[Figure, Figure] | None:
        if len(self._balances()) < len({lot.account for lot in self._lots}):
            return None

        def chance(name: str, change: float) -> Figure:
            balances = self._balances(change)
            accounts = tuple(
                account.model_copy(update={"balance": balances.get(place, account.balance)})
                for place, account in enumerate(self.household.accounts or ())
            )
            household = self.household.model_copy(update={"accounts": accounts})
            source = computed(name, _text(f"holding.{name}"), self._rows([lot.account for lot in self._lots]), fall)
            return Figure.of(
                name, self.success(household, max(self.law.day, household.as_of)), Unit.PROBABILITY, source
            )

        return chance("success_now", 0), chance("success_after_fall", number(fall))

    def _notes(self) -> Iterator[Text]:
        yield _text("holding.dated", day=str(self.household.as_of))
        yield _text(f"holding.assumes.{self.company.market}")
        if not all(lot.taxed for lot in self._lots):
            yield _text("holding.sheltered")
        if self._foreign and self.law["shares.returning_relief"]:
            yield _text("holding.returning")

    def _won(self, name: str, amount: float, method: Text, *operands: Figure | Source) -> Figure:
        rows = self._rows([lot.account for lot in self._lots])
        return Figure.of(name, amount, Unit.WON, computed(name, method, rows, *operands))

    def _rows(self, places: Sequence[int]) -> Source:
        note = _text("holding.rows", day=str(self.household.as_of))
        return Source.row("accounts", *dict.fromkeys(places)).model_copy(update={"note": note})
