from datetime import date

import pytest

from gotgan.base.errors import BadInput
from gotgan.household.balance import balance_sheet
from gotgan.household.checks import parse_household, warnings
from gotgan.household.model import age_on
from gotgan.household.observed import observe
from testbed.households import document, household, loan, member, months


def problems(**sections):
    with pytest.raises(BadInput) as raised:
        parse_household(document(**sections), file="집.yaml")
    assert {problem.file for problem in raised.value.problems} == {"집.yaml"}
    return {problem.place.en: problem.cause.en for problem in raised.value.problems}


def test_every_problem_is_listed_at_once_with_its_place_and_cause():
    assert problems(
        accounts=[{"name": "통장", "kind": "checking", "balance": -5}, {"name": "x", "kind": "isa", "balanse": 1}],
        loans=[loan(rate=4.1, balance="많이", monthly_payment=True, maturity=20300815)],
        cashflow=months((1_000_000, 900_000), medical=950_000),
    ) == {
        "accounts[0].balance": "cannot be negative",
        "accounts[1].balanse": "is not a known field; did you mean balance?",
        "loans[0].balance": "must be a whole number",
        "loans[0].rate": "rates are fractions: for 4.1% write 0.041",
        "loans[0].monthly_payment": "must be a whole number",
        "loans[0].maturity": "must be a real date, written like 2026-06-30",
        "cashflow[0].medical": "is part of spending, so cannot exceed it",
    }


@pytest.mark.parametrize(
    ("sections", "place"),
    [
        ({"members": None}, "members"),
        ({"members": [member(), member()]}, "members"),
        ({"members": [member(role="spouse")]}, "members"),
        ({"members": [member(birth_date="2026-01-01")]}, "members[0].birth_date"),
        ({"members": [{"role": "self"}]}, "members[0]"),
        ({"plan": {"plan_to_age": 60}}, "plan.plan_to_age"),
        ({"cashflow": months((1, 1)) * 2}, "cashflow"),
        ({"cashflow": months((1, -1))}, "cashflow[0].spending"),
        ({"as_of": "2026-08-31"}, "cashflow[2].month"),
        ({"as_of": "2026-02-30"}, "as_of"),
        ({"loans": [loan()] * 501}, "loans"),
    ],
)
def test_a_contradiction_is_refused(sections, place):
    assert list(problems(**sections)) == [place]


def test_an_implausible_value_or_old_data_is_only_a_warning():
    odd = household(members=[member(national_pension={"expected_monthly": 14_000_000})], plan={"monthly_expense": 300})
    assert [warning.place.en for warning in warnings(odd, on=date(2027, 9, 30))] == [
        "members[0].national_pension.expected_monthly",
        "plan.monthly_expense",
        "as_of",
    ]
    assert warnings(household(), on=date(2026, 12, 25)) == []


@pytest.mark.parametrize("as_of", ["2026-01-31", "2026-06-30", "2026-07-01", "2028-02-29", "2026-12-31"])
def test_a_member_known_only_by_age_has_that_age(as_of):
    only_age = household(as_of=as_of, members=[{"role": "self", "age": 58}], cashflow=None)
    assert age_on(only_age.members[0].born(only_age.as_of), only_age.as_of) == 58


def test_means_cover_the_last_twelve_complete_months():
    flows = months((9_999_999, 1), *[(3_000_000, 2_000_000)] * 12, (10, 10))
    flows[-1]["complete"] = False
    observed = observe(household(cashflow=flows[::-1]))
    assert (observed.income.won, observed.spending.won, observed.living_cost.won) == (3_000_000, 2_000_000, 1_300_000)


def test_an_unknown_balance_is_not_a_zero():
    assert balance_sheet(household(accounts=None, properties=None, loans=None)).net_worth is None
    assert balance_sheet(household(accounts=[], properties=[], loans=[])).net_worth.won == 0
    partly = balance_sheet(household(loans=[loan(), loan(balance=None)]))
    assert (partly.net_worth.won, partly.unknown) == (750_000_000, ("loans[1].balance",))
