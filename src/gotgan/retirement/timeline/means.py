"""What the means tests see beyond income and property, the reliefs that turn on them, and what policies pay."""

import re

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.model import Household, Property, age_on
from gotgan.household.timeline.holdings import Held
from gotgan.law import InForce, basic_pension, gifts, health, premiums
from gotgan.law.property import whole_years
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation

CAR_KEEPS = 0.85  # of its assessed value, each year
_MEMBERSHIP = re.compile("회원권|membership", re.IGNORECASE)
_A_PASS = re.compile("헬스|필라테스|요가|수영|gym", re.IGNORECASE)  # prepaid use, which is no 회원권 in tax law
_NOT_A_CAR = re.compile("트럭|화물|트랙터|굴[삭착]기|지게차|truck|tractor", re.IGNORECASE)


def lay_out(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    _policies(situation, terms, prices)
    household = situation.facts.household
    if not household.plan.law:
        return
    _imputed_income(situation, terms, prices)
    _premium_reliefs(situation, terms, prices)


def _policies(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    facts, calendar = situation.facts, situation.calendar
    for policy in facts.household.insurance or ():
        if not (policy.surrender_value or policy.death_benefit or policy.maturity_benefit):
            continue
        owner = next(it for it in situation.people if it.role is facts.owner(policy.owner))
        months = calendar.months_until(policy.cover_until) if policy.cover_until else 12 * len(terms)
        covered = calendar.share_before(months)[: len(terms)] >= 0.5
        terms["policies_fixed"] += covered * (policy.surrender_value or 0)
        if policy.death_benefit:  # as the year after the death opens
            terms[owner.part]["death_benefit_fixed"] += np.append(months >= 0, covered[:-1]) * policy.death_benefit
        if policy.maturity_benefit and months >= 0:
            year = min(int(calendar.first_month_of.searchsorted(months, side="right")) - 1, len(terms))
            paid = policy.maturity_benefit / prices[min(year, len(terms) - 1)]
            situation.post("maturity", owner, terms["one_off"], year, paid)


def in_full_today(law: InForce, row: Property) -> bool:
    """Whether the test for 기초연금 counts all of its value as a month's income."""
    if row.kind != "vehicle":
        return _is_a_membership(row.kind, row.name, row.counts_in_full)
    is_old = row.bought_on and whole_years(row.bought_on, law.day) >= law["basic_pension.old_car_years"]
    is_dear = (row.official_value or row.market_value or 0) >= dear_car(law)
    return is_dear and not is_old and _is_a_car(row.name, row.counts_in_full)


def _is_a_membership(kind: str, name: str, stated: bool | None) -> bool:
    by_name = bool(_MEMBERSHIP.search(name)) and not _A_PASS.search(name)
    return kind == "other" and (by_name if stated is None else stated)


def _is_a_car(name: str, stated: bool | None) -> bool:
    """Only one that carries people can be a 고급자동차."""
    return not _NOT_A_CAR.search(name) if stated is None else stated


def stated_in_full(situation: Situation, held: Held) -> bool | None:
    return (situation.facts.household.properties or ())[held.key].counts_in_full if held.key >= 0 else None


def counted_in_full(
    situation: Situation, held: Held, least_car: float, prices: np.ndarray, *, lorries: bool = False
) -> np.ndarray:
    """By year, in today's won: a membership, or a car while it is worth so much and is not old."""
    stated, calendar = stated_in_full(situation, held), situation.calendar
    if held.kind != "vehicle":
        return np.full(len(prices), held.official * _is_a_membership(held.kind, held.name, stated))
    worth, age = assessed_car(situation, held, len(prices)), calendar.first_month_of[: len(prices)] / 12
    if held.bought_on:
        age = age - calendar.months_until(held.bought_on) / 12
    counts = (worth >= least_car) & (age < situation.trace.law("recognised_income")["basic_pension.old_car_years"])
    counted: np.ndarray = worth / prices * counts * (stated is not False if lorries else _is_a_car(held.name, stated))
    if counted.any():
        situation.choices.assume("properties", "car_falls", share=(1 - CAR_KEEPS, Unit.RATE))
    return counted


def assessed_car(situation: Situation, held: Held, years: int) -> np.ndarray:
    """In each year's won."""
    worth: np.ndarray = held.official * CAR_KEEPS ** (situation.calendar.first_month_of[:years] / 12)
    return worth


def _imputed_income(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    law, childs_home = situation.trace.law("recognised_income"), situation.facts.household.childs_home_value
    for span, held in situation.spans:
        for it in held.of_kind("vehicle", "other"):
            terms["imputed_income"][span] += counted_in_full(situation, it, dear_car(law), prices)[span]
        if childs_home and not (held.home and held.home.key < 0):  # until they buy their own
            levels = prices[span].tolist()
            terms["imputed_income"][span] += [
                basic_pension.free_housing_income(law, childs_home * level) / level for level in levels
            ]


def dear_car(law: InForce) -> float:
    return float(law["basic_pension_terms.luxury_car"])


def _premium_reliefs(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    household, law, people = situation.facts.household, situation.trace.law("health_premium"), situation.people
    for person in people:
        if person.member.business_registered is False:
            mine = terms[person.part]
            profit = taxed_profit(mine)
            mine["spared_business"] = profit * (profit * prices <= law["health.dependant_unregistered_limit"])
    if any(map(is_severely_disabled, people)):
        terms["care_relief"] = law["health.care_relief"]
    if is_rural(household):
        business = sum(taxed_profit(terms[it.part]) + terms[it.part]["insured_rent"] for it in people) * prices
        farmer = any(it.member.registered_farmer for it in people)
        terms["rural_relief"] = [premiums.rural_relief(law, it, farmer=farmer) for it in business.tolist()]
        terms["most_relief"] = law["health.most_relief"]
        if farmer:
            terms["farmer_share"], terms["farmer_in_full_to"], terms["farmer_none_from"] = premiums.farmers_terms(law)


def taxed_profit(mine: Terms) -> np.ndarray:
    profit: np.ndarray = mine["business"] - mine["crops"]
    return profit


def is_rural(household: Household) -> bool:
    """As 건강보험 has it, which is wider than the `region` of 기초연금."""
    return household.region == "rural" if household.in_township is None else household.in_township


def is_a_lone_woman(situation: Situation) -> bool:
    return len(situation.people) == 1 and situation.own.member.sex == "female"


def poverty_relief(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    if situation.facts.household.shares_health_bill is False:
        law, people = situation.trace.law("health_premium"), situation.people
        bases = terms["own"]["tax_base_fixed"] + terms["spouse"]["tax_base_fixed"]
        for span, held in situation.spans:
            if not held.of_kind("housing"):
                bases[span] += health.tenant_tax_base(law, held.lease_deposit, held.monthly_rent) * prices[span]
        terms["relief_limit_fixed"], terms["most_relief"] = relief_limit(law), law["health.most_relief"]
        for person in people:
            terms[person.part]["poverty_relief"] = [
                poverty_relief_in(situation, law, person, *year) for year in enumerate(bases.tolist())
            ]


def poverty_relief_in(situation: Situation, law: InForce, person: Person, year: int, tax_base: float) -> float:
    """For being old, a single parent or disabled, if the household has next to no income."""
    member, children = person.member, situation.facts.household.children or ()
    found = [premiums.elderly_relief(law, int(person.ages[year]), 0, tax_base, lone_woman=is_a_lone_woman(situation))]
    if len(situation.people) == 1:
        ages = (age_on(it.birth_date, situation.calendar.day(year)) for it in children if it.birth_date)
        found += [premiums.single_parents_relief(law, age, 0, tax_base) for age in ages]
    if member.disabled or any(it.disabled for it in children):
        found.append(premiums.disability_relief(law, 0, tax_base, severe=is_severely_disabled(person)))
    return max(found)


def is_severely_disabled(person: Person) -> bool:
    return bool(person.member.disabled and person.member.severely_disabled)


def relief_limit(law: InForce) -> float:
    """The most income in a year with which a household has any `poverty_relief`."""
    return float(max(row[1] for row in law["health.elderly_relief"]))


def gifts_counted(situation: Situation, years: int) -> np.ndarray:
    """Giving it away does not at once take it out of a means test."""
    counted, calendar, left = np.zeros(years), situation.calendar, 0.0
    law, couple = situation.trace.law("recognised_income"), len(situation.people) > 1
    for year in range(min((it.year for it in situation.life.gifts), default=years), years):
        row = max(year, 0)
        left += sum(it.amount for it in situation.life.gifts if it.year == year and it.relation != "spouse")
        if left:
            counted[row] = left / calendar.law_prices[row]
            then = law.in_year(calendar.law_years[row], calendar.inflation)
            left = gifts.still_counted(then, left, 12 * calendar.lengths[year] if year >= 0 else 12, couple=couple)
    return counted
