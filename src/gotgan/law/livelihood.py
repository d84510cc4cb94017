"""기초생활보장: 생계급여, 의료급여 and 주거급여, which share one recognised income. Amounts are a month."""

from typing import Literal, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import row_from

Area = Literal["seoul", "gyeonggi", "incheon", "metropolitan", "elsewhere"]
LARGEST_HOUSEHOLD = 6  # in the tables

_FOR_PROPERTY = {"seoul": 0, "gyeonggi": 1, "incheon": 2, "metropolitan": 2, "elsewhere": 3}
_FOR_RENT = {"seoul": 3, "gyeonggi": 2, "incheon": 2, "metropolitan": 1, "elsewhere": 0}


class Means(NamedTuple):
    """Official values. Savings are apart, since a plan's differ on every path."""

    housing: float = 0  # the home lived in
    lease_deposit: float = 0
    other: float = 0
    cars: float = 0  # that count in full
    debts: float = 0


class PropertyTest(NamedTuple):
    income: float  # imputed to all but savings
    free_savings: float
    savings_yield: float  # on the rest


class Standards(NamedTuple):
    livelihood: float
    medical: float
    housing: float


def standards(law: InForce, people: int) -> Standards:
    return Standards(*(law[f"livelihood.{it}standard"][people - 1] for it in ("", "medical_", "housing_")))


def counted_earnings(law: InForce, earnings: float, age: int) -> float:
    from_age, allowance, share = law["livelihood.earnings"]
    return max(earnings - allowance * (age >= from_age), 0) * share


def earnings_for_medical_aid(law: InForce, earnings: float, age: int) -> float:
    if not earnings:
        return 0
    _, allowance, share = row_from(law["livelihood.medical_earnings"], age)
    return max(earnings - allowance, 0) * share


def rent_covered(law: InForce, monthly_rent: float, deposit: float, area: Area, people: int) -> float:
    """By 주거급여, before the tenant's own share. An owner has repairs in kind instead."""
    yearly_yield, _, least, too_dear = law["livelihood.rent_terms"]
    rent, ceiling = (
        monthly_rent + deposit * yearly_yield / 12,
        law["livelihood.rent_ceiling"][_FOR_RENT[area]][people - 1],
    )
    return least if rent > too_dear * ceiling else min(rent, ceiling)


def housing_benefit(covered: float, over_standard: float, own_share: float, least: float) -> float:
    """For a tenant within its standard. `over_standard` is the income less that of 생계급여."""
    return max(covered - max(over_standard, 0) * own_share, least)


def property_test(law: InForce, means: Means, area: Area) -> PropertyTest:
    """The allowance and the debts come off housing first, then other property, and savings last."""
    place, (on_housing, on_other, on_savings) = _FOR_PROPERTY[area], law["livelihood.yields"]
    lived_in = means.housing + means.lease_deposit * law["livelihood.deposit_share"]
    housing = min(lived_in, law["livelihood.housing_limit"][place])
    other, free = means.other + lived_in - housing, law["livelihood.property_allowance"][place] + means.debts
    income = max(housing - free, 0) * on_housing + max(other - max(free - housing, 0), 0) * on_other + means.cars
    return PropertyTest(income, max(free - housing - other, 0) + law["livelihood.reserve"], on_savings)
