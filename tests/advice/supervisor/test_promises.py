"""No risk without evidence; no result lost; a retry changes nothing; a failure is visible; any run replays."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal
from unittest import mock

import pytest
from langgraph.graph import StateGraph

from gotgan.advice.supervisor.graph import branch
from gotgan.advice.supervisor.model import RunRequest
from gotgan.advice.supervisor.state import SharedState
from gotgan.app import App
from gotgan.app.advice import explanations, replays, supervisor
from gotgan.app.household import households
from gotgan.app.storage import database, outbox, runs
from gotgan.base.errors import TooLittleData
from gotgan.health import graph as health_graph
from gotgan.health.policy import DATA, KLOSA_FILE
from gotgan.retirement.planner import Study
from gotgan.storage.runs.model import RunStatus
from testbed.faults import InjectedFault, alter_results, count_rows, failing_write, is_write, recording
from testbed.households import TROUBLED, household

HEALTH_RULES = {"FH_DSR_CRITICAL", "FH_HIGH_RATE_LOAN", "FH_COVERAGE_GAP_CANCER"}


@pytest.fixture
def quick_plans():
    """The strategy search is the engine's to test; one simulation is enough for a child run to have a result."""
    with mock.patch.object(Study, "report", lambda study, changes, *_, **__: study.simulate(changes)):
        yield


def request(app, workflow="FULL_DIAGNOSIS", **sections):
    customer = households(app).create(household(**TROUBLED | sections)).customer_id
    return RunRequest(workflow_type=workflow, customer_id=customer)


def test_health_alone_needs_no_parent_and_every_fired_rule_has_a_path(app):
    run = supervisor(app).run(request(app, "FINANCIAL_HEALTH"))
    assert (run["status"], run["child_runs"], list(run["analysis_results"])) == ("COMPLETED", [], ["financial_health"])
    assert {check["rule_code"] for check in run["rule_checks"]} == HEALTH_RULES
    assert {path.rule_code for path in explanations(app).paths(runs(app).get(run["run_id"]))} == HEALTH_RULES
    assert count_rows(database(app), "analysis_runs") == 1


def test_a_full_run_replays_after_the_household_and_the_parameters_have_changed(app):
    asked = request(app)
    run = supervisor(app).run(asked)
    assert [(child["agent"], child["status"]) for child in run["child_runs"]] == [
        ("financial_health", "COMPLETED"),
        ("retirement_simulation", "COMPLETED"),
    ]
    households(app).replace(asked.customer_id, household(loans=[], accounts=[]))
    (app.home / KLOSA_FILE).write_text((DATA / KLOSA_FILE).read_text().replace("155000000", "955000000"))

    with App(home=app.home) as later:
        assert replays(later).replay(run["run_id"]).differences == []
        assert replays(later).replay(run["child_runs"][0]["run_id"]).equal
        cited = explanations(later).paths(runs(later).get(run["run_id"]))[0].nodes[-1].properties
    assert (cited["ref_table"], cited["ref_id"]) == ("loans", f"{asked.customer_id}:1:0")


def test_a_later_engine_says_that_it_is_later(app):
    run_id = supervisor(app).run(request(app, "FINANCIAL_HEALTH"))["run_id"]
    same = replays(app).replay(run_id)
    assert same.made_by == same.replayed_by == runs(app).get(run_id).engine and "later" not in same.summary.en
    with database(app).write() as connection:
        connection.exec_driver_sql("UPDATE analysis_runs SET engine = '0.1.0'")
    later = replays(app).replay(run_id)
    assert later.made_by == "0.1.0" and "is a later one" in later.summary.en


def test_a_replay_notices_a_stored_figure_that_is_wrong(app):
    run = supervisor(app).run(request(app, "FINANCIAL_HEALTH"))
    alter_results(database(app), '"net_worth":75', '"net_worth":76')
    assert [it.place for it in replays(app).replay(run["run_id"]).differences] == [
        "analysis_results.financial_health.net_worth"
    ]


