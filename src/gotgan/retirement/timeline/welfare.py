"""기초생활보장, for a household that would claim it: all of the test that is the same on every path."""

import numpy as np

from gotgan.household.model import Household, age_on
from gotgan.household.timeline.holdings import Holdings
from gotgan.law import InForce, livelihood
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.timeline import means

CLAIMS = ("claims_livelihood_benefit", "claims_housing_benefit", "claims_medical_aid")
_ADULT_AGE = 19  # from which a child is taken to have left the household


def lay_out(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    household, calendar = situation.facts.household, situation.calendar
    if not is_claimed(household):
        return
    for field in (it for it in CLAIMS if getattr(household, it)):
        situation.choices.assume(field, field)
    law, area = situation.trace.law("other_income"), area_of(household)
    terms["livelihood_claimed"] = bool(household.claims_livelihood_benefit)
    terms["welfare_home_pension"] = law["livelihood.home_pension_share"] if situation.life.pledge else 0
    _earnings(situation, terms, prices)
    _property(situation, terms, prices)
    for year, (mine, held) in enumerate(zip(terms, situation.life.holdings, strict=False)):
        then, level = law.in_year(calendar.law_years[year], calendar.inflation), calendar.law_prices[year]
        sizes = [size(situation, year, adults) for adults in (1, 2)]
        alone, couple = (livelihood.standards(then, it) for it in sizes)
        mine["welfare_alone"], mine["welfare_couple"] = alone.livelihood / level, couple.livelihood / level
        if household.claims_medical_aid:
            mine["medical_multiple"] = alone.medical / alone.livelihood
        if household.claims_housing_benefit and is_a_tenant(held):
            mine["housing_multiple"], lease = alone.housing / alone.livelihood, (held.monthly_rent, held.lease_deposit)
            mine["housing_alone"], mine["housing_couple"] = (
                livelihood.rent_covered(then, lease[0] * level, lease[1] * level, area, it) / level for it in sizes
            )
            _, mine["housing_own_share"], least, _ = then["livelihood.rent_terms"]
            mine["housing_least"] = least / level


def is_claimed(household: Household) -> bool:
    return any(getattr(household, it) for it in CLAIMS)


def area_of(household: Household) -> livelihood.Area:
    """Where it is not stated, the least generous that the region allows."""
    return household.livelihood_area or ("metropolitan" if household.region in (None, "large_city") else "elsewhere")


def is_a_tenant(held: Holdings) -> bool:
    return not held.home and bool(held.monthly_rent or held.lease_deposit)


def size(situation: Situation, year: int, adults: int) -> int:
    births = (it.birth_date for it in situation.facts.household.children or () if it.birth_date)
    minors = sum(0 <= age_on(born, situation.calendar.day(year)) < _ADULT_AGE for born in births)
    return min(adults + minors, livelihood.LARGEST_HOUSEHOLD)


def _earnings(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    law = situation.trace.law("other_income")
    for person in situation.people:
        mine = terms[person.part]
        monthly = ((mine["wage"] + mine["business"]) / 12 * prices).tolist()
        years = list(zip(monthly, person.ages.tolist(), strict=False))
        mine["welfare_earnings"] = [livelihood.counted_earnings(law, *it) for it in years] / prices
        if situation.facts.household.claims_medical_aid:
            mine["medical_earnings"] = [livelihood.earnings_for_medical_aid(law, *it) for it in years] / prices


def _property(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    law, years, area = situation.trace.law("other_income"), len(terms), area_of(situation.facts.household)
    given, owed = means.gifts_counted(situation, years), terms["debt_fixed"] + _home_pension_paid(situation, prices)
    for span, held in situation.spans:
        in_full, ordinary = _cars(situation, law, held, prices)
        home = held.home.official if held.home else 0
        rest = sum(it.official for it in held.properties if it.kind not in ("lease_deposit", "vehicle")) - home
        for year in range(span.start, min(span.stop, years)):
            level = situation.calendar.law_prices[year]
            values = home, held.lease_deposit, rest + given[year] + ordinary[year], in_full[year]
            owned = livelihood.Means(*(it * level for it in values))
            test = livelihood.property_test(law, owned._replace(debts=owed[year]), area)
            terms["welfare_property"][year] = test.income / level
            terms["welfare_free"][year] = test.free_savings / level
            terms["welfare_yield"][year] = test.savings_yield


def _cars(situation: Situation, law: InForce, held: Holdings, prices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(What counts in full, what is ordinary property), by year in today's won."""
    in_full, worth = np.zeros((2, len(prices)))
    for it in held.of_kind("vehicle"):
        in_full += means.counted_in_full(situation, it, law["livelihood.cheap_car"], prices, lorries=True)
        worth += means.assessed_car(situation, it, len(prices)) / prices
    return in_full, worth - in_full


def _home_pension_paid(situation: Situation, prices: np.ndarray) -> np.ndarray:
    """Before each year. It is a debt in this test."""
    paid = np.zeros(len(prices))
    if (pledge := situation.life.pledge) and pledge.year < len(prices):
        months = situation.calendar.first_month_of[pledge.year : len(prices)]
        paid[pledge.year :] = (pledge.opening_debt + pledge.monthly * (months - months[0])) * prices[pledge.year]
    return paid
