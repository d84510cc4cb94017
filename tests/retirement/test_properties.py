"""What must hold for any household."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.retirement.answers.search import most_spending
from gotgan.retirement.changes import NO_CHANGES, Changes, Stress
from gotgan.retirement.engine.layout import LANES, STATE, STATE_FIELDS
from gotgan.retirement.results import Question
from testbed.retirement import COUPLE, RENTER, account, home, household, member, study

SAVER = household(
    member(40, pension=1_300_000, retirement_age=60, gross_monthly_income=6_000_000),
    accounts=[account("brokerage", 50_000_000)],
    plan={"monthly_expense": 2_500_000, "monthly_saving": 500_000},
)


def millions(most):
    return st.integers(0, most).map(lambda count: count * 1_000_000)


@st.composite
def members(draw, role):
    age = draw(st.integers(35, 85))
    streams = st.fixed_dictionaries(
        {
            "name": st.just("연금"),
            "kind": st.sampled_from(["occupational", "survivor", "occupational_survivor", "private"]),
            "monthly": millions(2),
            "start_age": st.none() | st.integers(55, 70),
        }
    )
    person = member(
        age,
        role,
        pension=draw(st.sampled_from([None, 0, 400_000, 1_900_000])),
        retirement_age=draw(st.none() | st.integers(40, 72)),
        gross_monthly_income=draw(st.none() | millions(12)),
        employment=draw(st.sampled_from([None, "employee", "self_employed"])),
        severance=draw(
            st.none()
            | st.fixed_dictionaries({"amount": millions(400), "taken_as": st.sampled_from(["lump_sum", "pension"])})
        ),
        pension_contribution=draw(st.none() | millions(1)),
        other_pensions=draw(st.lists(streams, max_size=1)),
        work_after_retirement=draw(st.none() | st.fixed_dictionaries({"monthly_income": millions(6)})),
    )
    return person | {"birth_date": f"{2026 - age}-{draw(st.integers(1, 12)):02}-15"}


@st.composite
def households(draw):
    people = [draw(members("self")), *draw(st.lists(members("spouse"), max_size=1))]
    kinds = st.sampled_from(["checking", "brokerage", "isa", "irp", "dc"])
    owners = st.sampled_from([person["role"] for person in people])
    loan = {"name": st.just("대출"), "kind": st.just("credit"), "balance": millions(200)}
    loan |= {"repayment": st.sampled_from([None, "bullet", "level_principal"])}
    event = {"amount": st.integers(-300, 300).map(lambda count: count * 10**6), "age": st.integers(35, 90)}
    plan = {
        "monthly_expense": draw(millions(6)),
        "monthly_saving": draw(millions(3)),
        "lifespan": draw(st.sampled_from(["fixed", "life_table"])),
        "market": draw(st.sampled_from(["parametric", "korea_history"])),
        "withdrawal_order": draw(st.sampled_from(["savings_first", "pension_first", "pension_steadily"])),
        "events": draw(st.lists(st.fixed_dictionaries(event), max_size=2)),
        "home_pension": draw(st.sampled_from([None, {}])),
        "downsizing": draw(st.sampled_from([None, {"amount": 100_000_000}])),
        "care": draw(st.sampled_from([None, {}])),
        "law": draw(st.sampled_from([True, True, False])),
    }
    return household(
        *people,
        accounts=draw(st.lists(st.builds(account, kinds, millions(900), owner=owners), max_size=4)),
        properties=[home(500_000_000, monthly_rent_income=draw(millions(1)))],
        loans=draw(st.lists(st.fixed_dictionaries(loan), max_size=1)),
        insurance=[
            {"name": "보험", "monthly_premium": 300_000, "premium_until": f"{draw(st.integers(2020, 2060))}-03-01"}
        ],
        employed_relative=draw(st.booleans()),
        plan=plan,
    )


@settings(max_examples=40)
@given(households(), st.none() | st.sampled_from(Stress))
def test_money_is_conserved_in_every_year_of_every_path(data, stress):
    paths = LANES + 6  # a whole block and part of another
    projection = study(data, paths=paths)._bench.project(Changes(stress=stress))
    ledger = np.empty((paths, projection.years, STATE_FIELDS))
    projection.run(ledger=ledger)
    state, terms = ledger.view(STATE)[..., 0], projection.terms[: projection.years]

    people = (state["own"], state["spouse"])
    received = sum(it[name] for it in people for name in ("earnings", "national", "survivor", "other_income"))
    received += state["basic_pension"] + state["home_pension"]
    paid = sum(state[name] for name in ("living_cost", "costs", "loan_payments", "health_premium", "property_tax"))
    paid += state["sheltered_tax"] + state["anyone"] * terms["rent_tax"]
    paid += sum(it[name] for it in people for name in ("income_tax", "early_tax", "severance_tax"))
    sums = state["opening_sums"] + state["anyone"] * (terms["one_off"] - terms["severance_tax"])
    sums += terms["own"]["deposit"] + terms["spouse"]["deposit"]
    sums += sum(state[it]["alive"] * terms[it]["employers_deposit"] for it in ("own", "spouse"))
    wealth = state["savings"] + state["own"]["account"] + state["spouse"]["account"]
    opening = np.full((paths, 1), sum(it["balance"] for it in data["accounts"]))
    explained = (received - paid) * terms["length"] + sums + state["gain"] + state["shortfall"]
    np.testing.assert_allclose(np.diff(wealth, prepend=opening), explained, atol=0.05, rtol=1e-9)

    for person in people:
        for name in ("account", "severance_fixed", "drawn", "income_tax", "early_tax", "severance_tax"):
            assert person[name].min() > -0.05, name
    assert (wealth > -0.05)[(terms["may_borrow"] == 0) & (state["anyone"] == 1)].all()
    assert (wealth < 0.05)[state["shortfall"] > 1].all()


@settings(max_examples=20)
@given(households(), st.data())
def test_each_row_balances_and_opens_into_parts_that_add_up(data, more):
    made = study(data, paths=64)
    rows = made.simulate().years
    for row in rows:
        coming = row.earnings + row.national_pension + row.basic_pension + row.other_income + row.home_pension
        going = row.spending + row.loan_payments + row.tax + row.health_premium + row.property_tax + row.saving
        assert coming + row.one_off + row.withdrawal + row.shortfall == pytest.approx(going, abs=8)
    row = more.draw(st.sampled_from(rows))
    lines = {line.figure.name: line.figure.value for line in made.explain_year(row.age).lines}
    assert lines["tax"] == pytest.approx(row.tax, abs=4)
    balance = lines["income"] + lines["withdrawal"] + lines.get("shortfall", 0) - lines.get("saving", 0)
    assert balance == pytest.approx(lines["outgoings"] + lines["tax"] + lines["health_premium"], abs=12)


@settings(max_examples=15)
@given(households(), st.sampled_from([0.5, 0.85, 0.95]))
def test_each_solved_answer_meets_its_target_when_fed_back(data, confidence):
    made = study(data, paths=100)
    for question in (Question.MAX_SPENDING, Question.EARLIEST_RETIREMENT, Question.REQUIRED_SAVING):
        answer = made.solve(question, confidence=confidence)
        if answer.value:
            assert made.simulate(answer.changes).success_probability == answer.success_probability >= confidence


@pytest.mark.parametrize(
    ("data", "question", "field", "step"),
    [
        *((data, Question.MAX_SPENDING, "monthly_expense", 10_000) for data in (COUPLE, RENTER)),
        *((data, Question.EARLIEST_RETIREMENT, "retirement_age", -1) for data in (COUPLE, RENTER)),
        (SAVER, Question.REQUIRED_SAVING, "monthly_saving", -10_000),
    ],
)
def test_one_step_past_a_solved_answer_misses_the_target(data, question, field, step):
    made = study(data, paths=2_000)
    answer = made.solve(question)
    assert answer.success_probability >= 0.85
    assert made.simulate(Changes(**{field: answer.value.value + step})).success_probability < 0.85


@pytest.mark.parametrize("lifespan", ["fixed", "life_table"])
def test_the_strategy_search_finds_what_an_exhaustive_one_does(lifespan):
    data = household(
        member(65, pension=1_500_000, start_age=65, sex="male", retirement_age=60),
        member(64, "spouse", pension=700_000, start_age=64, retirement_age=60),
        accounts=[account("brokerage", 120_000_000), account("irp", 180_000_000)],
        properties=[home(600_000_000)],
        employed_relative=True,
        plan={"monthly_expense": 3_000_000, "lifespan": lifespan, "plan_to_age": 88},
    )
    made, orders = study(data, paths=128), ("savings_first", "pension_first", "pension_steadily")
    best = {}
    for own, spouse, order, house in itertools.product(range(65, 69), range(64, 69), orders, (None, 65, 72)):
        changes = Changes(
            pension_start_age=own, spouse_pension_start_age=spouse, withdrawal_order=order, housing_pension_age=house
        )
        best[bool(house)] = max(best.get(bool(house), 0), most_spending(made._bench.project(changes), 0.85).value)

    strategy = made.strategy()
    assert strategy.best.monthly_spending >= 0.99 * best[False]
    assert strategy.with_home_pension.monthly_spending >= 0.99 * best[True]
    for option in (strategy.default, strategy.best, strategy.with_home_pension):
        assert made.solve(Question.MAX_SPENDING, option.changes).value.value == option.monthly_spending
        assert option.monthly_gain == option.monthly_spending - strategy.default.monthly_spending
    assert strategy.best.monthly_gain > 0
    assert strategy.default.changes == NO_CHANGES
    assert (strategy.grid.ages, strategy.grid.spouse_ages) == (tuple(range(65, 69)), tuple(range(64, 69)))
    assert max(map(max, strategy.grid.monthly_spending)) == pytest.approx(best[False], rel=0.02)


def test_scenarios_share_their_draws_whatever_the_length_of_the_plan():
    made = study(COUPLE)
    shorter, longer = (made.simulate(Changes(plan_to_age=age)).bands for age in (80, 115))
    assert shorter.p50 == longer.p50[: len(shorter.p50)]
    assert study(COUPLE).simulate() == made.simulate() != study(COUPLE, seed=5).simulate()
