"""The engine against answers that it did not produce."""

import json
import math
from datetime import date

import numpy as np
import pytest

from gotgan.household.checks import parse_household
from gotgan.law import Law
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Planner
from testbed.needs import shared
from testbed.retirement import account, flat, home, household, member, study, year


@pytest.mark.parametrize("rate", [-0.01, 0.02, 0.05])
def test_wealth_follows_the_annuity_formula(rate):
    plan = flat(monthly_expense=1_000_000, return_rate=rate, inflation_rate=0.01, plan_to_age=79, law=False)
    result = study(household(member(60, retirement_age=60), accounts=[account("brokerage", 400_000_000)], plan=plan))
    growth = (1 + rate) / 1.01
    payments = 12_000_000 * growth**0.5 * (growth**20 - 1) / (growth - 1)  # made in mid-year
    assert result.simulate().years[-1].wealth == pytest.approx(400_000_000 * growth**20 - payments, abs=1)
    level = 400_000_000 * growth**20 / payments * 1_000_000
    assert result.solve("max_spending").value.value == level // 10_000 * 10_000


def test_the_first_year_runs_only_to_the_next_birthday():
    turning_61_in_march = member(60, retirement_age=61) | {"birth_date": "1966-03-30"}
    plan = flat(monthly_saving=1_000_000, monthly_expense=100_000, law=False)
    result = study(household(turning_61_in_march, plan=plan)).simulate()
    assert [(row.age, row.wealth) for row in result.years[:2]] == [(60, 6_000_000), (61, 4_800_000)]


@pytest.mark.parametrize(("spending_rate", "exact"), [(0.04, 0.203), (0.05, 0.293), (0.06, 0.380)])
def test_ruin_with_lognormal_returns_and_an_exponential_lifetime(spending_rate, exact):
    """Drift 7%, volatility 20%, median lifetime 28.1 years. `exact` is the continuous-time answer.

    The engine pays each year's spending in mid-year to whoever is alive then: the midpoint rule, whose error is of
    second order in the step, about 0.1 point here. The life table ends after 95 years, which loses up to 0.3 point
    of late ruin. So 0.4 point is allowed for both, beside three standard errors.
    """
    document = Law.load().document()
    document["life_table.female"]["values"] = {"2024-01-01": [1 - 0.5 ** (1 / 28.1)] * 110 + [1]}
    document["life_table.female_improvement"]["values"] = {"2024-01-01": 0}
    plan = flat(law=False, lifespan="life_table", volatility=0.2, return_rate=math.expm1(0.07 - 0.2**2 / 2))
    plan["monthly_expense"] = round(1_200_000_000 * spending_rate / 12)
    data = household(member(15, retirement_age=15), accounts=[account("brokerage", 1_200_000_000)], plan=plan)
    result = Planner(Law.from_document(document)).study(parse_household(data), paths=40_000).simulate()
    assert 1 - result.success_probability == pytest.approx(exact, abs=0.004 + 3 * result.standard_error)


def couple_by_hand():
    """Born 1962 and 1965, both retired, prices flat, 2% interest. He dies at 75. Written from the statutes alone."""
    savings = 150_000_000
    for his_age in range(64, 90):
        her_age, he_lives = his_age - 3, his_age < 75
        savings *= 1.02**0.5

        hers = 12 * 400_000 * 0.88 * (her_age >= 62)  # two years before her normal age of 64
        his_own = 12 * 1_500_000 - 306_630  # what he is paid holds the supplement for her
        his = (his_own + 306_630 * (hers == 0)) * he_lives
        survivor = 0 if he_lives else 12 * 1_500_000 * 0.6
        if survivor > hers + 0.3 * survivor:
            hers = 0
        interest = savings * 0.02

        # Only he is over the deductions. Of his insured years 1989-2021, those from 2002 are taxed.
        taxed = his * 20 / 33
        net = taxed - (4_900_000 + 0.2 * (taxed - 7_000_000))
        allowances = 3_000_000 + 1_000_000 * ((his_age >= 70) + (her_age >= 70))
        tax = (max((net - allowances) * 0.06 - 70_000, 0) * he_lives + interest * 0.14) * 1.1

        # A sole home worth 400M officially is 176M of tax base, 76M after the deduction: 365 points.
        premium = 12 * (max((his + hers) / 2 / 12 * 0.0719, 20_160) + 365 * 211.5)
        premium *= 1.139 if his_age > 64 else 1 + 0.009448 / 0.0719  # long-term care, from 2027 and in 2026
        property_tax = (120_000 + 26_000_000 * 0.002) * 1.2 + 176_000_000 * 0.0014 + 29_100  # the fire levy

        recognised = (his + hers + survivor) / 12 + max(interest / 12 - 40_000, 0)
        recognised += (400_000_000 - 135_000_000 + max(savings - 20_000_000, 0)) * 0.04 / 12
        due = [174_850] * (he_lives and his_age >= 65) + [349_700] * (her_age >= 65)  # his is halved by the link
        room = (3_952_000 if he_lives else 2_470_000) - recognised
        basic = 12 * min(sum(due) * (0.8 if len(due) == 2 else 1), max(room, 34_970 * len(due))) * (room >= 0)

        spending = 12 * 2_200_000 * (1 if he_lives else 0.7)
        savings = (savings + his + hers + survivor + basic - spending - tax - premium - property_tax) * 1.02**0.5
        yield his_age, his + hers + survivor, basic, tax, premium, spending, savings


