"""From gross pay to take-home pay: the four insurances and 근로소득세, in the won of the law's year."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gotgan.law import savings
from gotgan.law.book import InForce
from gotgan.law.scales import floor10, rounded, row_above, tiered

Work = Literal["employee", "self_employed", "official"]  # an official is anyone in an occupational scheme


class Earner(NamedTuple):
    work: Work = "employee"
    age: int = 40
    dependants: int = 0  # other than children, such as a spouse with no income
    child_ages: Sequence[int] = ()
    stayed_on: bool = False  # in a job since before the last age for joining 고용보험


EMPLOYEE = Earner()


class Claims(NamedTuple):
    """What is claimed at 연말정산, a year. The self-employed have only the last three."""

    credit_cards: float = 0
    debit_and_cash: float = 0  # with receipts
    medical: float = 0
    protection_premiums: float = 0
    rent: float = 0  # of someone with no home
    umbrella: float = 0  # paid into 노란우산
    other_deductions: float = 0
    other_credits: float = 0


NO_CLAIMS = Claims()


class Insurances(NamedTuple):
    """What the earner pays, a month. 산재보험 is the employer's alone."""

    pension: int
    health: int
    care: int
    employment: int

    @property
    def total(self) -> int:
        return sum(self)


class WageTax(NamedTuple):
    deduction: float  # 근로소득공제
    assessed: float
    credit: float  # 근로소득세액공제


class TakeHome(NamedTuple):
    """A year."""

    gross: float
    insurances: int
    income_tax: int
    local_tax: int
    monthly: Insurances

    @property
    def net(self) -> float:
        return self.gross - self.insurances - self.income_tax - self.local_tax


