"""Solvers and the strategy search, against the simulations that they stand for."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.retirement.answers.search import most_spending
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import Question
from testbed.random_lives import households
from testbed.retirement import COUPLE, RENTER, account, home, household, member, study

SAVER = household(
    member(40, pension=1_300_000, retirement_age=60, gross_monthly_income=6_000_000),
    accounts=[account("brokerage", 50_000_000)],
    plan={"monthly_expense": 2_500_000, "monthly_saving": 500_000},
)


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
