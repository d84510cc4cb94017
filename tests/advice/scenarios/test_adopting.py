"""A scenario that becomes the plan gives what it gave as a scenario."""

import pytest

from gotgan.advice.scenarios.adopting import adopted, knock_on, with_event
from gotgan.base.errors import BadInput
from gotgan.base.validation import parse
from gotgan.household.events import KINDS, ids_of
from gotgan.retirement.changes import NO_CHANGES, Changes
from testbed.plans import CLEANER, months_of
from testbed.retirement import COUPLE, account, flat, household, member, planner, study

GIFT = {"kind": "gift", "amount": 30_000_000, "age": 66}
PLANNING = COUPLE | {"plan": COUPLE["plan"] | {"events": [GIFT], "home_pension": {"start_age": 70}, "care": {}}}
INSURED = COUPLE | {
    "insurance": [
        {"name": name, "monthly_premium": 120_000, "premium_until": until}
        for name, until in (("종신", "2028-03-31"), ("암", "2030-09-30"))
    ]
}
MID_YEAR = COUPLE | {"as_of": "2027-04-30"}
TEACHER = household(
    member(
        55,
        retirement_age=62,
        gross_monthly_income=6_000_000,
        severance={"amount": 90_000_000, "service_years": 28},
        other_pensions=[{"name": "공무원연금", "kind": "occupational", "monthly": 3_000_000, "start_age": 63}],
    ),
    accounts=[account("time_deposit", 100_000_000)],
    plan={"monthly_expense": 3_000_000, "return_rate": 0.04},
)


@pytest.mark.parametrize(
    ("data", "scenario"),
    [
        (COUPLE, {"retirement_age": 64, "spouse_retirement_age": 59, "monthly_expense": 3_000_000}),
        (COUPLE, {"pension_start_age": 68, "severance_as": "pension", "spending_floor": 0.8}),
        (COUPLE, {"downsize": True, "housing_pension": True, "post_retirement_income": 1_000_000}),
        (COUPLE, {"lump_sum": -20_000_000, "care_monthly": 2_000_000, "events": [{"kind": "repay", "loan": "주담대"}]}),
        (PLANNING, {"housing_pension": False, "without": ["care"]}),
        (
            PLANNING,
            {"events": [{"kind": "home_pension", "age": 75}], "without": ids_of(study(PLANNING).household.plan.events)},
        ),
        (MID_YEAR, {"events": [{"kind": "cost", "monthly": 2_000_000, "years": 3}]}),
        (MID_YEAR, {"events": [{"kind": "pay", "share": 0.5, "years": 1}]}),
        (INSURED, {"retirement_age": 64}),
        (INSURED, {"retirement_age": 59}),
        (TEACHER, {"retirement_age": 58, "stock_share": 0.5}),
    ],
)
def test_the_plan_then_fares_as_the_scenario_did(data, scenario):
    before, changes = study(data), parse(Changes, scenario)
    after = planner().study(adopted(planner(), before, changes), paths=500)
    (unchanged, promised), (given,) = before.scores([NO_CHANGES, changes]), after.scores([NO_CHANGES])
    assert promised != unchanged
    assert given[:3] == promised[:3]
    assert given[3:] == pytest.approx(promised[3:], rel=0.001)  # amounts are stored in whole won


def test_a_stated_severance_grows_with_the_years_served_and_the_reader_is_told():
    worker = member(58, retirement_age=60, gross_monthly_income=5_000_000)
    before = study(household(worker | {"severance": {"amount": 100_000_000, "service_years": 18}}, plan=flat()))
    changes = Changes(retirement_age=63)
    after = planner().study(adopted(planner(), before, changes))
    told = [(label.ko, was.value, now.value) for label, was, now in knock_on(before, changes, after)]
    assert told == [("퇴직금", 100_000_000, 115_000_000)]  # 23 years for 20


def test_what_happens_now_is_dated_so_that_it_does_not_happen_again_next_year():
    changes = parse(Changes, {"events": [{"amount": -1_000_000}]})
    assert [it.age for it in adopted(planner(), study(COUPLE), changes).plan.events] == [58]


@pytest.mark.parametrize("scenario", [{"stress": "crash"}, {"spouse_death_age": 70}, {"pension_cut": 0.2}])
def test_a_mishap_is_no_plan(scenario):
    with pytest.raises(BadInput, match="cannot be one"):
        adopted(planner(), study(COUPLE), parse(Changes, scenario))


def test_leaving_work_now_lowers_the_saving_and_is_refused_where_the_plan_would_hide_a_deficit():
    before, changes = study(COUPLE), Changes(spouse_retirement_age=58, monthly_saving=3_000_000)
    after = planner().study(adopted(planner(), before, changes))
    tried, stored = before.years(changes)[0], after.years()[0]
    assert (stored.spending, stored.saving) == pytest.approx((tried.spending, tried.saving), abs=12)
    with pytest.raises(BadInput, match="one income"):
        adopted(planner(), study(COUPLE), Changes(retirement_age=58))


def test_years_from_now_end_in_their_month_and_not_on_a_birthday():
    changes = parse(Changes, {"events": [{"kind": "cost", "monthly": 1_000_000, "years": 3}]})
    assert [it.until_month for it in adopted(planner(), study(MID_YEAR), changes).plan.events] == ["2030-04"]


def test_a_pension_that_rises_beside_pay_is_saved_and_not_spent():
    before = study(CLEANER)
    changes = Changes(pension_monthly=before.values()["pension_monthly"] + 300_000)
    tried, stored = before.years(changes)[0], planner().study(adopted(planner(), before, changes)).years()[0]
    assert stored.spending == pytest.approx(tried.spending, abs=12)


def test_leaving_work_now_asks_who_earns_what_rather_than_give_the_other_all_of_it():
    members = [member(58, retirement_age=62), member(56, "spouse", retirement_age=60)]
    before = study(household(*members, plan=flat(), accounts=[], cashflow=months_of(8_000_000, 4_000_000)))
    with pytest.raises(BadInput, match="gross pay of each") as refused:
        adopted(planner(), before, Changes(retirement_age=58))
    assert [it.place.en for it in refused.value.problems] == [f"members[{it}].gross_monthly_income" for it in (0, 1)]


def test_the_plans_own_events_may_have_passed_but_must_be_possible():
    before = study(PLANNING)
    earlier = with_event(planner(), before, "care", KINDS["gift"](amount=50_000_000, age=55))
    assert ([it.age for it in earlier.plan.events], earlier.plan.care) == ([66, 55], None)
    with pytest.raises(BadInput, match="no property named"):
        with_event(planner(), before, None, KINDS["sell"](property="별장", age=60))
