"""Pay, leaving a job, health premiums and care."""

from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.validation import Age, Flag, Whole, Won
from gotgan.law import care, leaving_work, payroll, premiums, tax
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Years, calculator, exactly, refuse

Quarter = Annotated[Whole, Field(ge=1, le=92)]
_EXECUTIVES_PAY = 100_000_000  # a low one, to show what the limit could cost


class PayFields(Fields):
    yearly_pay: Won
    tax_free_monthly: Won = 0
    work: payroll.Work = "employee"
    age: Age = 40
    dependants: Count = 0
    ages_of_children: tuple[Age, ...] = ()
    stayed_on: Flag | None = None
    credit_card_spending: Won | None = None
    debit_and_cash_spending: Won | None = None
    medical_costs: Won | None = None
    protection_premiums: Won | None = None
    rent_paid: Won | None = None
    into_yellow_umbrella: Won | None = None
    other_deductions: Won | None = None
    other_tax_credits: Won | None = None

    def claims(self) -> payroll.Claims:
        spent = self.credit_card_spending, self.debit_and_cash_spending, self.medical_costs, self.protection_premiums
        rest = self.rent_paid, self.into_yellow_umbrella, self.other_deductions, self.other_tax_credits
        return payroll.Claims(*(it or 0 for it in (*spent, *rest)))


class TakeHome(Amounts):
    """A month, with the year's tax spread evenly."""

    monthly_won: int
    yearly_won: int
    pension_won: int
    health_premium_won: int
    care_premium_won: int
    employment_premium_won: int
    tax_won: int
    is_regional: bool = Field(description="The premiums are then those on this income alone, before any subsidy")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["regional"] * self.is_regional)


def _half_the_pay(_: InForce, asked: PayFields) -> int | None:
    return None if any(asked.claims()) else asked.yearly_pay // 2


@calculator("take-home-pay", credit_card_spending=_half_the_pay, stayed_on=True)
def _take_home(law: InForce, asked: PayFields) -> TakeHome:
    if (free := 12 * asked.tax_free_monthly) > asked.yearly_pay:
        refuse("tax_free_monthly", "more_than_the_pay")
    if asked.work == "self_employed" and any(asked.claims()[:5]):
        refuse("work", "claims_of_employees")
    if asked.work != "self_employed" and asked.into_yellow_umbrella:
        refuse("into_yellow_umbrella", "only_for_a_business")
    earner = payroll.Earner(asked.work, asked.age, asked.dependants, asked.ages_of_children, bool(asked.stayed_on))
    paid = payroll.take_home(law, exactly(asked.yearly_pay - free), earner, asked.claims())
    return TakeHome(
        monthly_won=round((paid.net + free) / 12),
        yearly_won=round(paid.net + free),
        pension_won=paid.monthly.pension,
        health_premium_won=paid.monthly.health,
        care_premium_won=paid.monthly.care,
        employment_premium_won=paid.monthly.employment,
        tax_won=round((paid.income_tax + paid.local_tax) / 12),
        is_regional=asked.work == "self_employed",
    )


class SeverancePayFields(Fields):
    days_employed: Annotated[Whole, Field(ge=1, le=25_000)]
    pay_in_last_3_months: Won
    days_in_those_months: Quarter = 92
    yearly_bonus: Won = 0
    yearly_unused_leave_pay: Won = 0
    monthly_ordinary_wage: Won | None = None


class SeverancePay(Amounts):
    severance_won: int
    daily_wage_won: int
    tax_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.severance_won else ("nothing",)


