"""Lays a situation out year by year for the kernel: everything that is the same on every path."""

from typing import Any, NamedTuple

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.caches import kept_a_while
from gotgan.household.model import Role
from gotgan.law import health
from gotgan.retirement.changes import Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.layout import STATE, TERMS, UNLIMITED, Terms
from gotgan.retirement.inputs import accounts, incomes, pay
from gotgan.retirement.inputs import situation as defaults
from gotgan.retirement.inputs.facts import HOUSING, Facts
from gotgan.retirement.inputs.situation import Situation

BORROWING_RATE = 0.065
_REGIONS = ("large_city", "city", "rural")


def lay_out(situation: Situation, years: int) -> tuple[Terms, Any]:
    """The terms of each year, and the opening state."""
    facts = situation.facts
    terms, opening = np.zeros(years, TERMS), np.zeros(1, STATE)
    prices = _markets(situation, terms)
    incomes.lay_out(situation, terms, prices)
    accounts.lay_out(situation, terms, opening, prices)
    pay.lay_out(situation, terms, prices)
    _costs(situation, terms)
    _home(situation, terms, opening)
    _property(situation, terms)
    terms["savings_first"] = situation["withdrawal_order"] == "savings_first"
    terms["draws_steadily"] = situation["withdrawal_order"] == "pension_steadily"
    opening["savings"] = sum(facts.savings.values())
    for factor in ("prices", "growth", "inflation"):
        opening[factor] = 1
    return terms, opening


def _markets(situation: Situation, terms: Terms) -> np.ndarray:
    """Returns the expected price level in the middle of each year."""
    facts, mix, stress = situation.facts, situation.uncertainty.mix, situation.choices.changes.stress
    length = terms["length"]
    length[:] = 1
    length[0] = facts.first_months / 12
    retires = situation.own.working_years
    inflation = np.full(len(terms), 1.0 + situation["inflation_rate"])
    if stress is Stress.HIGH_INFLATION:
        inflation[retires : retires + defaults.HIGH_INFLATION_YEARS] += defaults.HIGH_INFLATION_EXTRA
    half_inflation = terms["half_inflation"] = inflation ** (length / 2)
    terms["half_growth"] = (1 + situation["return_rate"]) ** (length / 2) / half_inflation
    terms["half_debt_growth"] = (1 + BORROWING_RATE) ** (length / 2) / half_inflation
    if stress is Stress.CRASH:
        terms["half_growth"][retires : retires + 1] *= (1 - defaults.CRASH * mix.stocks) ** 0.5

    savings = sum(facts.savings.values())
    taxed = mix.of(markets.TAXED_YIELDS) / mix.of(markets.RETURNS) * (1 - facts.isa / max(savings, 1))
    terms["taxed_yield"] = taxed * max(situation["return_rate"], 0)
    prices: np.ndarray = np.cumprod(half_inflation**2) / half_inflation
    return prices


def _costs(situation: Situation, terms: Terms) -> None:
    facts, years = situation.facts, len(terms)
    terms["survivor_share"] = situation.survivor_share
    terms["loan_payments_fixed"] = facts.loans.payments[:years]
    terms["debt_fixed"] = facts.loans.balances[:years]
    ended_before = defaults.premiums_ended_by_retirement(facts, situation.own)
    if facts.premiums_ended[years - 1] > ended_before:
        terms["premiums_ended"] = np.maximum(facts.premiums_ended[:years] - ended_before, 0)
        fall = (terms["premiums_ended"][-1] / 12, Unit.WON_PER_MONTH)
        situation.choices.assume("insurance", "premiums_end", fall=fall)
    for year, amount in situation.events:
        terms["one_off"][year : year + 1] += amount

    if situation["care_age"] is not None:
        ages = situation.own.ages[:years] - situation["care_age"]
        terms["care"] = 12 * situation["care_monthly"] * ((ages >= 0) & (ages < situation["care_years"]))
        terms["care_window"] = UNLIMITED
    elif situation["care_monthly"]:
        terms["care"], terms["care_window"] = 12 * situation["care_monthly"], situation["care_years"]


def _home(situation: Situation, terms: Terms, opening: Any) -> None:
    if move := situation.downsizing:
        terms["one_off"][move.year : move.year + 1] += move.released
    if pledge := situation.home_pension:
        terms["home_pension_starts"][pledge.year : pledge.year + 1] = 12 * pledge.monthly
        opening["home_debt_fixed"] = pledge.paid_before
    if situation.facts.home and not (move or pledge):
        situation.choices.assume("plan.home_pension", "home_kept")


def _property(situation: Situation, terms: Terms) -> None:
    facts, choices, household = situation.facts, situation.choices, situation.facts.household
    if not household.plan.law:
        return
    terms["has_sponsor"] = bool(household.employed_relative)
    if household.employed_relative is None:
        choices.assume("employed_relative", "regional_member")
    if household.region is None and facts.estates:
        choices.assume("region", "region")
    if any(facts.rents.values()):
        choices.assume("properties", "rent_costs", share=(incomes.TAXABLE_RENT_SHARE, Unit.RATE))
    choices.assume("law", "law_stays")

    move = situation.downsizing
    for year, kept in [(0, 1.0), *([(move.year, move.kept)] if move else [])]:
        later, assessed = terms[year:], _assess(facts, kept)
        later["property_above_allowance"], later["property_premium"] = assessed.above_allowance, assessed.premium
        for person in situation.people:
            later[person.part]["tax_base"] = assessed.owned[person.member.role]
            later[person.part]["property_premium"] = assessed.premium_alone[person.member.role]


class _Assessment(NamedTuple):
    above_allowance: float  # for 기초연금
    premium: float  # the household's, a month
    owned: dict[Role, float]  # the tax base. A tenant's deposit is charged, but is no part of the dependants' test
    premium_alone: dict[Role, float]


@kept_a_while
def _assess(facts: Facts, home_kept: float) -> _Assessment:
    law, household = facts.law, facts.household
    official = {it: it.official * (home_kept if it is facts.home else 1) for it in facts.estates}
    sole_home = [it.kind for it in facts.estates if it.kind in HOUSING] == ["home"]
    owned, rented = dict.fromkeys(Role, 0.0), dict.fromkeys(Role, 0.0)
    rented[Role.SELF] = health.tenant_tax_base(law, 0, household.monthly_rent or 0)
    for estate, value in official.items():
        if estate.kind in HOUSING:
            owned[estate.owner] += health.housing_tax_base(law, value, sole_home=sole_home)
        elif estate.kind == "lease_deposit":
            rented[estate.owner] += health.tenant_tax_base(law, value, 0)
    charged = {role: owned[role] + rented[role] for role in Role}
    allowance = law["basic_pension.property_allowance"][_REGIONS.index(household.region or _REGIONS[0])]
    return _Assessment(
        above_allowance=sum(official.values()) - allowance,
        premium=float(health.property_premium(law, round(sum(charged.values())))),
        owned=owned,
        premium_alone={role: float(health.property_premium(law, round(base))) for role, base in charged.items()},
    )
