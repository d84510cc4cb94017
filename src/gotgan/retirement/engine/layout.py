"""The records that the kernel reads and writes. Amounts are today's won a year, unless named `_fixed` (nominal).

Every field is a float, and a flag is 0 or 1.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gotgan.law.basic_pension import BasicPensionRules
from gotgan.law.health import HealthRules
from gotgan.law.tax import TaxRules

MOST_HELD = 10**17  # in one place, so that no product overflows a float32
UNLIMITED = 10**18
MOST_SPENT = 12 * 10**9  # in a year, by any search
TILE = 8  # years of draws that are read at a time
PERCENTILES = (10, 25, 50, 75, 90)
TIERS = (8, 4)  # of the tax scale and 연금소득공제. Shorter tables are padded, so that one build fits them all
APART_TIERS = 4

Record = Any  # of a dtype here
Terms = Any  # an array of TERMS, or one person's part of it

_PERSON_TERMS = (
    "earnings",  # take-home pay
    "tax_credit",  # part of `earnings`
    "wage",  # gross, as the means tests see it
    "business",
    "crops",  # the part of it that bears no tax and no premium
    "spared_business",  # that is small and unregistered, and so no bar to being a dependant
    "taxed_pay",  # net earned income whose tax is already out of `earnings`
    "employed",  # and so insured through the job
    "continues",  # may stay an employee member (임의계속가입)
    "pension",
    "a_part",  # a month
    "split",  # 분할연금, which is part of `occupational` and also lowers 기초연금
    "taxed_share",
    "supplement",  # while the other lives
    "survivor_next",  # if the other's life ends with this year
    "survivor_years",  # after the other's death, for which it is not suspended
    "occupational",  # public pensions other than one's own 국민연금
    "taxed_occupational",
    "occupational_survivor",
    "untaxed_pension",
    "untaxed_income",  # which no means test sees
    "private",
    "private_fixed",
    "severance_stream_fixed",  # a stated pension paid out of severance
    "severance_stream_tax_fixed",
    "rent",
    "net_rent",  # taxed on the scale
    "insured_rent",  # as 건강보험 and the earnings tests count it
    "counted_rent",  # as 기초연금 does
    "personal_cost",
    "last_cost",
    "last_years",  # `last_cost` is due once fewer years of life than this are left
    "death_benefit_fixed",  # a sum, if the year before was this person's last
    "basic_age",
    "welfare_earnings",  # a month, as 생계급여 and 주거급여 count them
    "medical_earnings",  # and 의료급여
    "poverty_relief",  # off the regional premium, within `relief_limit_fixed`
    "allowance_fixed",
    "spouse_allowance_fixed",
    "owns",  # share of the savings
    "tax_base_fixed",  # of property
    "property_premium",  # a month, were this person the only regional member
    "draws",  # plans to draw on the pension account
    "limit_share",
    "rate_for_age",
    "severance_tax_share",
    "contribution",  # a sum, from savings into the account
    "employers_deposit",  # a sum, into a DC account
    "deposit",  # severance paid into the account
    "deferred_rate",  # of tax on both
)
_HOUSEHOLD_TERMS = (
    "length",  # in years: the first runs only to the next birthday
    "half_growth",  # real, over half of the year, before the path's surprise
    "half_inflation",
    "half_debt_growth",
    "may_borrow",  # while everyone still works, a gap is carried as debt rather than failing the plan
    "taxed_yield",
    "term_deposits_fixed",  # the savings that earn a rate of their own
    "term_gain",  # that rate, over the plan's
    "term_yield",  # and over `taxed_yield`
    "sheltered",  # the savings whose interest is not taxed with the rest
    "sheltered_tax_rate",  # on their balance
    "opening_cash",  # a sum, as the year opens
    "opening_cash_fixed",
    "opening_tax",
    "one_off",  # a sum, in mid-year
    "severance_tax",  # a sum
    "planned_share",  # the living cost is this share of the spending planned for retirement,
    "other_living_cost",  # and this
    "adapting",  # the share of the living cost that a spending rule may cut
    "survivor_share",  # of the living cost; 1 for a person alone
    "cost",
    "property_tax",
    "rent_tax",  # at the flat rate
    "home_pension_starts",
    "home_pension_rise",  # of 우대형, where 기초연금 is drawn as it starts
    "home_debt_starts",
    "loan_payments_fixed",
    "debt_fixed",
    "property_above_allowance",
    "policies_fixed",  # their surrender value
    "imputed_income",  # a month, in the test for 기초연금
    "welfare_alone",  # the standard of 생계급여, where any of 기초생활보장 is claimed. Its amounts are a month
    "welfare_couple",
    "welfare_property",  # the income imputed to it
    "welfare_free",  # savings that are not counted
    "welfare_yield",  # on the rest
    "welfare_home_pension",  # the share of it that is
    "livelihood_claimed",
    "medical_multiple",  # of that standard, where 의료급여 is claimed
    "housing_multiple",  # and 주거급여, by a tenant
    "housing_alone",  # the rent that it covers
    "housing_couple",
    "housing_own_share",
    "housing_least",
    "rural_relief",
    "care_relief",  # off the care premium
    "farmer_share",  # with the next two, `premiums.farmers_terms`
    "farmer_in_full_to",
    "farmer_none_from",
    "relief_limit_fixed",
    "most_relief",
    "korean_dividends",  # as a share of interest and dividends
    "gross_up",
    "foreign_gains",  # as a multiple of interest and dividends
    "gains_allowance_fixed",
    "gains_rate",
    "high_dividends",  # the part of `korean_dividends` that may be taxed apart, on this scale:
    *(f"apart_{part}_{tier}" for tier in range(APART_TIERS) for part in ("from", "rate")),
    "property_premium",  # a month
    "continued_premium",  # a month, on the pay of whoever `continues`
    "has_sponsor",
    "savings_first",
    "draws_steadily",
    "rounding",  # the won that the floats may be out by
)
# The state: what is carried into the next year, and what each year starts at zero.
_PERSON_CARRIED = (
    "last_year",
    "account",
    "severance_fixed",  # the part of the account that is deferred severance
    "deferred_tax_fixed",
    "survivor_due",  # should the other have died
    "drawn",
)
_PERSON_YEARLY = (
    "alive",
    "national",  # one's own, with the supplement
    "survivor",
    "earnings",
    "public",  # every public pension, as the means tests count it
    "taxable_public",
    "private",  # stated streams
    "other_income",
    "business",
    "net_rent",
    "interest",
    "tax_base_fixed",
    "premium_income",  # what 건강보험 counts in full
    "premium_pensions",  # and in part, without wages
    "linked_basic",  # 기초연금 a month, before the household's reductions
    "counted_income",  # a month
    "dependant",
    "limit",
    "drawn_as_pension",  # and taxed as one
    "income_tax",
    "early_tax",
    "severance_tax",
)
_HOUSEHOLD_CARRIED = (
    "planned_spending",
    "level",  # of spending, as a share of that planned
    "lowest_level",
    "years_cut",
    "savings",
    "prices",
    "home_pension_fixed",
    "home_debt_fixed",  # what the home pension has paid so far
    "years_funded",  # before the first shortfall
    "years_short",
    "total_shortfall",
    "spent",  # what each won of the spending planned has come to, had it been invested
    "unmet",  # and the shortfalls
    "headroom",  # about how much more could have been planned, or how much less would have lasted
)
_HOUSEHOLD_YEARLY = (
    "opening_sums",  # after their tax
    "deflator",  # of the middle of the year
    "growth",
    "inflation",
    "home_pension",
    "anyone",
    "living_cost",
    "costs",  # on top of it
    "property_tax",
    "loan_payments",
    "taxed_interest",
    "sheltered_tax",  # and that on foreign shares' gains
    "recognised_income",
    "basic_pension",
    "livelihood",  # part of one's own `other_income`, as is the next
    "housing_benefit",
    "health_premium",
    "need",
    "tax",
    "shortfall",
    "gain",  # what markets and prices added to wealth
    "wealth",
)


def _couple(household: tuple[str, ...], person: tuple[str, ...], kind: str) -> np.dtype[np.void]:
    one = np.dtype([(name, kind) for name in person], align=True)
    return np.dtype([*((name, kind) for name in household), ("own", one), ("spouse", one)], align=True)


def names_of(kind: np.dtype[Any]) -> list[str]:
    """Of its floats, in order, as `own.account`."""
    parts = ((name, kind[name].names) for name in kind.names or ())
    return [it for name, inner in parts for it in ([f"{name}.{it}" for it in inner or ()] if inner else [name])]


@cache
def terms_of(precision: str) -> np.dtype[np.void]:
    return _couple(_HOUSEHOLD_TERMS, _PERSON_TERMS, precision)


TERMS = terms_of("float64")  # one year, the same on every path
STATE = _couple(_HOUSEHOLD_CARRIED + _HOUSEHOLD_YEARLY, _PERSON_CARRIED + _PERSON_YEARLY, "float64")  # of one path
YEARLY = (*_HOUSEHOLD_YEARLY, *(f"{part}.{name}" for part in ("own", "spouse") for name in _PERSON_YEARLY))
STATE_FIELDS = STATE.itemsize // 8


def zeros(count: int, kind: np.dtype[np.void]) -> Terms:
    """NumPy makes, copies and views records field by field, so this and the next go by their floats."""
    return np.frombuffer(np.zeros(count * kind.itemsize // 8), kind)


def copied(terms: Terms) -> Terms:
    return np.frombuffer(np.frombuffer(terms).copy(), terms.dtype)


class Rules(NamedTuple):
    """One year's law. It reaches the kernel as a flat row of floats, so compiled code never holds a legal value."""

    tax: TaxRules
    basic: BasicPensionRules
    health: HealthRules
    overlap_share: float
    other_income_allowance: float
    apply: float
    couple: float


def rules_of(tiers: tuple[int, ...]) -> Rules:
    """Zeros, nested as a year's rules are."""
    zero = 0.0
    groups: tuple[Any, ...] = TaxRules, BasicPensionRules, HealthRules
    tax, basic, health = (it(*[zero] * len(it._fields)) for it in groups)
    scale, pension_deduction = (((zero, zero),) * count for count in tiers)
    return Rules(tax._replace(scale=scale, pension_deduction=pension_deduction), basic, health, *[zero] * 4)


ENDS = ("years_funded", "years_short", "total_shortfall", "lowest_level", "years_cut", "headroom")
# A spending rule's table is [year, rail, level]: the wealth at that rail, for even steps from its floor to all.
CUT_RAIL, TARGET_RAIL, RAISE_RAIL = range(3)
LEVELS = 7