@calculator("severance-pay", monthly_ordinary_wage=lambda _, asked: asked.pay_in_last_3_months // 3)
def _severance_pay(law: InForce, asked: SeverancePayFields) -> SeverancePay:
    extras = exactly(asked.yearly_bonus + asked.yearly_unused_leave_pay) / 4
    daily = (asked.pay_in_last_3_months + extras) / asked.days_in_those_months
    if asked.monthly_ordinary_wage:
        daily = max(daily, leaving_work.ordinary_daily_wage(law, exactly(asked.monthly_ordinary_wage)))
    due = leaving_work.severance_pay(law, daily, asked.days_employed)
    taxed = tax.severance_tax(law, exactly(due), leaving_work.service_years(asked.days_employed))
    return SeverancePay(severance_won=due, daily_wage_won=round(daily), tax_won=sum(taxed))


class SeveranceFields(Fields):
    amount: Won
    years: Annotated[Years, Field(gt=0, le=70, description="Of service; a part year counts whole")]
    executive_yearly_pay: Won | None = None
    executive_yearly_pay_to_2019: Won | None = None


class SeveranceTax(Amounts):
    total_won: int
    income_tax_won: int
    local_tax_won: int
    taxed_as_pay_won: int = Field(description="Over an executive's limit. Its tax is part of the total")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["over_the_limit"] * bool(self.taxed_as_pay_won))


