"""Households for the retirement planner, as an adviser meets them."""

import functools

from gotgan.base.validation import parse
from gotgan.household.checks import parse_household
from gotgan.law import Law
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Planner

TODAY = "2026-09-30"
M = 1_000_000


def member(age, role="self", pension=0, start_age=None, **fields):
    """Someone whose birthday is today, so that the plan's years are whole."""
    national = {"expected_monthly": pension, "start_age": start_age}
    return {"role": role, "birth_date": f"{2026 - age}-09-30", "sex": "female", "national_pension": national} | fields


def account(kind, balance, **fields):
    return {"name": kind, "kind": kind, "balance": balance} | fields


def home(market_value, official_value=None, **fields):
    return {"name": "집", "kind": "home", "market_value": market_value, "official_value": official_value} | fields


def household(*members, plan, **sections):
    empty = {"accounts": [], "properties": [], "loans": []}
    return {"as_of": TODAY, "members": list(members), "plan": plan} | empty | sections


def flat(**plan):
    """No return, no inflation and no chance, so that sums can be done by hand."""
    return {"monthly_expense": 0, "monthly_saving": 0, "return_rate": 0, "inflation_rate": 0, "volatility": 0} | plan


COUPLE = household(
    member(
        58,
        pension=1_550_000,
        sex="male",
        retirement_age=61,
        gross_monthly_income=6_800_000,
        severance={"amount": 160_000_000, "service_years": 24},
    ),
    member(58, "spouse", pension=620_000, retirement_age=60, gross_monthly_income=2_600_000),
    accounts=[
        account("time_deposit", 80_000_000),
        account("brokerage", 140_000_000),
        account("irp", 110_000_000),
        account("pension_savings", 45_000_000, owner="spouse"),
    ],
    properties=[home(650_000_000, 440_000_000)],
    loans=[{"name": "주담대", "kind": "mortgage", "balance": 60_000_000, "rate": 0.04, "maturity": "2033-09-30"}],
    employed_relative=True,
    plan={"monthly_expense": 3_300_000, "monthly_saving": 1_500_000, "plan_to_age": 100},
)
WIDOW = household(
    member(72, other_pensions=[{"name": "유족연금", "kind": "survivor", "monthly": 420_000, "start_age": 67}]),
    properties=[home(400_000_000)],
    plan={"monthly_expense": 1_400_000},
)
RENTER = household(
    member(45, pension=700_000, sex="male", employment="self_employed", gross_monthly_income=3_500_000),
    accounts=[account("checking", 3_000_000)],
    properties=[{"name": "보증금", "kind": "lease_deposit", "market_value": 20_000_000}],
    loans=[
        {
            "name": "사업자 대출",
            "kind": "credit",
            "balance": 60_000_000,
            "rate": 0.07,
            "maturity": "2028-01-15",
            "repayment": "bullet",
        }
    ],
    monthly_rent=700_000,
    plan={"monthly_expense": 2_000_000, "monthly_saving": 600_000},
)
RICH = household(
    member(48, pension=1_200_000, retirement_age=48),
    accounts=[account("brokerage", 3_000_000_000), account("irp", 400_000_000)],
    properties=[home(2_500_000_000)],
    plan={"monthly_expense": 7_000_000, "lifespan": "life_table", "market": "us_history"},
)


@functools.cache
def planner():
    return Planner(Law.load())


def study(data, paths=500, **options):
    return planner().study(parse_household(data), paths=paths, **options)


def year(simulation, age):
    return next(row for row in simulation.years if row.age == age)


def fired(simulation):
    return {finding.rule_code: finding for finding in simulation.findings}


def lived(*members, plan=(), changes=(), **sections):
    """A flat plan on a million won a month, in a large city."""
    data = household(*members, plan=flat(monthly_expense=M) | dict(plan), **{"region": "large_city"} | sections)
    return study(data, paths=1).simulate(parse(Changes, dict(changes)))


def asked(result):
    """The sums at stake, by the place of the fact. Most owners are asked about `relatives_homes`, so it is left out."""
    notes = (it for it in result.assumptions if it.question and it.field != "relatives_homes")
    return {it.field: [figure.value for figure in it.statement.figures] for it in notes}


def monthly(result, field, age):
    return getattr(year(result, age), field) / 12
