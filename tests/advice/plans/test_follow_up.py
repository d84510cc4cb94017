"""Plans as they are stored, followed up and called on."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
from icalendar import Calendar

from gotgan.advice.plans.model import Status
from gotgan.app import App
from gotgan.app.advice import calls, impact, plans, replays
from gotgan.app.household import households
from gotgan.app.storage import database
from gotgan.base.errors import Conflict, NotFound
from gotgan.household.checks import parse_household
from testbed.faults import count_rows
from testbed.plans import CLEANER, JUST_CLAIMED, MANAGER, ON, WEALTHY, living_on, retired
from testbed.retirement import account, home, household, planner

TAX_BILL = Path(__file__).parents[3] / "docs/examples/tax-bill-2026"
POORER = CLEANER | {"accounts": [account("checking", 3_000_000)]}


def add(app, data, **identity):
    return households(app).create(parse_household(data), **identity).customer_id


def action(plan, code):
    return next((it for it in plan.actions if it.code == code), None)


def higher_basic_pension(folder):
    folder.mkdir()
    (folder / "basic.toml").write_text("[basic_pension.standard]\nvalues.2027-01-01 = 500_000\n")
    return folder


def called(app, on):
    return {it.customer_id: {reason.code for reason in it.reasons} for it in calls(app).everyone(on)}


def test_a_plan_is_stored_once_replays_and_keeps_its_promise(app_on_each_database):
    app = app_on_each_database
    customer = add(app, CLEANER)
    with ThreadPoolExecutor(3) as pool:
        plan, *others = pool.map(plans(app).plan, [customer] * 3)
    assert others == [plan, plan] and replays(app).replay(plan.run_id).equal
    study = planner().study(parse_household(CLEANER), ON, plan.paths, plan.seed)
    for it in (plan.before, plan.together):
        assert study.solve("max_spending", it.changes).value.value == it.monthly_spending
    assert "주택연금" in plan.promise.text.ko and "빼기 전" in plan.comparison_note.text.ko


@pytest.mark.parametrize("data", [CLEANER, MANAGER, WEALTHY, JUST_CLAIMED])
def test_doing_everything_brings_what_was_promised(app, data):
    customer = add(app, data)
    first = plans(app).plan(customer)
    for it in first.actions:
        if it.changes:
            last = plans(app).decide(customer, it.id, Status.DONE)
    assert last.before.monthly_spending == pytest.approx(first.together.monthly_spending, abs=20_000)
    assert last.before.bequest == pytest.approx(first.together.bequest, rel=0.03)
    assert not {it.id for it in first.actions if it.changes} & {it.id for it in last.actions}


def test_a_loan_marked_repaid_leaves_the_accounts_once(app_on_each_database):
    app = app_on_each_database
    customer = add(app, CLEANER)
    loan = action(plans(app).plan(customer), "REPAY_COSTLY_LOAN").id
    for _ in range(2):
        plan = plans(app).decide(customer, loan, Status.DONE)
    now = households(app).get(customer)
    assert (now.number, now.household.loans) == (2, ())
    assert sum(it.balance for it in now.household.accounts) == 33_000_000 - 6_000_000
    assert plan.since.causes.actions == plan.before.monthly_spending - plan.since.monthly_spending
    assert plans(app).decide(customer, plan.actions[0].id, Status.DECLINED).since == plan.since
    with pytest.raises(Conflict):
        plans(app).decide(customer, loan, Status.PROPOSED)
    with pytest.raises(NotFound):
        plans(app).decide(customer, "NO_SUCH", Status.DONE)


@pytest.mark.parametrize("shown", [True, False])
def test_a_gift_leaves_the_accounts_unless_newer_balances_show_it(app, shown):
    customer = add(app, WEALTHY)
    gifts = action(plans(app).plan(customer), "PLAN_GIFTS")
    given, before = sum(it.amount for it in gifts.changes.events), households(app).get(customer).household
    newer = before.model_dump(mode="json", exclude_unset=True) | {"as_of": str(before.as_of + timedelta(days=20))}
    max(newer["accounts"], key=lambda it: it["balance"])["balance"] -= given * shown
    households(app).replace(customer, parse_household(newer))
    plans(app).decide(customer, gifts.id, Status.DONE)
    after = households(app).get(customer).household
    assert sum(it.balance for it in before.accounts) - sum(it.balance for it in after.accounts) == given > 0


def test_a_declined_action_leaves_the_promise_and_can_be_taken_back(app):
    customer = add(app, CLEANER)
    first = plans(app).plan(customer)
    pledge = action(first, "START_HOME_PENSION").id
    assert action(plans(app).decide(customer, pledge, Status.ACCEPTED), "START_HOME_PENSION").status == "accepted"
    without = plans(app).decide(customer, pledge, Status.DECLINED)
    assert not without.together.changes.housing_pension and without.remedies
    assert [it.id for it in without.closed] == [pledge]
    assert plans(app).decide(customer, pledge, Status.PROPOSED).together == first.together


def test_a_change_is_put_down_to_time_data_and_the_law(app, tmp_path):
    # With no return and no inflation, 120,000,000 over the ten years to 80 is 1,000,000 a month.
    plain = living_on(900_000, return_rate=0, inflation_rate=0, volatility=0, plan_to_age=79, law=False)
    data = household(retired(70), accounts=[account("savings", 120_000_000)], plan=plain)
    customer = add(app, data)
    assert plans(app).plan(customer).before.monthly_spending == 1_000_000
    households(app).replace(customer, parse_household(data | {"accounts": [account("savings", 48_000_000)]}))
    later = plans(app).plan(customer, date(2028, 9, 30))  # eight years are left: 1,250,000 on the old balance
    assert later.since.causes.model_dump() == {"time": 250_000, "data": -750_000, "actions": 0, "law": 0}

    customer = add(app, CLEANER)
    plans(app).plan(customer)
    with App(home=app.home, law_overlay=higher_basic_pension(tmp_path / "reform")) as reformed:
        causes = plans(reformed).plan(customer).since.causes
    assert 100_000 < causes.law <= 160_000 and not (causes.time or causes.data)  # 500,000 less 349,700


def test_the_call_list_ranks_pages_and_lets_go(app_on_each_database):
    app = app_on_each_database
    cleaner, manager, wealthy = (add(app, it) for it in (CLEANER, MANAGER, WEALTHY))
    made = {it: plans(app).plan(it) for it in (cleaner, manager, wealthy)}
    march = date(2027, 3, 10)
    first = calls(app).page(march, limit=1)
    second = calls(app).page(march, first.next_after, limit=1)
    # 18,390,000 of unemployment benefit, and then a year's 4,200,000 of the basic pension.
    assert [(it.customer_id, it.at_stake) for it in (*first.items, *second.items)] == [
        (manager, 18_390_000),
        (cleaner, 4_200_000),
    ]
    assert second.next_after is None
    assert "ROLL_OVER_SEVERANCE" in called(app, march)[manager]
    assert "CLAIM_BASIC_PENSION" in called(app, date(2027, 8, 1))[cleaner]  # still being lost, month by month
    plans(app).decide(cleaner, action(made[cleaner], "CLAIM_BASIC_PENSION").id, Status.DONE)
    assert cleaner not in called(app, march)


def test_a_worse_outlook_is_a_call_that_no_other_plan_hides(app):
    service, later = replace(plans(app), today=lambda: date(2026, 10, 25)), date(2026, 10, 20)
    customer = add(app, CLEANER)
    service.plan(customer)
    households(app).replace(customer, parse_household(POORER))
    assert "줄었습니다" in service.plan(customer, later).since.statement.text.ko
    for day in (later, date(2026, 10, 22), ON):  # the same again, the next batch, and a look back
        service.plan(customer, day)
        assert "OUTLOOK_WORSE" in called(app, date(2026, 10, 25))[customer]


def test_actions_go_by_their_numbers_in_the_plan_seen_last(app, gotgan):
    customer = add(app, CLEANER)
    for day in (ON, date(2031, 1, 1), ON):
        plans(app).plan(customer, day)
    done = json.loads(gotgan("plan", customer, "--done", 1, "--json").stdout)
    assert [(it["code"], it["on"]) for it in done["closed"]] == [("REPAY_COSTLY_LOAN", str(ON))]
    assert gotgan("plan", customer, "--done", 99).returncode == 2


def test_a_date_that_has_passed_since_the_plan_is_said_to_have(app):
    plan = replace(plans(app), today=lambda: date(2027, 1, 5)).plan(add(app, CLEANER))
    assert action(plan, "FILL_PENSION_ACCOUNTS").when.text.en.endswith("has passed")
    assert action(plan, "CLAIM_BASIC_PENSION").when.text.en.startswith("From")


def test_the_api_gives_the_plan_its_calendar_and_the_list_as_a_sheet(app, client):
    customer = add(app, CLEANER, label="=1+1")
    route = f"/api/customers/{customer}/plan"
    assert client.get(route).status_code == 404
    plan = client.post(route, json={}).json()
    assert client.put(f"{route}/actions/{plan['actions'][0]['id']}", json={"status": "maybe"}).status_code == 422

    events = Calendar.from_ical(client.get(f"{route}.ics").content).walk("VEVENT")
    days = [it.decoded("dtstart") for it in events if "기초연금 신청" in it["summary"]]
    assert days == [date(2027, 2, 1), date(2027, 3, 31)] and len({it["uid"] for it in events}) == len(events)

    (row,) = csv.DictReader(io.StringIO(client.get("/api/call-list.csv?on=2027-03-10").content.decode("utf-8-sig")))
    assert (row["code"], row["due"], row["won"], row["label"]) == (
        "CLAIM_BASIC_PENSION",
        "2027-03-31",
        "350000",
        "'=1+1",
    )
    assert client.get("/api/call-list?after=x").status_code == 422


def test_advise_prints_a_screen_that_opens_with_the_bad_news(app, gotgan):
    shown = gotgan("advise", "--customer", add(app, MANAGER | {"plan": living_on(5_000_000)})).stdout
    assert len(shown.splitlines()) <= 50
    assert shown.index("바닥납니다") < shown.index("1. ") and "등급" not in shown


def test_a_reform_names_who_gains_and_loses_and_stores_nothing(app, gotgan, tmp_path):
    def owner(*homes):
        means = {"accounts": [account("savings", 1_000_000_000)], "properties": homes}
        return household(retired(70, pension=1_500_000, start_age=61), plan=living_on(3_000_000), **means)

    let = {"name": "둘째 집", "kind": "real_estate", "type": "housing"}
    cleaner = add(app, CLEANER)
    one_home = add(app, owner(home(2_000_000_000, 1_400_000_000, bought_on="2025-01-01")))
    two_homes = add(app, owner(home(2_000_000_000, 1_400_000_000), home(1_500_000_000, 1_000_000_000) | let))
    add(app, {"as_of": str(ON), "members": [retired(70)]})
    stored = count_rows(database(app), "analysis_runs")

    found = json.loads(gotgan("impact", TAX_BILL, "--on", ON, "--json").stdout)
    change = {it["customer_id"]: it["won"] for it in found["items"]}
    assert (found["customers"], found["not_planned"]) == (4, 1)
    assert change[two_homes] < 0 < change[one_home] and cleaner not in change
    assert [it.customer_id for it in impact(app, higher_basic_pension(tmp_path / "reform"), ON).items] == [cleaner]
    assert count_rows(database(app), "analysis_runs") == stored
    assert gotgan("impact", tmp_path / "missing").returncode == 2


def test_a_plan_that_nobody_has_seen_does_not_renumber_the_actions(app, gotgan):
    customer = add(app, CLEANER)
    seen = [it.id for it in plans(app).plan(customer, ON).actions]
    unseen = [it.id for it in plans(app).worded(plans(app).make(customer, date(2026, 12, 1))).actions]
    place = next(at for at, it in enumerate(seen) if it != unseen[at])
    declined = json.loads(gotgan("plan", customer, "--decline", place + 1, "--json").stdout)
    assert [it["id"] for it in declined["closed"]] == [seen[place]]


def test_a_look_ahead_is_not_what_the_list_of_customers_shows(app):
    customer = add(app, CLEANER)
    plans(app).plan(customer, ON)
    now = calls(app).glance(customer, ON)
    plans(app).plan(customer, date(2031, 1, 1))
    assert calls(app).glance(customer, ON) == now != calls(app).glance(customer, date(2031, 1, 1))
