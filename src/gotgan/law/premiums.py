"""Whole health premiums, as billed: a regional household's, an employee's on other income, and a leaver's. A month."""

from typing import Literal, NamedTuple

from gotgan.law import health
from gotgan.law.book import InForce
from gotgan.law.payroll import care_premium
from gotgan.law.scales import floor10

Disability = Literal["mild", "severe"]  # as registered


class Income(NamedTuple):
    """A year, without pay from the job that insures them."""

    public_pension: float = 0
    wages: float = 0
    business: float = 0  # after costs, with taxable rent
    financial: float = 0


class Premium(NamedTuple):
    on_income: int  # for a leaver, on their former pay
    on_the_rest: int  # a regional household's property, or an employee member's other income
    care: int
    relief: int = 0
    subsidy: int = 0  # a 농어업인's

    @property
    def total(self) -> int:
        return self.on_income + self.on_the_rest - self.relief - self.subsidy + self.care


def regional(
    law: InForce,
    income: Income,
    tax_base: float,
    oldest: int | None = None,
    deducted: float = 0,
    *,
    rural: bool = False,
    farmer: bool = False,
    lone_woman: bool = False,
    single_parents_child: int | None = None,
    disability: Disability | None = None,
) -> Premium:
    """The ceiling holds for income and property together. `deducted` is the `home_loan_deduction`."""
    ceiling, counted = law["health.ceiling"], _counted(law, income)
    on_income = floor10(min(max(counted[1] * law["health.rate"] / 12, law["health.floor"]), ceiling))
    on_property = floor10(min(health.property_premium(law, tax_base - deducted), ceiling - on_income))
    share = elderly_relief(law, oldest, counted[0], tax_base, lone_woman=lone_woman) if oldest else 0
    if single_parents_child is not None:
        share = max(share, single_parents_relief(law, single_parents_child, counted[0], tax_base))
    if disability:
        share = max(share, disability_relief(law, counted[0], tax_base, severe=disability == "severe"))
    if rural:
        share = min(share + rural_relief(law, income.business, farmer=farmer), law["health.most_relief"])
    whole, subsidy = on_income + on_property, 0
    if rural and farmer:
        paid, in_full_to, none_from = farmers_terms(law)
        subsidy = floor10(health.farmers_subsidy(whole, paid, law["health.most_relief"] - share, in_full_to, none_from))
    relief = floor10(whole * share)
    care = care_premium(law, whole - relief)
    if disability == "severe":
        care = floor10(care * (1 - law["health.care_relief"]))
    return Premium(on_income, on_property, care, relief, subsidy)


def on_other_income(law: InForce, income: Income) -> int:
    """보수 외 소득월액보험료, all of which the member pays."""
    whole, weighted = _counted(law, income)
    excess = whole - law["health.other_income_allowance"]
    return floor10(min(excess * weighted / whole * law["health.rate"] / 12, law["health.ceiling"])) if excess > 0 else 0


def continued(law: InForce, mean_monthly_pay: float, income: Income) -> Premium:
    """임의계속가입. The leaver stays an employee member, so property is free and other income is not."""
    full = max(mean_monthly_pay * law["health.rate"], law["health.floor"])
    on_pay = floor10(min(full * (1 - law["health.continuation_relief"]), law["health.ceiling"]))
    on_other = on_other_income(law, income)
    return Premium(on_pay, on_other, care_premium(law, on_pay) + care_premium(law, on_other))


def home_loan_deduction(law: InForce, loan: float, official: float, tax_base: float) -> float:
    """Off the tax base of a sole home, for the loan that bought it, once the insurer is told."""
    dearest, most = law["health.home_loan_deduction"]
    return min(loan * tax_base / official, tax_base, most) if 0 < official <= dearest else 0


def elderly_relief(law: InForce, oldest: int, income: float, tax_base: float, *, lone_woman: bool = False) -> float:
    """The share taken off a poor elderly household's regional premium."""
    rows = law["health.elderly_relief"]
    if lone_woman and oldest >= law["health.lone_woman_age"]:
        oldest = max(oldest, rows[0][0])
    return max((it[3] for it in rows if oldest >= it[0] and income <= it[1] and tax_base <= it[2]), default=0)


def single_parents_relief(law: InForce, youngest_child: int, income: float, tax_base: float) -> float:
    """That of a household which has just become elderly."""
    if not 0 <= youngest_child < law["health.single_parent_child_age"]:
        return 0
    return elderly_relief(law, law["health.elderly_relief"][0][0], income, tax_base)


def disability_relief(law: InForce, income: float, tax_base: float, *, severe: bool) -> float:
    """Under the same limits. A household has only the largest of the three."""
    is_poor = any(income <= it[1] and tax_base <= it[2] for it in law["health.elderly_relief"])
    return law["health.disability_relief"][severe] if is_poor else 0


def farmers_terms(law: InForce) -> tuple[float, float, float]:
    """(The share subsidised, the premium up to which it is, the premium from which nothing is.)"""
    share, in_full_to, none_from = law["health.farmer_subsidy"]
    return share, in_full_to * law["health.won_per_point"], none_from * law["health.won_per_point"]


def rural_relief(law: InForce, business_income: float, *, farmer: bool = False) -> float:
    """The share taken off a regional premium in a county, or in a city's 읍 or 면."""
    share, most_income = law["health.rural_relief"]
    return share if farmer or business_income <= most_income else 0


def _counted(law: InForce, income: Income) -> tuple[float, float]:
    """(In full, and with pensions and wages at their lower weight.)"""
    financial = income.financial if income.financial and income.financial > law["health.financial_threshold"] else 0
    lighter, rest = income.public_pension + income.wages, income.business + financial
    return lighter + rest, lighter * law["health.pension_and_wage_share"] + rest
