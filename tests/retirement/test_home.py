"""주택연금 and a smaller home: one house is never spent twice."""

import pytest

from gotgan.retirement.changes import Changes
from testbed.retirement import RENTER, RICH, WIDOW, flat, home, household, member, study, year

AT_70 = 307_866  # a month for each 100 million, in the official table


def owner(age=66, **plan):
    return study(household(member(age), properties=[home(800_000_000)], plan=flat(**plan)), paths=8)


def test_a_quote_for_the_whole_home_shrinks_with_it():
    made = owner(home_pension={"start_age": 70, "monthly": 2_400_000})
    assert year(made.simulate(), 70).home_pension == 12 * 2_400_000
    assert year(made.simulate(Changes(downsize_amount=200_000_000)), 70).home_pension == 12 * 1_800_000


@pytest.mark.parametrize(
    "planned", [{"start_age": 62, "monthly": 1_500_000}, {"monthly": 1_500_000}, {"start_age": 62}]
)
@pytest.mark.parametrize(
    "changes",
    [
        {"downsize": True},
        {"housing_pension": False},
        {"housing_pension_age": 75},
        {"downsize_amount": 1, "housing_pension": False},
    ],
)
def test_a_home_that_already_pays_a_pension_cannot_be_spent_again(planned, changes):
    made = owner(home_pension=planned)
    (problem,) = made.problems(Changes(**changes))
    assert "already pays" in problem.cause.en
    assert made.home_options().outcomes == ()


def test_a_home_pension_begun_years_ago_pays_what_the_age_then_earned():
    assert year(owner(80, home_pension={"start_age": 70}).simulate(), 80).home_pension == 12 * (
        8 * AT_70 // 1000 * 1000
    )


def test_a_move_made_years_ago_is_not_counted_again_but_another_can_be_asked_about():
    made = owner(downsizing={"amount": 100_000_000, "age": 60}, law=False)
    assert [year(made.simulate(it), 66).one_off for it in (Changes(), Changes(downsize_amount=5_000))] == [0, 5_000]


def test_an_age_left_out_falls_in_with_the_other():
    worker = household(member(58, retirement_age=65), properties=[home(800_000_000)], plan=flat())
    values = study(worker).values(Changes(downsize_age=70, housing_pension=True))
    assert values["housing_pension_age"] == 70
    assert study(worker).values(Changes(downsize=True, housing_pension_age=60))["downsize_age"] == 60
    assert study(worker).problems(Changes(downsize_age=70, housing_pension_age=60))


def test_each_way_to_spend_the_home_shows_what_it_allows_and_what_it_leaves():
    made = owner(70, plan_to_age=79, law=False)
    ways = {it.key: it for it in made.home_options().outcomes}
    assert ways["downsize"].monthly_spending == 240_000_000 / 120
    assert ways["home_pension"].monthly_spending == 8 * AT_70 // 10_000 * 10_000
    assert ways["downsize_then_home_pension"].monthly_spending == (2_000_000 + 5.6 * AT_70) // 10_000 * 10_000

    paid, growth = 12 * 2_462_000, 1 + 0.02 + 0.0095  # nothing is spent, so only the loan's cost is lost
    loan = 8_000_000 * growth**10 + paid * growth**0.5 * (growth**10 - 1) / (growth - 1)
    assert ways["downsize"].estate == 800_000_000
    assert ways["home_pension"].estate == pytest.approx(800_000_000 + 10 * paid - loan, abs=10_000)


def test_heirs_never_owe_more_than_the_home():
    made = owner(55, plan_to_age=110, law=False, monthly_expense=5_000_000, home_pension={"start_age": 55})
    assert made.home_options().outcomes[0].estate == 0


def test_the_ways_replace_the_one_planned_rather_than_add_to_it():
    plain = owner(downsizing={"amount": 240_000_000}, home_pension={}).home_options().outcomes
    assert [it.monthly_spending for it in plain] == [it.monthly_spending for it in owner().home_options().outcomes]


def test_a_home_too_dear_for_a_pension_is_named_with_the_cause():
    options = study(RICH, paths=8).home_options()
    assert [it.key for it in options.outcomes] == ["downsize"]
    assert all("₩1.2 billion" in it.cause.en for it in options.failed)
    assert study(RENTER, paths=8).home_options().outcomes == ()
    assert len(study(WIDOW, paths=8).home_options().outcomes) == 3
