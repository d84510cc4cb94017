"""What property costs and brings in each year, and how the means tests see it. Exact, at expected prices."""

from typing import NamedTuple

import numpy as np

from gotgan.household.caches import kept_a_while
from gotgan.household.timeline.calendar import Calendar
from gotgan.household.timeline.holdings import Held, Holdings
from gotgan.law import InForce, health, holding, premiums, rent, tax
from gotgan.law.holding import Holding
from gotgan.law.property import REAL_ESTATE, PropertyType, whole_years
from gotgan.law.rent import Letting


class Charges(NamedTuple):
    """For 건강보험. Each is by year, after any index of the owner."""

    tax_base_fixed: np.ndarray  # [owner]; a lease is charged, but is no part of the dependants' test
    premium_alone: np.ndarray  # [owner], a month
    premium: np.ndarray  # the household's


class Rents(NamedTuple):
    """[owner, year], in today's won."""

    on_scale: np.ndarray
    insured: np.ndarray  # all that is taxable, after costs
    tax_apart: np.ndarray  # with local tax


def holding_taxes(law: InForce, calendar: Calendar, years: tuple[Holdings, ...]) -> np.ndarray:
    """[재산세, 종부세][year], in today's won."""
    due, ages = np.zeros((2, len(years))), np.array(list(calendar.ages.values())).T.tolist()
    for year, owned in enumerate(_as_taxed(calendar, years)):
        if owned:
            due[:, year] = holding.holding_taxes(_law_of(law, calendar, year), owned, ages[year])
    return due / calendar.law_prices[: len(years)]


def charges(law: InForce, calendar: Calendar, years: tuple[Holdings, ...], home_loans: tuple[float, ...]) -> Charges:
    """`home_loans` is what is owed on the home in each year, in that year's won."""
    bases, alone, together = np.zeros((2, len(years))), np.zeros((2, len(years))), np.zeros(len(years))
    for year, (held, owned) in enumerate(zip(years, _as_taxed(calendar, years), strict=True)):
        then, prices = _law_of(law, calendar, year), calendar.law_prices[year]
        homes = [it for it in owned if it.kind == "housing"]
        sole_home = [it.kind_guessed for it in held.of_kind("housing")] == [False]
        mine = theirs = relief = 0.0
        for it in owned:
            base = holding.tax_base(then, it, sole_home=sole_home)
            mine, theirs = mine + base * it.shares[0], theirs + base * it.shares[1]
            if home_loans[year] and homes == [it]:
                relief = premiums.home_loan_deduction(then, home_loans[year], it.official, base)
        bases[:, year] = mine, theirs
        if not homes and held.is_housed:  # only someone with no home of their own is charged on a lease
            mine += health.tenant_tax_base(then, held.lease_deposit * prices, held.monthly_rent * prices)
        if mine + theirs:
            whole = together[year] = health.property_premium(then, mine + theirs - relief) / prices
            for owner, base in enumerate((mine, theirs)):
                alone[owner, year] = health.property_premium(then, base) / prices if mine and theirs else base and whole
    return Charges(bases, alone, together)


def rents(
    law: InForce, calendar: Calendar, years: tuple[Holdings, ...], *earners: tuple[tuple[float, float], ...]
) -> Rents:
    """Each of `earners` has, by year, (their other taxable income, rent from nothing listed), in today's won."""
    found = np.zeros((3, 2, len(years)))
    for year, held in enumerate(years):
        then, prices = _law_of(law, calendar, year), calendar.law_prices[year]
        for owner, by_year in enumerate(earners):
            other_income, unlisted = (it * prices for it in by_year[year])
            let = [
                Letting(12 * it.monthly_rent * prices, it.deposit_fixed, it.official * prices, kind, it.shares[owner])
                for it in held.properties
                if (kind := _let_as(it, held))
            ]
            got = rent.receipts(then, [*let, Letting(unlisted, kind="commercial")])
            if any(got):
                found[:, owner, year] = np.array(_declared(then, got, other_income)) / prices
    return Rents(*found)


def _let_as(held: Held, among: Holdings) -> PropertyType | None:
    if held.kind_guessed and among.of_kind("housing") == [held]:
        return "commercial"
    if held.kind in REAL_ESTATE:
        return held.kind
    return "commercial" if held.monthly_rent else None


def _declared(law: InForce, got: rent.Receipts, other_income: float) -> tuple[float, float, float]:
    """A small rent is taxed apart or on the scale, whichever costs less."""
    income, rules = rent.rental_income(law, got, other_income), law.rules("tax", tax.TaxRules)
    apart = rent.tax_apart(law, income)
    if apart:
        base = other_income + income.on_scale - law["tax.basic_deduction"]
        net = got.housing * (1 - law["rent.usual_expense_share"])
        if tax.on_the_scale(rules, base + net) - tax.on_the_scale(rules, base) < apart:
            return income.on_scale + net, income.on_scale + net, 0
    return income.on_scale, income.total, apart * (1 + rules.local_share)


def _law_of(law: InForce, calendar: Calendar, year: int) -> InForce:
    return law.in_year(calendar.law_years[year], calendar.inflation)


@kept_a_while
def _as_taxed(calendar: Calendar, years: tuple[Holdings, ...]) -> list[list[Holding]]:
    """Both sets of rules ask for it, and do so again under another law."""
    held_since = {it: it.bought(calendar.on) for held in set(years) for it in held.of_kind(*REAL_ESTATE) if it.official}
    return [
        [
            Holding(
                official=it.official * calendar.law_prices[year],
                kind=it.kind,  # type: ignore[arg-type]
                shares=it.shares,
                years_held=whole_years(held_since[it], calendar.day(year)),
                lived_in=it.lived_in,
                pledged=it.pledged,
            )
            for it in held.properties
            if it in held_since
        ]
        for year, held in enumerate(years)
    ]