@calculator("severance-tax", executive_yearly_pay=_EXECUTIVES_PAY)
def _severance_tax(law: InForce, asked: SeveranceFields) -> SeveranceTax:
    amount, pay, over, as_pay = exactly(asked.amount), asked.executive_yearly_pay, 0.0, (0, 0)
    if pay:
        left = law.day.year + exactly(law.day.month) / 12
        earlier = asked.executive_yearly_pay_to_2019
        over = leaving_work.over_an_executives_limit(law, amount, exactly(asked.years), left, pay, earlier)
        as_pay = leaving_work.tax_as_pay(law, over, pay)
    as_severance = tax.severance_tax(law, amount - over, -int(-asked.years // 1))
    national, local = (sum(it) for it in zip(as_severance, as_pay, strict=True))
    return SeveranceTax(
        total_won=national + local, income_tax_won=national, local_tax_won=local, taxed_as_pay_won=round(over)
    )


class UnemploymentFields(Fields):
    pay_in_last_3_months: Won
    days_in_those_months: Quarter = 92
    hours_a_day: Annotated[float, Field(strict=True, gt=0, le=24)] = 8
    minimum_hourly_wage: Won | None = None
    age: Age | None = None
    years_insured: Years | None = Field(None, description="Since any earlier benefit, or any gap of three years")
    disabled: Flag = False
    days_a_week: Annotated[Whole, Field(ge=1, le=6)] = 5
    monthly_ordinary_wage: Won | None = None


class UnemploymentBenefit(Amounts):
    daily_benefit_won: int
    benefit_days: int | None = None
    total_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        if self.benefit_days == 0:
            return ("nothing",)
        return ("result", "in_all" if self.benefit_days else "without_years_insured")


def _another_week(law: InForce, asked: UnemploymentFields) -> int:
    return 3 if _unemployment_benefit(law, asked).benefit_days else 6


@calculator("unemployment-benefit", days_a_week=_another_week)
def _unemployment_benefit(law: InForce, asked: UnemploymentFields) -> UnemploymentBenefit:
    wage = exactly(asked.pay_in_last_3_months) / asked.days_in_those_months
    if asked.monthly_ordinary_wage:
        wage = max(wage, leaving_work.ordinary_daily_wage(law, exactly(asked.monthly_ordinary_wage)))
    daily = leaving_work.daily_benefit(law, wage, exactly(asked.hours_a_day), asked.minimum_hourly_wage)
    if asked.years_insured is None or asked.age is None:
        return UnemploymentBenefit(daily_benefit_won=daily)
    days = leaving_work.benefit_days(law, asked.age, asked.years_insured, asked.days_a_week, disabled=asked.disabled)
    return UnemploymentBenefit(daily_benefit_won=daily if days else 0, benefit_days=days, total_won=daily * days)


class IncomeFields(Fields):
    public_pension: Won = 0
    financial_income: Won = 0
    business_income: Won = 0

    def income(self) -> premiums.Income:
        return premiums.Income(exactly(self.public_pension), 0, self.business_income, self.financial_income)


class HealthFields(IncomeFields):
    public_pension: Won
    property_tax_base: Won
    age: Age | None = Field(None, description="Of the oldest in the household")
    home_loan: Won | None = None
    official_price: Won | None = None
    uninsured_wages: Won | None = None
    rural: Flag = False
    registered_farmer: Flag | None = None
    woman_living_alone: Flag | None = None
    single_parents_youngest: Age | None = None
    disability: premiums.Disability | None = None


class HealthPremium(Amounts):
    total_won: int = Field(description="A month")
    income_premium_won: int
    property_premium_won: int
    care_premium_won: int
    relief_won: int
    subsidy_won: int = Field(description="A 농어업인's")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["relieved"] * bool(self.relief_won), *["subsidised"] * bool(self.subsidy_won))


def _of_an_age(law: InForce, _: HealthFields) -> int:
    return max(row[0] for row in law["health.elderly_relief"])


@calculator("health-premium", rural=True, registered_farmer=True, woman_living_alone=True, age=_of_an_age)
def _health_premium(law: InForce, asked: HealthFields) -> HealthPremium:
    base, deducted = exactly(asked.property_tax_base), 0.0
    if asked.home_loan:
        price = asked.official_price or refuse("official_price", "needed_with_a_loan")
        deducted = premiums.home_loan_deduction(law, asked.home_loan, price, base)
    income = asked.income()._replace(wages=asked.uninsured_wages or 0)
    due = premiums.regional(
        law,
        income,
        base,
        asked.age,
        deducted,
        rural=asked.rural,
        farmer=bool(asked.registered_farmer),
        lone_woman=bool(asked.woman_living_alone),
        single_parents_child=asked.single_parents_youngest,
        disability=asked.disability,
    )
    return HealthPremium(
        total_won=due.total,
        income_premium_won=due.on_income,
        property_premium_won=due.on_the_rest,
        care_premium_won=due.care,
        relief_won=due.relief,
        subsidy_won=due.subsidy,
    )


class ContinuationFields(IncomeFields):
    mean_monthly_pay: Won


class ContinuedPremium(Amounts):
    total_won: int = Field(description="A month")
    on_pay_won: int
    on_other_income_won: int
    care_premium_won: int


@calculator("health-continuation")
def _health_continuation(law: InForce, asked: ContinuationFields) -> ContinuedPremium:
    due = premiums.continued(law, asked.mean_monthly_pay, asked.income())
    return ContinuedPremium(
        total_won=due.total, on_pay_won=due.on_income, on_other_income_won=due.on_the_rest, care_premium_won=due.care
    )


class OtherIncomePremium(Amounts):
    total_won: int = Field(description="A month")
    care_premium_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.total_won else ("nothing",)


@calculator("other-income-premium")
def _other_income_premium(law: InForce, asked: IncomeFields) -> OtherIncomePremium:
    due = premiums.on_other_income(law, asked.income())
    for_care = payroll.care_premium(law, due)
    return OtherIncomePremium(total_won=due + for_care, care_premium_won=for_care)


class CareFields(Fields):
    grade: Annotated[Whole, Field(ge=1, le=care.COGNITIVE_GRADE)]
    place: Literal["home", "facility"]
    days: Annotated[Whole, Field(ge=1, le=31)] | None = None
    hours_a_visit: Annotated[Whole, Field(ge=1, le=4)] = 3
    relief: care.Relief = "none"


class CareCost(Amounts):
    own_cost_won: int
    fees_won: int
    care_days: int


@calculator("long-term-care")
def _long_term_care(law: InForce, asked: CareFields) -> CareCost:
    days = asked.days or (22 if asked.place == "home" else 30)  # the weekdays of a month, or all of it
    if asked.place == "home":
        cost = care.at_home(law, asked.grade, care.visit_fee(law, asked.hours_a_visit) * days, asked.relief)
    elif asked.grade == care.COGNITIVE_GRADE:
        refuse("grade", "no_facility")
    else:
        cost = care.in_a_facility(law, asked.grade, days, asked.relief)
    return CareCost(own_cost_won=cost.own_cost, fees_won=cost.fees, care_days=days)
