"""The public pensions, and the years over which they are drawn."""

from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.validation import Age, Day, Flag, Rate, Whole, Won
from gotgan.law import life_table, national_pension, occupational, pension_options
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import (
    Amounts,
    Fields,
    Months,
    Year,
    Years,
    a_point_more,
    calculator,
    exactly,
    refuse,
)
from gotgan.law.scales import floor10

Record = Annotated[Whole, Field(ge=1, le=60)]


class NationalPensionFields(Fields):
    monthly_income: Won = Field(description="Mean insured income, in today's won")
    years: Record
    first_year: Annotated[Year, Field(ge=1988)]
    months_late: Annotated[Whole, Field(ge=-60, le=60)] = 0


class Monthly(Amounts):
    monthly_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.monthly_won else ("nothing",)


@calculator("national-pension")
def _national_pension(law: InForce, asked: NationalPensionFields) -> Monthly:
    earned = national_pension.entitlement(law, [(asked.first_year, asked.years * 12, asked.monthly_income)])
    return Monthly(monthly_won=int(national_pension.old_age_pension(law, earned, asked.months_late)))


class VoluntaryFields(Fields):
    years: Record = 10
    monthly_income: Won | None = None


class VoluntaryPension(Amounts):
    monthly_contribution_won: int
    monthly_pension_added_won: int
    insured_income_won: int
    cost_won: int = Field(description="In today's won, at each year's rate")


