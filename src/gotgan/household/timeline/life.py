"""What an event is handed: the ledger, with the dealings that several kinds share."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

import numpy as np

from gotgan.base.figures import Unit
from gotgan.base.validation import MAX_WON
from gotgan.household.timeline import debts
from gotgan.household.timeline.debts import Debt
from gotgan.household.timeline.holdings import OFFICIAL_TO_MARKET, USUAL_YEARS_HELD, Held, Kind, shares_of
from gotgan.household.timeline.ledger import Ledger
from gotgan.household.timeline.postings import Borrowing, Given, Insured, Pledge
from gotgan.law import acquisition, capital_gains, loans
from gotgan.law.acquisition import Acquisition
from gotgan.law.capital_gains import Sale
from gotgan.law.property import REAL_ESTATE

# Of today's value, where the price paid is unknown: (for the most tax, as taken, for the least).
UNKNOWN_COST = (0.1, 0.5, 1.0)
_WORTH_ASKING = 100_000


class Life(Ledger):
    def repay(self, debt: Debt, amount_fixed: float | None = None) -> None:
        owed = float(debt.owed[self.now.year])
        amount = owed if amount_fixed is None else min(amount_fixed, owed)
        self.receive_fixed(-amount)
        self.swap(debt, debt.scaled(self.now.year, 1 - amount / owed))
        if not self.lawful:
            return
        if debt.taken_on:
            rate = debt.fee_rate
            if rate is None:
                rate = float(loans.typical_fee_rate(self.law, debt.taken_on, mortgage=debt.mortgage))
            self.pay_fee(loans.prepayment_fee(self.law, amount, rate, min(debt.taken_on, self.day), self.day))
        elif self.now.year < self.law["lending.prepayment_years"]:
            self.assume("no_prepayment_fee", name=(debt.name, Unit.WORDS))

    def borrow(self, name: str | None, amount_fixed: float, rate: float, months: int, on: Held | None) -> None:
        year, source = self.now.year, self.now.planned.source
        if not amount_fixed:
            return
        if self.lawful:
            self.borrowings.append(
                Borrowing(amount_fixed, self._as_tested(rate, months, on), bool(on and on.kind == "housing"), self.now)
            )
        self.debts.append(
            debts.new(name, source, amount_fixed, rate, months, self.calendar, year, on.key if on else None)
        )
        self.receive_fixed(amount_fixed)

    def _as_tested(self, rate: float, months: int, on: Held | None) -> loans.Mortgage:
        """The income is only the pay; pensions are added when the test is worded."""
        year = self.now.year
        pay = sum((it.gross or 0) * self.pay[who][year] for who, it in self.people.items())
        earned = 12 * pay + sum(self.total(column)[year] for column in ("wage", "business"))
        others = [it for it in self.held.of_kind("housing") if on is None or it.key != on.key]
        owed = [it for it in self.debts if it.owed[year]]
        return loans.Mortgage(
            price=on.market * self.prices if on else 0,
            rate=rate,
            years=max(months // 12, 1),
            yearly_income=earned * self.prices,
            other_payments=sum(min(it.paid[year] / self.calendar.lengths[year], 12 * it.first_payment) for it in owed),
            other_debt=sum(it.owed[year] for it in owed),
            regulated=bool(on and on.regulated),
            homes_kept=sum(not self.leaves_within(it, 1) for it in others) if on and on.kind == "housing" else 0,
        )

    def part_with(self, held: Held) -> None:
        """Its loans are repaid. Its tenant's deposit is left to the caller."""
        if held.pledged:
            self.refuse("pledged")
        for debt in self.debts_on(held):
            self.repay(debt)
        self.hold(without=[held])

    def gains_tax(self, held: Held, price: float, expenses_fixed: float, part: float = 1) -> float:
        """양도소득세 on both owners' shares of that `part`, in the year's won, while it is still held."""
        if not self.lawful or held.kind not in REAL_ESTATE or not part:
            return 0
        lived = held.years_lived_in + sum(
            float(length)
            for holdings, length in zip(self.holdings[: self.now.year], self.calendar.lengths, strict=False)
            if holdings.home and holdings.home.key == held.key
        )
        sale = Sale(
            price=price * self.prices,
            purchase_price=held.cost_fixed or 0,
            bought_on=min(held.bought(self.calendar.on), self.day),
            sold_on=self.day,
            expenses=held.expenses_fixed + expenses_fixed,
            kind=held.kind,
            years_lived_in=lived,
            homes=1 + sum(it.key != held.key for it in self.held.of_kind("housing")),
            moving=self._is_moving_from(held),
            regulated_when_bought=bool(held.regulated),
            regulated_when_sold=bool(held.regulated),
        )
        if held.kind_guessed and sale.homes - sale.moving == 1:
            sale = sale._replace(kind="commercial")
        place, name = f"properties[{held.key}]", (held.name, Unit.WORDS)
        if held.cost_fixed is None:
            sales = [sale._replace(purchase_price=held.market * share) for share in UNKNOWN_COST]
            most, _, least = (
                sum(tax.total for tax in self._owners_taxes(held, it, part)) / self.prices for it in sales
            )
            if most - least >= _WORTH_ASKING:
                cost, taxes = (
                    sales[1].purchase_price,
                    {"least": (round(least), Unit.WON), "most": (round(most), Unit.WON)},
                )
                self.assume(
                    "purchase_price", f"{place}.purchase_price", ask=True, name=name, cost=(cost, Unit.WON), **taxes
                )
                sale = self.doubtful(*sales)
            else:
                sale = sales[1]
        if held.bought_on is None:
            self.assume("bought_on", f"{place}.bought_on", ask=True, name=name, years=(USUAL_YEARS_HELD, Unit.YEARS))
        owed = self._owners_taxes(held, sale, part)
        due = sum(tax.total for tax in owed)

        def note_if_other(key: str, field: str, other: Sale, *, ask: bool = False) -> None:
            tax = sum(it.total for it in self._owners_taxes(held, other, part))
            if abs(tax - due) >= _WORTH_ASKING:
                self.assume(key, f"{place}.{field}", ask=ask, name=name, tax=(round(tax / self.prices), Unit.WON))

        if sale.kind == "land":
            note_if_other("land_in_use", "type", sale._replace(idle_land=True))
        elif held.regulated:
            note_if_other("regulated_when_bought", "regulated", sale._replace(regulated_when_bought=False))
        elif held.regulated is None and sale.kind == "housing" and sale.homes - sale.moving > 1:
            self.assume("not_regulated", f"{place}.regulated", ask=True, name=name)
        elif held.regulated is None:
            note_if_other("bought_unregulated", "regulated", sale._replace(regulated_when_bought=True), ask=True)
        for owner, tax in enumerate(owed):
            self.gains.setdefault((self.now.year, owner), []).append(tax.gain)
        return due

    def _owners_taxes(self, held: Held, sale: Sale, part: float) -> list[capital_gains.GainsTax]:
        return [
            capital_gains.gains_tax(self.law, sale, share * part, self.gains.get((self.now.year, owner), ()))
            for owner, share in enumerate(held.shares)
        ]

    def _is_moving_from(self, held: Held) -> bool:
        others = [it for it in self.held.of_kind("housing") if it.key != held.key]
        if len(others) != 1 or not (newer := others[0].bought_on):
            return False
        # Two planned purchases a year apart have no day, so they are not taken to miss the gap by one.
        bought = held.bought(self.calendar.on) - timedelta(days=held.key < 0)
        both = bool(held.regulated and others[0].regulated)
        return capital_gains.is_moving_house(self.law, bought, newer, self.day, both_regulated=both)

    def set_lease(self, deposit: float, monthly_rent: float) -> None:
        """The household's own. What comes back of a deposit first repays the loans on it."""
        old = self.held.of_kind("lease_deposit")
        returned = self.held.lease_deposit - deposit
        self.receive(returned)
        left = returned * self.prices
        for debt in self.debts_on(*old):
            if not deposit or left > 0:
                self.repay(debt, left if deposit else None)
                left -= debt.owed[self.now.year]
        for it in old:
            self.touch(it)
        lease = old[0] if old else Held(self.new_key(), "", "lease_deposit", shares_of(self.event.who), 0, 0)
        for debt in self.debts_on(*old[1:]):
            self.swap(debt, replace(debt, secured_on=lease.key))
        kept = [lease._replace(market=deposit, official=deposit)] if deposit else []
        self.hold(*kept, without=old[len(kept) :], monthly_rent=monthly_rent)

    def acquire(self, name: str, kind: Kind, price: float, *, regulated: bool | None, like: Held | None = None) -> Held:
        """Pays its price, tax and fee. `like` is a home that it replaces, whose owners and assessment it takes."""
        shares, assessed = (
            (like.shares, like.official / like.market) if like else (shares_of(self.event.who), OFFICIAL_TO_MARKET)
        )
        held = Held(
            self.new_key(),
            name,
            kind,
            shares,
            price,
            price * assessed,
            self.day,
            price * self.prices,
            regulated=regulated,
        )
        self.receive(-price)
        if self.lawful:
            others = self.held.of_kind("housing")
            both = bool(regulated and others and others[0].regulated)
            moving = len(others) == 1 and self.leaves_within(others[0], self.law["gains.moving_years"][both])
            got = Acquisition(
                price * self.prices,
                kind,  # type: ignore[arg-type]
                homes=len(others) + 1,
                regulated=bool(regulated),
                moving=moving,
                official_price=held.official * self.prices,
            )
            tax, fee = acquisition.acquisition_tax(self.law, got).total, self.brokers_fee(held, price)
            self.pay_tax(tax)
            self.pay_fee(fee)
            held = held._replace(expenses_fixed=tax + fee)
        self.hold(held)
        return held

    def dispose(self, held: Held, price: float) -> None:
        """Receives its price, less tax, the fee and the tenant's deposit."""
        fee = self.brokers_fee(held, price)
        self.receive(price)
        self.pay_fee(fee)
        self.pay_tax(self.gains_tax(held, price, fee))
        self.receive_fixed(-held.deposit_fixed)

    def brokers_fee(self, held: Held, price: float) -> float:
        if not self.lawful or held.kind not in REAL_ESTATE:
            return 0
        return acquisition.sale_fee(self.law, price * self.prices, held.kind).total

    def own_home(self) -> Held:
        home = self.held.home
        if not (home and home.market):
            self.refuse("no_home")
        if home.pledged:
            self.refuse("pledged")
        self.touch(home)
        return home

    def may_pay_in_until(self) -> int:
        """The first year in which nothing more can be paid into 국민연금. A record too short to claim on stays open."""
        who, last_age = self.event.who, self.law["national_pension.continuation_age"]
        person, closed = self.people[who], self.calendar.year_at(who, last_age)
        if person.work == "official":
            self.refuse("in_a_scheme")
        if not self.months_lacking():
            closed = 0 if person.drawing else min(closed, person.claim_year)
        if self.now.year >= closed:
            self.refuse("drawing", age=(last_age, Unit.AGE))
        return closed

    def months_lacking(self) -> float:
        """Of the shortest record that earns a pension."""
        who = self.event.who
        if (on_record := self.people[who].insured_months) is None:
            return 0
        bought = sum(it.months for it in self.insured[who])
        return float(max(self.law["national_pension.minimum_months"] - on_record - bought, 0))

    def insure(self, year: int, months: float, monthly_income: float) -> None:
        """A stated pension already counts on the payments that are being made."""
        if not (self.now.begun and self.people[self.event.who].insured_months is None):
            self.insured[self.event.who].append(Insured(year, months, monthly_income))

    def insured_pay(self, who: str) -> np.ndarray:
        """A month, in each year: the pay on which this person must contribute to 국민연금 anyway."""
        person, law = self.people[who], self._law
        pay = self.pay[who] * (person.gross or law["national_pension.a_value"]) * (person.work != "official")
        pay += (self.total("wage", who) + self.total("business", who)) / 12
        liable: np.ndarray = pay * (self.calendar.ages[who] < law["national_pension.contribution_age"])
        return liable

    def allow_income(self, chosen: int | None, allowed: Callable[[float], float]) -> None:
        """Refuses an insured income that the law would change."""
        least, most = allowed(0), allowed(MAX_WON)
        if chosen is not None and not least <= chosen <= most:
            self.refuse("income_range", least=(least, Unit.WON_EXACT), most=(most, Unit.WON_EXACT))

    def give(self, to: str | None, relation: str, amount: float, *taxed: float) -> None:
        self.gifts.append(Given(self.now.year - self.now.years_ago, self.event.who, to, relation, amount, *taxed))

    def pledge_home(self, monthly: float, opening_debt: float, home: Held | None) -> None:
        self.pledge = Pledge(self.now.year, monthly, opening_debt, home.market if home else 0)
        if home:
            self.hold(home._replace(pledged=True))

    def move_out(self) -> None:
        if home := self.held.home:
            if home.pledged:
                self.refuse("pledged")
            self.hold(home._replace(lived_in=False))
