"""What a plan leaves behind, after tax through both deaths, on the path with no randomness."""

from typing import NamedTuple

import numpy as np

from gotgan.household.model import age_on
from gotgan.law import InForce, inheritance
from gotgan.retirement.projection import Projection
from gotgan.retirement.timeline.terms import HOME_LOAN_PREMIUM

USUAL_CHILDREN = 2


class Left(NamedTuple):
    """In today's won."""

    gross: float  # accounts, property and policies, less debts
    first_tax: float = 0  # 상속세 when the first spouse dies
    second_tax: float = 0
    income_tax: float = 0  # that is still owed on pension accounts

    @property
    def tax(self) -> float:
        return self.first_tax + self.second_tax + self.income_tax

    @property
    def net(self) -> float:
        return self.gross - self.tax


def left_by(projection: Projection) -> Left:
    """The survivor takes everything, as in the plan. The heirs settle the first tax out of what is left at the end."""
    situation, end = projection.situation, projection.situation.years - 1
    last = _estate(projection, end, None)
    prices = float(projection.steady["prices"][end])
    gross = (last.assets - last.debts) / prices
    if not situation.facts.household.plan.law or gross <= 0:
        return Left(gross)
    income_tax = _income_tax(projection)
    last = _with_gifts(projection, last._replace(debts=last.debts + income_tax * prices), end)
    law = _law_at(projection, end)
    if len(situation.people) == 1:
        return Left(gross, 0, inheritance.inheritance_tax(law, last).total / prices, income_tax)

    dies, owner = min((max(year, 0), owner) for owner, year in enumerate(situation.last_years))
    first = _estate(projection, dies, owner)
    first = _with_gifts(projection, first._replace(spouse_receives=first.net), dies, owner)
    if end - dies < law["transfers.gift_years"] and first.gifts:  # a gift is added back to one estate only
        last = last._replace(gifts=0, gifts_base=0, gifts_tax=0)
    own = last._replace(assets=last.assets - first.net, financial=last.financial - max(first.financial, 0))
    both = inheritance.through_both_deaths(_law_at(projection, dies), first, own, end - dies, law)
    first_tax = min(both.first.total / float(projection.steady["prices"][dies]), gross - income_tax)
    return Left(gross, first_tax, both.second.total / prices, income_tax)


def _law_at(projection: Projection, year: int) -> InForce:
    situation = projection.situation
    return situation.trace.law("estate").in_year(situation.calendar.law_years[year], situation.calendar.inflation)


def _estate(projection: Projection, year: int, owner: int | None) -> inheritance.Estate:
    """At the end of that year and in its won: one spouse's part, or everything."""
    situation, state = projection.situation, projection.steady[year]
    household, prices = situation.facts.household, float(state["prices"])
    held = {it.key: it for it in situation.life.holdings[year].properties if it.kind != "vehicle"}
    shares: dict[int | None, float] = {key: 1 if owner is None else it.shares[owner] for key, it in held.items()}
    financial, part = float(state["wealth"]), 1.0
    policies = household.insurance or ()
    if owner is not None:
        person = situation.people[owner]
        part = float(projection.terms[person.part]["owns"][year])
        financial = float(state["savings"] * part + state[person.part]["account"])
        policies = tuple(it for it in policies if situation.facts.owner(it.owner) is person.role)
    financial = financial * prices + sum(it.surrender_value or 0 for it in policies)
    loans = sum(float(it.owed[year + 1]) * shares.get(it.secured_on, part) for it in situation.life.debts)
    for key, it in held.items():
        if it.pledged:  # heirs never owe more on a home pension than the home fetches
            loans += min(_home_loan(projection, year), it.market) * prices * shares[key]
    births = [it.birth_date for it in household.children or ()]
    ages = [age_on(born, situation.calendar.day(year + 1)) for born in births if born]
    return inheritance.Estate(
        assets=financial + sum(it.market * shares[key] for key, it in held.items()) * prices,
        financial=financial - loans,
        debts=loans + sum(it.deposit_fixed * shares[key] for key, it in held.items()),
        children=USUAL_CHILDREN if household.children is None else len(births),
        minors=tuple(age for age in ages if age < situation.facts.law["transfers.adult_age"]),
    )


def _with_gifts(
    projection: Projection, estate: inheritance.Estate, year: int, owner: int | None = None
) -> inheritance.Estate:
    situation = projection.situation
    window = _law_at(projection, year)["transfers.gift_years"]
    giver = None if owner is None else situation.people[owner].role
    recent = [
        it
        for it in situation.life.gifts
        if it.relation == "child" and 0 <= year - it.year < window and giver in (None, it.giver)
    ]
    return estate._replace(
        gifts=sum(it.amount for it in recent),
        gifts_base=sum(it.base for it in recent),
        gifts_tax=sum(it.assessed for it in recent),
    )


def _income_tax(projection: Projection) -> float:
    """On a death, an account is paid out at the rates for a pension."""
    situation, state = projection.situation, projection.steady[-1]
    local, due = 1 + situation.trace.law("estate").floats["tax.local_share"], 0.0
    for person in situation.people:
        mine, terms = state[person.part], projection.terms[person.part][situation.years - 1]
        severance = min(mine["severance_fixed"] / state["prices"], mine["account"])
        deferred_rate = mine["deferred_tax_fixed"] / max(mine["severance_fixed"], 1)
        due += severance * deferred_rate * terms["severance_tax_share"]
        due += (mine["account"] - severance) * terms["rate_for_age"] * local
    return max(float(due), 0)


def _home_loan(projection: Projection, last_year: int) -> float:
    """Everything that 주택연금 has paid, with its interest and guarantee fees."""
    situation, law = projection.situation, projection.situation.trace.law("estate")
    if not (pledge := situation.life.pledge):
        return 0
    growth = 1 + (HOME_LOAN_PREMIUM + law.floats["home_pension.yearly_fee"]) / (1 + situation["inflation_rate"])
    length = projection.terms["length"][pledge.year : last_year + 1]
    paid = projection.steady["home_pension"][pledge.year : last_year + 1] * length
    years_left = length.sum() - np.cumsum(length) + length / 2
    opening = pledge.opening_debt + pledge.home_value * law.floats["home_pension.first_fee"]
    return float(opening * growth ** length.sum() + paid @ growth**years_left)
