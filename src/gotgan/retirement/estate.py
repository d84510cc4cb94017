"""What a plan leaves behind, after tax through both deaths, on the path with no randomness."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from gotgan.household.events.kinds.gift import GIVERS
from gotgan.household.model import Role, age_on
from gotgan.household.timeline.holdings import Held
from gotgan.law import InForce, gifts, inheritance
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.projection import Projection, once
from gotgan.retirement.timeline.terms import HOME_LOAN_PREMIUM

USUAL_CHILDREN = 2
_GENERATION = 30
_BUSINESS = re.compile("사업|가업|법인|비상장|지분|회사|공장|가게|business|company|firm", re.IGNORECASE)

Relief = Literal["shared_home", "farm", "business", "only_child"]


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


@once
def left_by(projection: Projection, *, supposing: Relief | None = None, given: float = 0) -> Left:
    """The survivor takes everything, as in the plan. The heirs settle the first tax out of what is left at the end.

    The rest are for asking what a fact would change: that a relief is earned, and so much given to a child today.
    """
    situation, end = projection.situation, projection.situation.years - 1
    last = _relieved(projection, end, None, supposing)
    prices = float(projection.steady["prices"][end])
    gross = (last.assets - last.debts) / prices
    if not situation.facts.household.plan.law or gross <= 0:
        return Left(gross)
    income_tax = _income_tax(projection)
    without_gifts = last._replace(debts=last.debts + income_tax * prices)
    last = _with_gifts(projection, without_gifts, end, None, given)
    law = _law_at(projection, end)
    if len(situation.people) == 1:
        return Left(gross, 0, inheritance.inheritance_tax(law, last).total / prices, income_tax)

    dies, owner = min((max(year, 0), owner) for owner, year in enumerate(situation.last_years))
    first = _relieved(projection, dies, owner, supposing)
    first = _with_gifts(projection, first._replace(spouse_receives=first.net), dies, owner, given)
    if end - dies < law["transfers.gift_years"] and first.gifts:  # a gift is added back to one estate only
        last = without_gifts
    own = last._replace(assets=last.assets - first.net, financial=last.financial - max(first.financial, 0))
    both = inheritance.through_both_deaths(_law_at(projection, dies), first, own, end - dies, law)
    first_tax = min(both.first.total / float(projection.steady["prices"][dies]), gross - income_tax)
    return Left(gross, first_tax, both.second.total / prices, income_tax)


def may_be_a_business(situation: Situation, held: Held) -> bool:
    """Of which nobody said: by its name, or as the premises of someone self-employed."""
    if held.key < 0 or held.business_years is not None or held.monthly_rent or held.deposit_fixed:
        return False
    works_there = any(it.member.employment == "self_employed" for it in situation.people)
    return (held.kind == "commercial" and works_there) or (held.kind == "other" and bool(_BUSINESS.search(held.name)))


def _relieved(projection: Projection, year: int, owner: int | None, supposing: Relief | None) -> inheritance.Estate:
    """With the home, fields and business that earn a relief, each less the loans on it."""
    situation, estate = projection.situation, _estate(projection, year, owner)
    plan, holdings = situation.facts.household.plan, situation.life.holdings[year]

    def net(rows: list[Held]) -> float:
        prices = float(projection.steady["prices"][year])
        left = (max(it.market * prices - _owed_on(projection, it, year), 0) for it in rows)
        return sum(value * (1 if owner is None else it.shares[owner]) for value, it in zip(left, rows, strict=True))

    homes = holdings.of_kind("housing")
    is_shared = owner is None and len(homes) == 1 and homes[0].lived_in and situation.facts.household.children != ()
    if is_shared and (plan.heir_shares_home or supposing == "shared_home"):
        estate = estate._replace(shared_home=net(homes))
    if supposing == "only_child":
        estate = estate._replace(children=1)
    if plan.heir_farms or supposing == "farm":
        estate = estate._replace(farm=net([it for it in holdings.of_kind("farmland") if not it.idle]))
    supposed = supposing == "business"
    if firms := [
        it for it in holdings.properties if it.business_years or (supposed and may_be_a_business(situation, it))
    ]:
        years = max(it.business_years or _GENERATION for it in firms) + year
        estate = estate._replace(business=net(firms), years_in_business=years)
    return estate


def _owed_on(projection: Projection, held: Held, year: int) -> float:
    debts, prices = projection.situation.life.debts, float(projection.steady["prices"][year])
    # Heirs never owe more on a home pension than the home fetches.
    pledged = min(_home_loan(projection, year), held.market) * prices if held.pledged else 0
    return pledged + sum(float(it.owed[year + 1]) for it in debts if it.secured_on == held.key)


def _law_at(projection: Projection, year: int) -> InForce:
    situation = projection.situation
    return situation.trace.law("estate").in_year(situation.calendar.law_years[year], situation.calendar.inflation)


@once
def _estate(projection: Projection, year: int, owner: int | None) -> inheritance.Estate:
    """At the end of that year and in its won: one spouse's part, or everything."""
    situation, state = projection.situation, projection.steady[year]
    household, prices = situation.facts.household, float(state["prices"])
    held = {it.key: it for it in situation.life.holdings[year].properties if it.kind != "vehicle"}
    shares = {key: 1 if owner is None else it.shares[owner] for key, it in held.items()}
    financial, part = float(state["wealth"]), 1.0
    if owner is not None:
        person = situation.people[owner]
        part = float(projection.terms[person.part]["owns"][year])
        financial = float(state["savings"] * part + state[person.part]["account"])
    financial = financial * prices + _from_policies(situation, year, owner)
    loans = part * sum(float(it.owed[year + 1]) for it in situation.life.debts if it.secured_on not in held)
    loans += sum(_owed_on(projection, it, year) * shares[key] for key, it in held.items())
    births = [it.birth_date for it in household.children or ()]
    ages = [age_on(born, situation.calendar.day(year + 1)) for born in births if born]
    return inheritance.Estate(
        assets=financial + sum(it.market * shares[key] for key, it in held.items()) * prices,
        financial=financial - loans,
        debts=loans + sum(it.deposit_fixed * shares[key] for key, it in held.items()),
        children=USUAL_CHILDREN if household.children is None else len(births),
        minors=tuple(age for age in ages if age < situation.facts.law["transfers.adult_age"]),
        disabled=tuple(_disabled_heirs(situation, year, owner)),
    )