def test_a_run_is_reused_until_its_household_or_date_changes_or_it_is_forced(app):
    asked = request(app, "FINANCIAL_HEALTH")
    with ThreadPoolExecutor(6) as pool:
        racing = list(pool.map(supervisor(app).run, [asked] * 6))
    assert len({run["run_id"] for run in racing}) == 1
    assert sorted(run["meta"]["reused"] for run in racing) == [False] + [True] * 5

    others = [supervisor(app).run(asked.model_copy(update={"force": True}))]
    others.append(supervisor(app).run(RunRequest(**asked.model_dump(exclude_unset=True), on="2026-10-05")))
    households(app).replace(asked.customer_id, household())
    others.append(supervisor(app).run(asked))
    assert len({run["run_id"] for run in [racing[0], *others]}) == 4


@pytest.mark.usefixtures("quick_plans")
@pytest.mark.parametrize(
    ("broken", "status", "standing"),
    [
        (["health"], "PARTIAL", ["retirement_simulation"]),
        (["retirement"], "PARTIAL", ["financial_health"]),
        (["health", "retirement"], "FAILED", []),
    ],
)
def test_a_failed_agent_is_named_and_the_other_stands(app, monkeypatch, broken, status, standing):
    asked = request(app)
    with monkeypatch.context() as patch:
        for name in broken:
            patch.setattr(
                *{"health": (health_graph, "conclude"), "retirement": (Study, "report")}[name], lambda *_, **__: 1 / 0
            )
        run = supervisor(app).run(asked)

    assert (run["status"], list(run["analysis_results"])) == (status, standing)
    assert ["ZeroDivisionError" in error["message"]["en"] for error in run["agent_errors"]] == [True] * len(broken)
    assert [child.kind for child in runs(app).children(run["run_id"]) if child.status == "COMPLETED"] == standing
    assert runs(app).get(run["run_id"]).status == status
    assert supervisor(app).run(asked)["status"] == "COMPLETED"


@pytest.mark.usefixtures("quick_plans")
def test_whichever_write_fails_no_result_is_lost_or_half_stored(app_on_each_database):
    app = app_on_each_database
    asked = request(app).model_copy(update={"force": True})
    supervisor(app).run(asked)
    with recording(database(app)) as statements:
        whole = supervisor(app).run(asked)
    outcomes = set()
    for nth in range(sum(map(is_write, statements))):
        run = None
        with failing_write(database(app), nth), suppress(InjectedFault):
            run = supervisor(app).run(asked)
        assert runs(app).page(status=RunStatus.RUNNING).items == []
        outcomes.add(run and (run["status"], run["graph_status"]["ok"]))
        if run:
            stored = runs(app).get(run["run_id"])
            assert (stored.status, stored.result) == (run["status"], run)
            assert len(run["analysis_results"]) + len(run["agent_errors"]) == 2
            assert all(whole["analysis_results"][agent] == result for agent, result in run["analysis_results"].items())
            assert {path.rule_code for path in explanations(app).paths(stored)} == {
                it["rule_code"] for it in run["rule_checks"]
            }
    assert outcomes == {None, ("PARTIAL", True), ("COMPLETED", False)}
    assert outbox(app).waiting() == 0
    for summary in runs(app).page(limit=500).items:
        assert (runs(app).get(summary.run_id).result is None) == (summary.status is RunStatus.FAILED)


def test_a_rule_that_cites_no_row_never_reaches_the_graph(app, monkeypatch):
    honest = health_graph.check_rules
    monkeypatch.setattr(
        health_graph, "check_rules", lambda *given: [it.model_copy(update={"evidence": ()}) for it in honest(*given)]
    )
    run = supervisor(app).run(request(app, "FINANCIAL_HEALTH"))
    assert (run["graph_status"]["ok"], run["graph_status"]["deferred"]) == (False, False)
    assert count_rows(database(app), "evidence_graphs") == 0


def test_too_little_data_is_refused_by_name_and_recorded(app):
    asked = request(app, "FINANCIAL_HEALTH", accounts=None, properties=None, loans=None, insurance=None, cashflow=None)
    with pytest.raises(TooLittleData, match="cashflow"):
        supervisor(app).run(asked)
    assert [(it.status, it.error.code) for it in runs(app).page().items] == [("FAILED", "too-little-data")]


def test_the_graph_has_nine_nodes_and_refuses_a_router_to_nowhere(app):
    def astray(state) -> Literal["route", "nowhere"]:
        return "route"

    assert len(supervisor(app).graph.builder.nodes) == 9
    with pytest.raises(ValueError, match="nowhere"):
        branch(StateGraph(SharedState).add_node("route", lambda state: {}), "route", astray)
