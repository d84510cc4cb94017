"""건강보험. Incomes are a year and premiums a month."""

from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import row_above


class HealthRules(NamedTuple):
    rate: float
    care_rate: float
    floor: float
    ceiling: float
    pension_and_wage_share: float
    private_pension_share: float
    financial_threshold: float
    dependant_income_limit: float
    dependant_property_limit: float
    dependant_high_property_limit: float
    dependant_low_income_limit: float


def counted_financial_income(rules: HealthRules, financial: float) -> float:
    """All of it once it passes the threshold, and none before."""
    threshold = rules.financial_threshold
    return financial if financial > threshold else 0 * financial


def income_premium(rules: HealthRules, pension_and_wage: float, other: float) -> float:
    """A regional household's 소득보험료."""
    premium = (pension_and_wage * rules.pension_and_wage_share + other) * (rules.rate / 12)
    return min(max(premium, rules.floor), rules.ceiling)


def care_premium(rules: HealthRules, health_premium: float) -> float:
    """장기요양보험료."""
    return health_premium * (rules.care_rate / rules.rate)


def passes_income_test(rules: HealthRules, income: float, business_income: float) -> bool:
    """For 피부양자. If either spouse fails it, both lose the status."""
    return (income <= rules.dependant_income_limit) & (business_income <= 0)


def passes_property_test(rules: HealthRules, income: float, tax_base: float) -> bool:
    little_income = income <= rules.dependant_low_income_limit
    return tax_base <= (rules.dependant_high_property_limit if little_income else rules.dependant_property_limit)


def property_premium(law: InForce, tax_base: float) -> float:
    """A regional household's 재산보험료."""
    charged = tax_base - law["health.property_deduction"]
    points: int = row_above(law["health.property_points"], charged)[1] if charged > 0 else 0
    return points * law["health.won_per_point"]


def tenant_tax_base(law: InForce, deposit: float, monthly_rent: float) -> float:
    return float((deposit + monthly_rent * law["health.rent_multiple"]) * law["health.tenant_share"])


def farmers_subsidy(premium: float, share: float, room: float, in_full_to: float, none_from: float) -> float:
    """`room` is the share of the premium that the reliefs leave under their cap."""
    subsidy = min(min(premium, in_full_to) * share, premium * room)
    return subsidy if premium < none_from else 0 * subsidy
