"""Each line of the reference examples, put to the rule that it is about."""

import json
from datetime import date
from fractions import Fraction

from gotgan.law import Law, care, occupational, payroll, pension_options
from gotgan.law.calculators import calculate
from testbed.needs import shared

LAW = Law.load()
NOW = LAW.on(date(2026, 10, 1))


def ask(name, wanted, **fields):
    reply = calculate(LAW, name, fields, NOW.day)
    return [getattr(reply, key) for key in wanted.split()]


def during(month):
    return LAW.on(date.fromisoformat(f"{month}-01"))


def voluntary_member_pension(first_year, insured_monthly_income, years, a_value):
    return ask("voluntary-pension", "monthly_pension_added_won", years=years, monthly_income=insured_monthly_income)


def voluntary_member_contribution(month, insured_monthly_income):
    return [pension_options.contribution(during(month), insured_monthly_income)]


def contribution_rate(year):
    law = NOW.in_year(year)
    return [pension_options.contribution(law, 10**6) / 1000, payroll.insurances(law, 10**6).pension / 1000]


def divorce_split(**fields):
    return ask("split-pension", "monthly_won ex_spouse_keeps_won", **fields)


def partial_deferral(monthly_pension, share_deferred_percent, months_deferred):
    return pension_options.partial_deferral(
        NOW, monthly_pension, Fraction(share_deferred_percent, 100), months_deferred
    )


def deferral(**fields):
    return partial_deferral(**fields)[1:]


def civil_service_income_test(monthly_pension, monthly_income_above_average_pension):
    return [occupational.withheld(NOW, "civil_service", monthly_pension, monthly_income_above_average_pension, 0)]


def military_income_test(monthly_pension, monthly_income_above_average_wage):
    return [occupational.withheld(NOW, "military", monthly_pension, monthly_income_above_average_wage, 0)]


def civil_service_start_age(**fields):
    return ask("occupational-start-age", "start_age", **fields)


def civil_service_early_pension(full_monthly_pension, months_early):
    return ask("occupational-pension", "monthly_won", monthly_pension=full_monthly_pension, months_early=months_early)


def survivor_pension(deceased_monthly_pension, serving_before=None, **fields):
    fields |= {"monthly_pension": deceased_monthly_pension, "served_before_july_2013": bool(serving_before)}
    return ask("occupational-pension", "survivors_won", **fields)


def wage_income_tax(year, gross_yearly_pay, tax_base_after_all_deductions):
    return payroll.wage_tax(NOW, gross_yearly_pay, tax_base_after_all_deductions)


def payroll_insurance(month, taxable_monthly_pay):
    return payroll.insurances(during(month), taxable_monthly_pay)


def payroll_national_pension(**fields):
    return payroll_insurance(**fields)[:1]


def statutory_severance(**fields):
    return ask("severance-pay", "severance_won", **fields)


def severance_tax(amount, service_years):
    return ask("severance-tax", "income_tax_won", amount=amount, years=service_years)


def home_care_copay(year, grade, fee_per_visit, visits, monthly_limit):
    return [care.at_home(NOW, grade, fee_per_visit * visits).own_cost]


def back_payment(applied_in, months, insured_monthly_income):
    bought = pension_options.back_payment(during(applied_in), months, insured_monthly_income)
    return [bought.cost, int(pension_options.added_pension(during(applied_in), months, bought.income))]


def back_payment_cap(applied_in, member, insured_monthly_income, months):
    """The example is before the cut to ten won, which the bill has."""
    law = during(applied_in)
    bought = pension_options.back_payment(law, months, insured_monthly_income, voluntary=member == "voluntary")
    return [int(bought.income * law["national_pension.contribution_rate"])]


def childbirth_credit(children_born_in):
    return ask("pension-credits", "credited_months", children_born_on=[f"{year}-06-01" for year in children_born_in])


def pension_account_credit(gross_yearly_pay, **fields):
    return ask("pension-account-credit", "credit_won", yearly_income=gross_yearly_pay, **fields)


def isa_tax(**fields):
    return ask("isa-tax", "income_tax_won local_income_tax_won", **fields)


def yellow_umbrella_deduction(**fields):
    return ask("yellow-umbrella", "deduction_won", **fields)


def health_continuation(month, mean_monthly_pay, other_yearly_income=0, yearly_business_income=0):
    wanted = "on_pay_won on_other_income_won" if yearly_business_income else "on_pay_won"
    income = other_yearly_income + yearly_business_income
    return ask("health-continuation", wanted, mean_monthly_pay=mean_monthly_pay, business_income=income)


def test_every_worked_example_is_matched():
    examples = [json.loads(line) for line in shared("korea/worked-examples.jsonl").read_text("utf-8").splitlines()]
    got = [(it["rule"], [*globals()[it["rule"]](**it["inputs"])]) for it in examples]
    assert got == [(it["rule"], [*it["expected"].values()]) for it in examples]