def _from_policies(situation: Situation, year: int, owner: int | None) -> float:
    """One that paid out on the first death is in the survivor's savings. The rest pay on this one, or are cashed."""
    facts, day, paid = situation.facts, situation.calendar.day(year + 1), 0
    for policy in facts.household.insurance or ():
        whose = int(facts.owner(policy.owner) is not Role.SELF)
        if owner not in (None, whose) or (policy.cover_until and policy.cover_until < day):
            continue
        if not policy.death_benefit:
            paid += policy.surrender_value or 0
        elif owner is not None or situation.last_years[whose] >= year:
            paid += policy.death_benefit
    return paid


def _disabled_heirs(situation: Situation, year: int, owner: int | None) -> Iterator[tuple[int, str]]:
    """An unknown sex is taken as male, and an unknown age as a generation younger."""
    day, household = situation.calendar.day(year + 1), situation.facts.household
    for child in household.children or ():
        if child.disabled:
            age = age_on(child.birth_date, day) if child.birth_date else situation.own.age + year - _GENERATION
            yield max(age, 0), child.sex or "male"
    if owner is not None and (survivor := situation.people[1 - owner]).member.disabled:
        yield int(survivor.ages[year]), survivor.member.sex or "male"


def _with_gifts(
    projection: Projection, estate: inheritance.Estate, year: int, owner: int | None, given: float
) -> inheritance.Estate:
    situation, law = projection.situation, _law_at(projection, year)
    for it in situation.life.gifts:
        giver = GIVERS[it.relation]
        window = law["transfers.gift_years" if giver in inheritance.TO_HEIRS else "transfers.others_gift_years"]
        is_theirs = giver != "spouse" if owner is None else it.giver == situation.people[owner].role
        if is_theirs and 0 <= year - it.year < window:
            estate = estate.with_gift(giver, it.amount, it.base, it.assessed)
    if given and year < law["transfers.gift_years"]:
        taxed = gifts.gift_tax(law, gifts.Gift(given))
        estate = estate.with_gift("parent", given, taxed.base, taxed.assessed)
    return estate


@once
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
