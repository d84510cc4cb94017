"""Adding, moving, switching off and removing events."""

import pytest

from gotgan.advice.scenarios.pricing import claim_cells
from gotgan.advice.scenarios.sketch import Sketch
from gotgan.advice.scenarios.timeline import Timeline
from gotgan.base.errors import BadInput
from gotgan.base.validation import parse
from gotgan.household.events import KINDS
from testbed.retirement import COUPLE, account, flat, household, member, study

WEDDING = {"amount": -10_000_000, "age": 62}


def saver(*events, **plan):
    people = member(60, retirement_age=60), member(57, "spouse", retirement_age=57)
    terms = flat(law=False, plan_to_age=80, events=events, **plan)
    return study(household(*people, accounts=[account("savings", 100_000_000)], plan=terms), paths=1)


def left(of, sketch):
    return of.years(sketch.changes)[-1].wealth


def test_one_of_two_like_events_with_no_id_is_switched_off_and_on_again():
    both = saver(WEDDING, WEDDING)
    timeline = Timeline(both, Sketch())
    off = Timeline(both, timeline.switched(timeline.entries[1]))
    assert ([it.on for it in off.entries], left(both, off.sketch)) == ([True, False], 90_000_000)
    assert off.switched(off.entries[1]) == Sketch()


def test_leaving_out_an_event_never_comes_to_mean_another():
    timeline = Timeline(saver(WEDDING), Sketch())
    sketch, car = timeline.switched(timeline.entries[0]), {"amount": -30_000_000, "age": 61}
    assert left(saver(car, WEDDING), sketch) == 70_000_000
    outdated = Timeline(saver(car), sketch)
    assert [outdated.mended(it) for it in outdated.problems] == [Sketch()]


def test_a_scenarios_own_event_is_kept_while_off_and_adds_to_a_like_one_in_the_plan():
    plan = saver(WEDDING)
    added = Timeline(plan, Timeline(plan, Sketch()).put(KINDS["sum"](**WEDDING)))
    off = Timeline(plan, added.switched(added.entries[1]))
    assert [left(plan, it) for it in (added.sketch, off.sketch, off.switched(off.entries[1]))] == [80e6, 90e6, 80e6]
    assert off.as_planned(off.entries[1].id) == Sketch()


def test_a_saved_scenario_replaces_its_own_adopted_event_and_nobody_elses():
    wedding, car = (Timeline(saver(), Sketch()).put(KINDS["sum"](amount=-it, age=62)) for it in (10**7, 3 * 10**7))
    plan = saver(*wedding.model_dump()["events"])
    assert [left(plan, it) for it in (wedding, car)] == [90_000_000, 60_000_000]


def test_a_move_goes_by_ones_own_age_and_keeps_the_length():
    plan = saver({"kind": "cost", "id": "class", "who": "spouse", "monthly": 1_000_000, "age": 60, "until_age": 62})
    timeline = Timeline(plan, Sketch())
    moved = Timeline(plan, timeline.moved("class", 70))
    (entry,) = moved.entries
    assert (timeline.entries[0].age, entry.age, entry.event.age, entry.event.until_age) == (63, 70, 67, 69)
    assert [it.age for it in plan.years(moved.sketch.changes) if it.spending] == [70, 71]


def test_what_a_lever_or_the_plan_states_in_fields_is_on_the_timeline_too():
    plan = saver(care={"monthly": 1_000_000, "years": 2, "start_age": 70})
    timeline = Timeline(plan, Sketch(lump_sum=-5_000_000, lump_sum_age=65))
    assert [(it.age, it.in_plan) for it in timeline.entries] == [(65, False), (70, True)]
    assert [left(plan, timeline.switched(it)) for it in timeline.entries] == [76_000_000, 95_000_000]
    assert left(plan, timeline.moved("lump_sum", 67)) == 71_000_000
    assert "간병" in plan.simulate(timeline.without("care").changes).conditions[-1].text.ko


def test_an_event_shows_its_tax_and_one_that_rests_on_another_is_marked_when_that_goes():
    plan = study(COUPLE)
    events = [
        {"kind": "gift", "amount": 100_000_000},
        {"kind": "borrow", "name": "새 대출", "amount": 10_000_000, "rate": 0.05, "years": 10, "age": 60},
        {"kind": "repay", "loan": "새 대출", "age": 62},
    ]
    timeline = Timeline(plan, parse(Sketch, {"events": events}))
    gift, loan, _ = timeline.entries
    # 10% of what exceeds the allowance of 50 million, less 3% for filing.
    assert {it.name: it.value for it in gift.amounts} == {"recipients_tax": 4_850_000, "cash_out": 100_000_000}
    assert [bool(it.problem) for it in Timeline(plan, timeline.switched(loan)).entries if it.on] == [False, True]
    with pytest.raises(BadInput, match="lies in the past"):
        timeline.put(KINDS["sum"](amount=1, age=50))


def test_the_grid_holds_the_best_strategy_and_no_cell_is_impossible():
    single = study(COUPLE | {"members": COUPLE["members"][:1], "accounts": COUPLE["accounts"][:3]}, paths=200)
    strategy = single.strategy(keep=["home"])
    cells = claim_cells(single, Sketch().changes, strategy)
    best = single.values(strategy.best.changes)["pension_start_age"]
    assert [age for age, _ in cells] == list(strategy.grid.ages)
    assert cells[best, None].monthly_spending == strategy.best.monthly_spending