def test_a_couple_worked_out_year_by_year():
    data = household(
        member(64, pension=1_500_000, start_age=63, sex="male", retirement_age=60),
        member(61, "spouse", pension=400_000, start_age=62, retirement_age=60),
        accounts=[account("savings", 150_000_000)],
        properties=[home(580_000_000, 400_000_000)],
        plan=flat(monthly_expense=2_200_000, return_rate=0.02, plan_to_age=86),
    )
    rows = study(data).simulate(Changes(death_age=75)).years
    got = [(r.age, r.national_pension, r.basic_pension, r.tax, r.health_premium, r.spending, r.wealth) for r in rows]
    expected = list(couple_by_hand())
    assert {bool(row[2]) for row in expected} == {True, False}
    np.testing.assert_allclose(got, expected, atol=2)


def test_bands_are_the_percentiles_of_the_lognormal():
    plan = flat(law=False, return_rate=0.03, volatility=0.15, plan_to_age=69)
    data = household(member(60, retirement_age=60), accounts=[account("brokerage", 100_000_000)], plan=plan)
    bands = study(data, paths=20_000).simulate().bands
    for band, z in ((bands.p10, -1.2816), (bands.p25, -0.6745), (bands.p50, 0), (bands.p90, 1.2816)):
        assert band[-1] == pytest.approx(100_000_000 * 1.03**10 * math.exp(z * 0.15 * 10**0.5), rel=0.02)


@pytest.mark.parametrize("market", ["parametric", "korea_history", "us_history"])
def test_each_market_model_swings_around_the_planned_return(market):
    plan = {"monthly_expense": 0, "return_rate": 0.05, "inflation_rate": 0.02, "plan_to_age": 79, "law": False}
    data = household(
        member(60, retirement_age=60), accounts=[account("brokerage", 10**8)], plan=plan | {"market": market}
    )
    bands = study(data, paths=4_000).simulate().bands
    assert bands.p50[-1] == pytest.approx(10**8 * (1.05 / 1.02) ** 20, rel=0.06)
    assert bands.p90[-1] > 2 * bands.p10[-1]


def test_drawn_lifespans_follow_the_life_table():
    """Ten years of money fail just when a man of 80 lives to the middle of the eleventh."""
    plan = flat(law=False, lifespan="life_table", monthly_expense=1_000_000)
    data = household(member(80, sex="male"), accounts=[account("savings", 120_000_000)], plan=plan)
    table = Law.load().on(date(2026, 9, 30)).floats["life_table.male"]
    dying = [table[80 + years] * 0.983 ** (2 + years) for years in range(11)]
    survives = math.prod(1 - chance for chance in dying[:10]) * (1 - dying[10] / 2)
    result = study(data, paths=20_000).simulate()
    assert 1 - result.success_probability == pytest.approx(survives, abs=3 * result.standard_error)
    assert result.depletion.median_age == 90


def test_a_loan_is_paid_down_on_its_schedule_and_loses_value_to_inflation():
    loan = {"name": "대출", "kind": "mortgage", "balance": 100_000_000, "rate": 0.06, "maturity": "2036-09-30"}
    plan = flat(law=False, inflation_rate=0.02)
    result = study(household(member(66), accounts=[account("savings", 10**9)], loans=[loan], plan=plan)).simulate()
    assert year(result, 75).loan_payments == pytest.approx(12 * 1_110_205 / 1.02**9.5, abs=12)  # PMT(0.5%, 120)
    assert year(result, 76).loan_payments == 0


@pytest.mark.parametrize("name", ["jeonse-couple", "low-income", "shopkeeper", "tenant", "wage-peak"])
def test_take_home_pay_from_the_gross_is_what_an_ordinary_clients_records_show(name):
    data = json.loads(shared(f"evals/households/{name}.json").read_text(encoding="utf-8"))
    row = study(data, paths=1).years()[0]
    income = row.earnings + row.national_pension + row.other_income
    assert income / 12 == pytest.approx(data["cashflow"][0]["income"], rel=0.03)
