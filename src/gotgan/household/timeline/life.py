"""What an event is handed: the ledger, with the dealings that several kinds share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from gotgan.base.figures import Unit
from gotgan.base.validation import MAX_WON
from gotgan.household.timeline import debts, purchases, sales
from gotgan.household.timeline.debts import Debt
from gotgan.household.timeline.holdings import HOMES, OFFICETEL, OFFICIAL_TO_MARKET, Held, Kind, shares_of
from gotgan.household.timeline.ledger import WORTH_ASKING, Ledger
from gotgan.household.timeline.postings import Borrowing, Given, Insured, Pledge, Quantity
from gotgan.law import acquisition, loans, pension_options
from gotgan.law.property import PROPERTY, REAL_ESTATE

USUAL_MOVING_COST = 2_000_000  # packers and cleaning for a flat; a planning value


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
            law, today = self.law.untraced, self.calendar.on
            rate = debt.fee_rate or float(loans.typical_fee_rate(law, today, mortgage=debt.mortgage))
            most = 0 if debt.fee_rate == 0 else loans.prepayment_fee(law, amount, rate, today, self.day) / self.prices
            if most:
                shown: dict[str, Quantity] = {"name": (debt.name, Unit.WORDS), "most": (round(most, -3), Unit.WON)}
                self.assume("no_prepayment_fee", None, ask=most >= WORTH_ASKING, **shown)

    def borrow(
        self,
        name: str | None,
        amount_fixed: float,
        rate: float,
        months: int,
        on: Held | None,
        from_a_bank: bool = True,
        **terms: bool,
    ) -> None:
        """`terms` are those of `loans.Mortgage` that only the event knows."""
        year, source = self.now.year, self.now.planned.source
        if not amount_fixed:
            return
        if not from_a_bank:
            self.assume("policy_loan", name=(name, Unit.WORDS))
        elif self.lawful:
            tested = self._as_tested(rate, months, on)._replace(**terms)
            home = on if on and on.kind == "housing" else None
            self.borrowings.append(Borrowing(amount_fixed, tested, bool(home), self.now))
            if home and home.location is None:
                self._ask_where(home, amount_fixed, tested)
        self.debts.append(
            debts.new(name, source, amount_fixed, rate, months, self.calendar, year, on.key if on else None)
        )
        self.receive_fixed(amount_fixed)

    def _ask_where(self, home: Held, amount_fixed: float, tested: loans.Mortgage) -> None:
        """Where a bank would lend it only outside the capital area."""
        tested, law = tested._replace(yearly_income=tested.yearly_income or None), self.law_at_todays_prices
        most = loans.loan_limit(law, tested._replace(capital_area=True)).most
        if most < min(amount_fixed, loans.loan_limit(law, tested).most):
            place = f"properties[{home.key}]" if home.key >= 0 else self.now.planned.place
            shown = {"name": (home.name, Unit.WORDS), "most": (round(most / self.prices, -4), Unit.WON)}
            self.assume("lent_outside_the_capital", f"{place}.location", ask=True, **shown)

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
            capital_area=bool(on and on.kind == "housing" and on.location == "capital"),
            purchase=False,
            homes_kept=sum(not self.leaves_within(it, 1) for it in others) if on and on.kind == "housing" else 0,
        )

    def part_with(self, held: Held) -> None:
        """Its loans are repaid. Its tenant's deposit is left to the caller."""
        if held.pledged:
            self.refuse("pledged")
        for debt in self.debts_on(held):
            self.repay(debt)
        self.hold(without=[held])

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

    def new_property(self, name: str, kind: Kind, value: float) -> Held:
        held = Held(self.new_key(), name, kind, shares_of(self.event.who), value, value * OFFICIAL_TO_MARKET)
        return held._replace(officetel=bool(OFFICETEL.search(name)))

    def acquire(self, held: Held, price: float, **known: Any) -> Held:
        """Pays that price, the tax on its whole cost, and the broker unless some was paid before. See `Buyer`."""
        paid_before = held.cost_fixed or 0
        held = held._replace(bought_on=self.day, cost_fixed=paid_before + price * self.prices, expenses_fixed=0)
        held = held._replace(way="purchase", regulated_when_bought=held.was_regulated)
        self.receive(-price)
        if self.lawful:
            tax = purchases.on_buying(self, held, purchases.Buyer(**known))
            fee = 0 if paid_before else self.brokers_fee(held, price)
            self.pay_tax(tax)
            self.pay_fee(fee)
            held = held._replace(expenses_fixed=tax + fee)
        self.hold(held)
        return held

    def dispose(self, held: Held, price: float, **told: Any) -> None:
        """Receives its price, less tax, the fee and the tenant's deposit."""
        fee = self.brokers_fee(held, price) if told.get("years_at_notice") is None else 0
        self.receive(price)
        self.pay_fee(fee)
        self.pay_tax(sales.gains_tax(self, held, price, fee, **told))
        self.receive_fixed(-held.deposit_fixed)
        purchases.claw_back(self, held, parted=True)

    def hand_over(self, held: Held, debt_fixed: float, **told: Any) -> None:
        """A gift. 부담부증여: the debt that goes with it is a sale."""
        self.pay_tax(sales.gains_tax(self, held, held.market, 0, debt_fixed / (held.market * self.prices)))
        purchases.claw_back(self, held, parted=True)
        if self.lawful and held.kind in REAL_ESTATE:
            due = purchases.on_giving(self, held, debt_fixed, **told)
            self.now.recipients_acquisition_tax = due / self.prices

    def brokers_fee(self, held: Held, price: float) -> float:
        if not self.lawful or held.kind not in PROPERTY:
            return 0
        if held.officetel and held.kind == "housing":
            return acquisition.officetel_fee(self.law, price * self.prices).total
        return acquisition.sale_fee(self.law, price * self.prices, "housing" if held.kind in HOMES else held.kind).total

    def pay_for_moving(self, cost: float | None, times: int = 1) -> None:
        if cost is None and self.lawful:
            cost = USUAL_MOVING_COST
            self.assume("moving_cost", "plan.events", cost=(cost, Unit.WON))
        self.pay_fee((cost or 0) * times * self.prices)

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

    def insure(self, year: int, months: float, monthly_income: float, earned_in: int | None = None) -> None:
        """A stated pension already counts on the payments that are being made."""
        if not (self.now.begun and self.people[self.event.who].insured_months is None):
            self.insured[self.event.who].append(Insured(year, months, monthly_income, earned_in))

    def pay_for_months(self, whole: float, count: int | None, most: int) -> None:
        """At once, or in monthly instalments that bear interest and must end while the record is open."""
        closed, calendar, start = self.may_pay_in_until(), self.calendar, self.now.year
        if not count or count == 1:
            return self.receive(-whole)
        most = min(most, int(calendar.first_month_of[closed] - calendar.first_month_of[start]))
        if count > most:
            self.refuse("too_many_instalments", most=most)
        waits = np.arange(count)
        paid = np.array(pension_options.instalments(self.law, whole, count), float)
        years = calendar.first_month_of.searchsorted(calendar.first_month_of[start] + waits, side="right") - 1
        in_todays_won = paid / (1 + calendar.inflation) ** ((waits + 1) / 12)
        self.assume("instalments", count=(count, Unit.NUMBER), interest=(max(paid.sum() - whole, 0), Unit.WON))
        return self.post("personal_cost", np.bincount(years, in_todays_won, len(calendar.lengths)) / calendar.lengths)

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

    def pledge_home(self, monthly: float, opening_debt: float, home: Held | None, preferential: float = 0) -> None:
        self.pledge = Pledge(self.now.year, monthly, opening_debt, home.market if home else 0, preferential)
        if home:
            self.hold(home._replace(pledged=True))

    def move_out(self) -> None:
        if home := self.held.home:
            if home.pledged:
                self.refuse("pledged")
            self.hold(home._replace(lived_in=False))
            self.put_to_another_use(home)

    def put_to_another_use(self, held: Held) -> None:
        purchases.claw_back(self, held, parted=False)
