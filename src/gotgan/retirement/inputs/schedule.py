"""Lays a situation out year by year for the kernel: everything that is the same on every path."""

from functools import lru_cache
from typing import Any

import numpy as np

from gotgan.figures import Unit
from gotgan.household.model import Role
from gotgan.law import InForce, health
from gotgan.retirement.changes import Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.layout import STATE, TERMS
from gotgan.retirement.inputs import incomes
from gotgan.retirement.inputs import situation as defaults
from gotgan.retirement.inputs.facts import HOUSING, Estate
from gotgan.retirement.inputs.situation import Situation

Terms = Any  # an array of TERMS, or one person's part of it

BORROWING_RATE = 0.065
_REGIONS = ("large_city", "city", "rural")
_NO_LIMIT = 1e30


def lay_out(situation: Situation, years: int) -> tuple[Terms, Any]:
    """The terms of each year, and the opening state."""
    facts = situation.facts
    terms, opening = np.zeros(years, TERMS), np.zeros(1, STATE)
    prices = _markets(situation, terms)
    incomes.lay_out(situation, terms, opening, prices)
    _costs(situation, terms)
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
    retires = situation.own.year_at(situation.own.retirement_age)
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
    if facts.loans.usual_monthly and (terms["may_borrow"] * (terms["debt_fixed"] == 0)).any():
        situation.choices.assume("loans", "freed_payment")
    for year, amount in (*situation.events, *filter(None, [situation.downsizing])):
        terms["one_off"][year : year + 1] += amount
    if situation.home_pension:
        year, monthly = situation.home_pension
        terms["home_pension_starts"][year : year + 1] = monthly * 12

    if situation["care_age"] is not None:
        ages = situation.own.ages[:years] - situation["care_age"]
        terms["care"] = 12 * situation["care_monthly"] * ((ages >= 0) & (ages < situation["care_years"]))
        terms["care_window"] = _NO_LIMIT
    elif situation["care_monthly"]:
        terms["care"], terms["care_window"] = 12 * situation["care_monthly"], situation["care_years"]


def _property(situation: Situation, terms: Terms) -> None:
    facts, choices = situation.facts, situation.choices
    household, law = facts.household, facts.law
    if facts.home and not situation.home_pension and not situation.downsizing:
        choices.assume("plan.home_pension", "home_kept")
    if not household.plan.law:
        return
    terms["has_sponsor"] = bool(household.employed_relative)
    if household.employed_relative is None:
        choices.assume("employed_relative", "regional_member")
    if household.region is None and facts.estates:
        choices.assume("region", "region")
    if any(it.monthly_rent for it in facts.estates):
        choices.assume("properties", "rent_costs", share=(incomes.TAXABLE_RENT_SHARE, Unit.RATE))
    choices.assume("law", "law_stays")

    periods = [(0, 1.0)]
    if situation.downsizing and facts.home:
        periods.append((situation.downsizing[0], 1 - situation.downsizing[1] / facts.home.market))
    allowance = law["basic_pension.property_allowance"][_REGIONS.index(household.region or _REGIONS[0])]
    for year, kept in periods:
        official = {it: it.official * (kept if it is facts.home else 1) for it in facts.estates}
        later = terms[year:]
        later["property_above_allowance"] = sum(official.values()) - allowance
        bases = _tax_bases(law, official, household.monthly_rent or 0)
        later["property_premium"] = _property_premium(law, sum(bases.values()))
        for part, role in zip(incomes.PARTS, Role, strict=True):
            # A tenant's deposit is charged, but is no part of the dependants' property test.
            later[part]["tax_base"] = bases[role, True]
            later[part]["property_premium"] = _property_premium(law, bases[role, True] + bases[role, False])


def _tax_bases(law: InForce, official: dict[Estate, float], monthly_rent: int) -> dict[tuple[Role, bool], float]:
    """By (owner, whether it is owned rather than rented)."""
    bases = {(role, owned): 0.0 for role in Role for owned in (True, False)}
    bases[Role.SELF, False] = health.tenant_tax_base(law, 0, monthly_rent)
    homes = [it for it in official if it.kind in HOUSING]
    for estate, value in official.items():
        if estate in homes:
            sole_home = len(homes) == 1 and estate.kind == "home"
            bases[estate.owner, True] += health.housing_tax_base(law, value, sole_home=sole_home)
        elif estate.kind == "lease_deposit":
            bases[estate.owner, False] += health.tenant_tax_base(law, value, 0)
    return bases


@lru_cache(256)
def _property_premium(law: InForce, tax_base: float) -> float:
    return float(health.property_premium(law, round(tax_base)))
