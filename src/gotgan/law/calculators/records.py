"""Paying into 국민연금 oneself: a regional member's contribution, 추납 and 반납."""

from typing import Annotated

from pydantic import Field

from gotgan.base.validation import Flag, Rate, Won
from gotgan.law import payroll, pension_options
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Fields, Months, Year, a_point_more, calculator, exactly, refuse
from gotgan.law.scales import floor10


class ContributionFields(Fields):
    """For a regional member. `monthly_income` is from work or a business."""

    monthly_income: Won
    registered_farmer: Flag | None = None
    other_comprehensive_income: Won = 0
    property_tax_base: Won = 0


class Contribution(Amounts):
    monthly_won: int = Field(description="After any subsidy")
    subsidy_won: int
    subsidised_months: int | None = Field(None, description="In a lifetime, for a low income")
    insured_income_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result", *["low_income" if self.subsidised_months else "farmer"] * bool(self.subsidy_won))


@calculator("regional-contribution", registered_farmer=True)
def _contribution(law: InForce, asked: ContributionFields) -> Contribution:
    income, other = payroll.insured_income(law, asked.monthly_income), asked.other_comprehensive_income
    subsidy, months = 0, None
    if asked.registered_farmer:
        subsidy = pension_options.farmers_subsidy(
            law, income, 12 * asked.monthly_income + other, asked.property_tax_base
        )
    if not subsidy and (subsidy := pension_options.low_income_subsidy(law, income, other, asked.property_tax_base)):
        months = law["national_pension.low_income_subsidy"][-1]
    return Contribution(
        monthly_won=pension_options.contribution(law, income) - subsidy,
        subsidy_won=subsidy,
        subsidised_months=months,
        insured_income_won=round(income),
    )


class BuyingFields(Fields):
    months: Annotated[Months, Field(ge=1)]
    monthly_income: Won | None = None
    instalments: Annotated[Months, Field(ge=1)] = 1
    interest_rate: Rate | None = None

    def paid(self, law: InForce, whole: int, *, returned: bool = False) -> int:
        if self.instalments > (most := pension_options.most_instalments(law, self.months, returned=returned)):
            refuse("instalments", "too_many_instalments", most=most)
        rate = None if self.interest_rate is None else exactly(self.interest_rate)
        return max(sum(pension_options.instalments(law, exactly(whole), self.instalments, rate)), whole)


class BackPaymentFields(BuyingFields):
    voluntary_member: Flag = True


class MonthsBought(Amounts):
    cost_won: int
    monthly_contribution_won: int
    insured_income_won: int
    monthly_pension_added_won: int
    interest_won: int = Field(description="On instalments; part of the cost")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["interest"] * bool(self.interest_won))


@calculator("back-payment", interest_rate=lambda law, _: a_point_more(law["national_pension.instalment_rate"]))
def _back_payment(law: InForce, asked: BackPaymentFields) -> MonthsBought:
    if asked.months > law["national_pension.back_payment_months"]:
        refuse("months", "too_many_months", most=law.figure("national_pension.back_payment_months").text)
    if not asked.voluntary_member and asked.monthly_income is None:
        refuse("monthly_income", "needed_for_a_working_member")
    bought = pension_options.back_payment(law, asked.months, asked.monthly_income, voluntary=asked.voluntary_member)
    paid = asked.paid(law, bought.cost)
    return MonthsBought(
        cost_won=paid,
        monthly_contribution_won=bought.cost // bought.months,
        insured_income_won=round(bought.income),
        monthly_pension_added_won=floor10(pension_options.added_pension(law, bought.months, bought.income)),
        interest_won=paid - bought.cost,
    )


class ReturnFields(BuyingFields):
    """`amount` is what the pension service quotes, with its interest. `monthly_income` is in today's won."""

    amount: Won
    first_year: Annotated[Year, Field(ge=1988)]


class MonthsRestored(Amounts):
    monthly_pension_added_won: int
    cost_won: int
    interest_won: int = Field(description="On instalments; part of the cost")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["interest"] * bool(self.interest_won))


@calculator("refund-return", monthly_income=lambda law, _: round(law["national_pension.a_value"]))
def _refund_return(law: InForce, asked: ReturnFields) -> MonthsRestored:
    years = pension_options.by_year(asked.first_year, asked.months)
    if years[-1][0] > law.day.year:
        refuse("first_year", "after_on")
    income = payroll.insured_income(law, asked.monthly_income or pension_options.usual_past_income(law))
    added = sum(pension_options.added_pension(law, months, income, year) for year, months in years)
    paid = asked.paid(law, asked.amount, returned=True)
    return MonthsRestored(monthly_pension_added_won=floor10(added), cost_won=paid, interest_won=paid - asked.amount)