@calculator("voluntary-pension")
def _voluntary_pension(law: InForce, asked: VoluntaryFields) -> VoluntaryPension:
    income, months = pension_options.voluntary_income(law, asked.monthly_income), 12 * asked.years
    years = (law.day.year + (law.day.month - 1 + month) // 12 for month in range(months))
    return VoluntaryPension(
        monthly_contribution_won=pension_options.contribution(law, income),
        monthly_pension_added_won=floor10(pension_options.added_pension(law, months, income)),
        insured_income_won=round(income),
        cost_won=sum(pension_options.contribution(law.in_year(year), income) for year in years),
    )


class RefundFields(Fields):
    contributions_paid: Won
    months: Annotated[Months, Field(ge=1)]
    months_since_last_payment: Months = 0
    interest_rate: Rate | None = None


class Refund(Amounts):
    refund_won: int
    interest_won: int
    short_by_months: int

    def wording(self) -> tuple[str, ...]:
        return ("result", "short" if self.short_by_months else "enough")


@calculator("pension-refund", interest_rate=lambda law, _: a_point_more(law["national_pension.refund_rate"]))
def _pension_refund(law: InForce, asked: RefundFields) -> Refund:
    paid, rate = asked.contributions_paid, None if asked.interest_rate is None else exactly(asked.interest_rate)
    due = pension_options.refund_with_interest(law, paid, asked.months, asked.months_since_last_payment, rate)
    short = max(law["national_pension.minimum_months"] - asked.months, 0)
    return Refund(refund_won=due, interest_won=max(due - paid, 0), short_by_months=short)


class CreditsFields(Fields):
    children_born_on: Annotated[tuple[Day, ...], Field(max_length=20)] = ()
    service_began_on: Day | None = None
    service_ended_on: Day | None = None


class Credits(Amounts):
    credited_months: int
    for_children_months: int
    for_service_months: int
    monthly_pension_added_won: int


@calculator("pension-credits")
def _pension_credits(law: InForce, asked: CreditsFields) -> Credits:
    began, ended = asked.service_began_on, asked.service_ended_on
    if (began is None) != (ended is None) or (began and ended and ended < began):
        refuse("service_ended_on", "two_dates")
    children = pension_options.child_credit(law, asked.children_born_on)
    service = pension_options.military_credit(law, began, ended) if began and ended else pension_options.Bought(0, 0, 0)
    added = sum(pension_options.added_pension(law, it.months, it.income) for it in (children, service))
    return Credits(
        credited_months=children.months + service.months,
        for_children_months=children.months,
        for_service_months=service.months,
        monthly_pension_added_won=floor10(added),
    )


class DeferralFields(Fields):
    monthly_pension: Won
    share_deferred: Annotated[float, Field(strict=True, gt=0, le=1)] = 1
    months_deferred: Annotated[Months, Field(ge=1, le=60)] = 60


class Deferral(Amounts):
    monthly_after_won: int
    monthly_meanwhile_won: int
    break_even_years: float = Field(description="From the end of the deferral, with no interest or tax")


@calculator("pension-deferral")
def _pension_deferral(law: InForce, asked: DeferralFields) -> Deferral:
    if (share := exactly(asked.share_deferred)) not in (allowed := law["national_pension.deferred_shares"]):
        refuse("share_deferred", "one_of", allowed=", ".join(f"{float(it):g}" for it in allowed))
    paid = pension_options.partial_deferral(law, asked.monthly_pension, share, asked.months_deferred)
    return Deferral(
        monthly_after_won=floor10(paid.afterwards),
        monthly_meanwhile_won=floor10(paid.meanwhile),
        break_even_years=round(float(1 / law["national_pension.deferral_rise"] / 12), 1),
    )


class SplitFields(Fields):
    ex_spouse_monthly_pension: Won
    years_insured: Annotated[Years, Field(gt=0)]
    years_married_while_insured: Years


class SplitPension(Monthly):
    ex_spouse_keeps_won: int


@calculator("split-pension")
def _split_pension(law: InForce, asked: SplitFields) -> SplitPension:
    whole, insured, married = asked.ex_spouse_monthly_pension, asked.years_insured, asked.years_married_while_insured
    if married > insured:
        refuse("years_married_while_insured", "longer_than_the_record")
    part = pension_options.split_pension(law, whole, exactly(insured), exactly(married))
    return SplitPension(monthly_won=part, ex_spouse_keeps_won=whole - part)


class StartFields(Fields):
    scheme: occupational.Scheme = "civil_service"
    retired_in: Year
    age_at_retirement: Age = 60
    appointed_in: Year | None = None
    years: Years | None = Field(None, description="Of service")


class StartAge(Amounts):
    start_age: int | None
    may_be_earlier: bool = Field(description="For someone appointed by 1995, as is not ruled out")

    def wording(self) -> tuple[str, ...]:
        return ("unknown",) if self.start_age is None else ("result", *["without_appointed_in"] * self.may_be_earlier)


@calculator("occupational-start-age")
def _occupational_start_age(law: InForce, asked: StartFields) -> StartAge:
    if asked.years is not None and not occupational.has_served_enough(law, asked.scheme, asked.years):
        refuse("years", "too_little_service")
    age = occupational.start_age(law, asked.scheme, asked.retired_in, asked.age_at_retirement, asked.appointed_in)
    earliest = asked.appointed_in or asked.retired_in - (asked.years or asked.age_at_retirement - occupational.YOUNGEST)
    is_early = earliest < law["occupational.start_age_appointed_from"]
    return StartAge(start_age=age, may_be_earlier=bool(is_early and age and age > asked.age_at_retirement))


class OccupationalFields(Fields):
    scheme: occupational.Scheme = "civil_service"
    monthly_pension: Won
    months_early: Annotated[Months, Field(le=60)] = 0
    net_monthly_income: Won = 0
    income_line: Won | None = None
    survivor_has_own_occupational_pension: Flag = False
    served_before_july_2013: Flag = True


class OccupationalPension(Amounts):
    monthly_won: int
    withheld_won: int
    survivors_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result", *["withheld"] * bool(self.withheld_won), "survivor")


def _a_higher_line(law: InForce, asked: OccupationalFields) -> int | None:
    """The military one is only estimated."""
    return law["occupational.military_income_line"] * 11 // 10 if asked.scheme == "military" else None


@calculator("occupational-pension", income_line=_a_higher_line)
def _occupational_pension(law: InForce, asked: OccupationalFields) -> OccupationalPension:
    scheme, pension = asked.scheme, exactly(asked.monthly_pension)
    if asked.months_early:
        if scheme == "military":
            refuse("months_early", "no_early_military_pension")
        pension *= occupational.early_share(law, asked.months_early)
    withheld = floor10(occupational.withheld(law, scheme, pension, asked.net_monthly_income, asked.income_line))
    has_own, earlier = asked.survivor_has_own_occupational_pension, asked.served_before_july_2013
    share = occupational.survivor_share(law, scheme, has_own=has_own, served_before_july_2013=earlier)
    return OccupationalPension(
        monthly_won=floor10(pension - withheld), withheld_won=withheld, survivors_won=floor10(pension * share)
    )


class AllowanceFields(Fields):
    monthly_income: Won
    years: Years


class Allowance(Amounts):
    allowance_won: int


@calculator("retirement-allowance")
def _retirement_allowance(law: InForce, asked: AllowanceFields) -> Allowance:
    return Allowance(allowance_won=occupational.retirement_allowance(law, asked.monthly_income, exactly(asked.years)))


class UnemploymentCreditFields(Fields):
    mean_monthly_pay: Won
    months: Annotated[Months, Field(ge=1)]


class UnemploymentCredit(Amounts):
    cost_won: int
    credited_months: int
    monthly_pension_added_won: int


@calculator("unemployment-credit")
def _unemployment_credit(law: InForce, asked: UnemploymentCreditFields) -> UnemploymentCredit:
    months, income, cost = pension_options.unemployment_credit(law, asked.months, asked.mean_monthly_pay)
    added = floor10(pension_options.added_pension(law, months, income))
    return UnemploymentCredit(cost_won=cost, credited_months=months, monthly_pension_added_won=added)


class LifeFields(Fields):
    age: Annotated[Age, Field(le=110)]
    sex: Literal["male", "female"]


class LifeExpectancy(Amounts):
    years: float


@calculator("life-expectancy")
def _life_expectancy(law: InForce, asked: LifeFields) -> LifeExpectancy:
    return LifeExpectancy(years=round(life_table.life_expectancy(law, asked.age, asked.sex), 2))
