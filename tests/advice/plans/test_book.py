"""Everybody's plan at once, and plans for households that nobody thought of."""

import csv
import json
import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import assume, given, settings

from gotgan.advice.plans import wording
from gotgan.advice.plans.model import Status
from gotgan.app.advice import plans
from gotgan.app.household import households
from gotgan.base.errors import BadInput
from gotgan.household.checks import parse_household
from testbed import random_lives
from testbed.households import household
from testbed.needs import program
from testbed.plans import CLEANER, ON, WEALTHY, draft, months_of
from testbed.retirement import planner
from testbed.servers import GOTGAN, Server, environment, free_port


@pytest.mark.parametrize("runner", ["pool", "temporal"])
def test_a_batch_plans_everybody_and_fills_the_call_list(app, gotgan, tmp_path, runner):
    for data in (CLEANER, WEALTHY):
        households(app).create(parse_household(data | {"cashflow": months_of(2_100_000, 1_900_000)}))
    households(app).create(household(members=None))  # as a bank's export alone leaves it
    with ExitStack() as started:
        chosen = {}
        if runner == "temporal":
            port = free_port()
            command = [program("temporal"), "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless"]
            started.enter_context(Server(command, port, tmp_path / "temporal.log"))
            chosen = {"temporal_address": f"127.0.0.1:{port}"}
            worker = started.enter_context(subprocess.Popen([GOTGAN, "worker"], env=environment(app.home, **chosen)))
            started.callback(worker.kill)
        done = gotgan("batch", "--plan", "--on", ON, "--workers", 1, "--json", installed=True, **chosen)
    summary = json.loads(done.stdout)
    assert (summary["planned"], [it["customer_id"] for it in summary["first_set_aside"]]) == (2, [3])
    assert plans(app).latest(1).on == ON

    assert "기초연금 신청하기" in gotgan("calls", "--on", "2027-03-01", "--csv", "calls.csv").stdout
    with (tmp_path / "calls.csv").open(encoding="utf-8-sig") as sheet:
        assert [(it["customer_id"], it["code"]) for it in csv.DictReader(sheet)] == [("1", "CLAIM_BASIC_PENSION")]


@settings(max_examples=20)
@given(random_lives.households())
def test_any_plan_can_be_worded_and_does_no_harm(data):
    try:
        planner().study(parse_household(data)).project()
    except BadInput:
        assume(False)
    made = draft(data)
    assert 1 <= len({it.id for it in made.steps}) == len(made.steps) <= 12
    for step in made.steps:
        assert wording.action(step, Status.PROPOSED, planner().law.on(ON), ON).sources
        assert max(step.opens or ON, ON) <= (step.due or step.opens or ON)
    assert wording.verdict(made).text.ko and (wording.promise(made) or made.unknown)
    if "PLAN_GIFTS" not in {it.code for it in made.steps}:
        assert made.together.monthly_spending >= made.before.monthly_spending