def insured_income(law: InForce, monthly_pay: float) -> float:
    """기준소득월액."""
    floor, ceiling = law["national_pension.income_floor"], law["national_pension.income_ceiling"]
    return min(max(monthly_pay // 1000 * 1000, floor), ceiling)


def care_premium(law: InForce, health_premium: float) -> int:
    return floor10(
        health_premium * rounded(law["health.care_rate"] / law["health.rate"], law["health.care_ratio_step"])
    )


def insurances(law: InForce, monthly_pay: float, earner: Earner = EMPLOYEE) -> Insurances:
    """For the self-employed, `health` is only the income's part of a regional premium."""
    if monthly_pay <= 0:
        return Insurances(0, 0, 0, 0)
    alone = earner.work == "self_employed"
    pension = employment = 0.0
    if earner.work == "official":
        pension = monthly_pay * law["occupational.contribution_rate"]
    elif earner.age < law["national_pension.contribution_age"]:
        pension = insured_income(law, monthly_pay) * law["national_pension.contribution_rate"]
        pension *= 1 if alone else law["national_pension.employee_share"]
    if earner.work == "employee" and (earner.stayed_on or earner.age < law["employment.last_age"]):
        employment = monthly_pay * law["employment.rate"]
    share = 1 if alone else law["health.employee_share"]
    health = floor10(min(max(monthly_pay * law["health.rate"], law["health.floor"]) * share, law["health.ceiling"]))
    return Insurances(floor10(pension), health, care_premium(law, health), floor10(employment))


def wage_deduction(law: InForce, yearly_pay: float) -> float:
    return min(tiered(yearly_pay, law["tax.wage_deduction"]), law["tax.wage_deduction_cap"])


def net_wage(law: InForce, yearly_pay: float) -> float:
    """근로소득금액."""
    return yearly_pay - wage_deduction(law, yearly_pay)


def wage_tax(law: InForce, yearly_pay: float, base: float) -> WageTax:
    """On the `base` that is left after every deduction."""
    assessed = tiered(max(base, 0), law["tax.scale"])
    start, less, fall, floor = row_above(law["tax.wage_credit_taper"], yearly_pay)
    cap = max(law["tax.wage_credit_cap"] - less - (yearly_pay - start) * fall, floor)
    credit = min(tiered(assessed, law["tax.wage_credit"]), cap)
    return WageTax(wage_deduction(law, yearly_pay), assessed, credit)


def take_home(law: InForce, yearly_pay: float, earner: Earner = EMPLOYEE, claims: Claims = NO_CLAIMS) -> TakeHome:
    """`yearly_pay` is taxable pay, or a business's income after its costs."""
    monthly = insurances(law, yearly_pay / 12, earner)
    children = [age for age in earner.child_ages if 0 <= age <= law["tax.dependant_child_age"]]
    credited = sum(age >= law["tax.child_credit_age"] for age in children)
    base = yearly_pay - law["tax.basic_deduction"] * (1 + earner.dependants + len(children)) - 12 * monthly.pension
    premiums = 12 * (monthly.total - monthly.pension)
    base -= claims.other_deductions
    if earner.work == "self_employed":  # the premiums are a cost of the business
        base -= claims.umbrella and savings.yellow_umbrella_deduction(law, claims.umbrella, yearly_pay)
        due = tiered(max(base - premiums, 0), law["tax.scale"]) - law["tax.standard_credit"]
    else:  # the premiums are deducted, or else the standard credit is taken
        base -= wage_deduction(law, yearly_pay) + _card_deduction(law, yearly_pay, claims, len(children))
        itemised, standard = wage_tax(law, yearly_pay, base - premiums), wage_tax(law, yearly_pay, base)
        due = min(
            itemised.assessed - itemised.credit - _itemised_credits(law, yearly_pay, claims),
            standard.assessed - standard.credit - law["tax.wage_standard_credit"],
        )
    due -= claims.other_credits
    income_tax = floor10(max(due - (credited and tiered(credited, law["tax.child_credit"])), 0))
    return TakeHome(yearly_pay, 12 * monthly.total, income_tax, floor10(income_tax * law["tax.local_share"]), monthly)


def _card_deduction(law: InForce, yearly_pay: float, claims: Claims, children: int) -> float:
    """Credit cards, which earn least, are the first to fill the floor."""
    if not claims.credit_cards + claims.debit_and_cash:
        return 0
    floor = yearly_pay * law["savings_terms.card_floor"]
    earned = max(claims.credit_cards - floor, 0) * law["savings_terms.card_rate"]
    earned += max(claims.debit_and_cash - max(floor - claims.credit_cards, 0), 0) * law["savings_terms.debit_rate"]
    return min(earned, row_above(law["tax.card_limit"], yearly_pay)[1 + min(children, 2)])


def _itemised_credits(law: InForce, yearly_pay: float, claims: Claims) -> float:
    """Those that the standard credit stands in for."""
    credit: float = 0
    if claims.medical:
        floor = yearly_pay * law["savings_terms.medical_floor"]
        credit += max(claims.medical - floor, 0) * law["savings_terms.medical_rate"]
    if claims.protection_premiums:
        rate, most = law["tax.insurance_credit"]
        credit += min(claims.protection_premiums, most) * rate
    if claims.rent and yearly_pay <= law["deadlines.rent_credit_pay"]:
        rate = row_above(law["deadlines.rent_credit_rate"], yearly_pay)[1]
        credit += min(claims.rent, law["deadlines.rent_credit_limit"]) * rate
    return credit


def gross_for(law: InForce, yearly_take_home: float, earner: Earner = EMPLOYEE) -> float:
    """The pay that leaves this much, to within some hundreds of won a year."""
    gross = yearly_take_home
    for _ in range(40):  # each step closes at least two fifths of the gap
        gap = yearly_take_home - take_home(law, gross, earner).net
        if abs(gap) < 200:
            break
        gross += gap
    return gross


def least_insured_pay(law: InForce) -> float:
    """A month. A job that pays less must be too short in hours to bring an employee's insurances."""
    return law["health.employee_hours"] * law["employment.minimum_wage"]
