"""A report's summary, and the scenarios that a model may choose for it."""

import json
import re
import subprocess
import sys

from gotgan.advice.supervisor import choosing
from gotgan.advice.supervisor.model import RunRequest
from gotgan.app.advice import replays, supervisor
from gotgan.app.guards import gateway
from gotgan.app.household import households
from gotgan.app.retirement import planner
from gotgan.app.storage import database
from gotgan.base.messages import Language, localize
from gotgan.guards.compliance import Compliance
from gotgan.retirement.planner import Study
from testbed.faults import count_rows
from testbed.model import template_of
from testbed.talk import untraced


def report(app, customer_id, workflow="FULL_DIAGNOSIS"):
    return supervisor(app).run(RunRequest(workflow_type=workflow, customer_id=customer_id))


def scenarios(response):
    compared = response["analysis_results"]["retirement_simulation"]["scenarios"]
    return compared["chosen_by"], [it["key"] for it in compared["outcomes"]]


def calls(*keys, **extra):
    return {"calls": [{"tool": "compare_scenario", "scenario": key} | extra for key in keys]}


def test_the_summary_opens_with_the_verdict_and_covers_what_is_reported_on(talk):
    whole, retirement = (report(talk.app, talk.customer_id, it) for it in ("FULL_DIAGNOSIS", "RETIREMENT_SIMULATION"))

    assert whole["compliance_result"]["verdict"] == "PASS"
    for language in Language:
        shown = localize(whole, language)
        summary, results = shown["summary"], shown["analysis_results"]
        assert summary["text"].startswith(results["retirement_simulation"]["verdict"]["text"])
        assert results["financial_health"]["summary"]["text"] in summary["text"]
        assert results["financial_health"]["summary"]["text"] not in retirement["summary"]["text"][language]
        assert untraced(summary["text"], summary["figures"]) == []


def test_the_summary_names_an_agent_that_failed(talk, monkeypatch):
    monkeypatch.setattr(Study, "report", lambda *_: 1 / 0)

    assert "은퇴 계획은 이번에 계산하지 못했습니다" in report(talk.app, talk.customer_id)["summary"]["text"]["ko"]


def test_a_check_that_errs_withholds_the_summary_and_not_the_results(talk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Compliance, "release", lambda *_: 1 / 0)
        response = report(talk.app, talk.customer_id, "FINANCIAL_HEALTH")

    assert (response["status"], response["summary"]) == ("COMPLETED", None)
    assert response["compliance_result"]["verdict"] == "NOT_PASS"
    assert report(talk.app, talk.customer_id, "FINANCIAL_HEALTH")["summary"]


def test_a_model_chooses_from_the_menu_and_words_the_summary_and_the_run_replays(talk, app_with_model, model):
    model.script("ScenarioCalls", calls("downsize", "earn_less", "downsize"))
    model.script("Wording", lambda request: {"text": f"{template_of(request)} 함께 살펴보았습니다."})

    response = report(app_with_model, talk.customer_id)

    assert scenarios(response) == ("model", ["downsize", "earn_less"])
    assert "함께 살펴보았습니다" in response["summary"]["text"]["ko"]
    assert [it.schema for it in model.requests] == ["ScenarioCalls", "Wording", "Review"]
    assert not re.search(r"\d\d\d|월급 통장", json.dumps(json.loads(model.requests[0].content), ensure_ascii=False))
    assert replays(talk.app).replay(response["run_id"]).equal


def test_a_call_out_of_bounds_leaves_the_choice_to_code(talk, app_with_model, model):
    study = planner(talk.app).study(households(talk.app).get(talk.customer_id).household, paths=400)
    simulation = study.simulate()
    menu = study.menu(simulation)
    for reply in (calls(menu[0].key, amount=10**9), calls(*[menu[0].key] * 5), calls(), calls("win_the_lottery")):
        model.script("ScenarioCalls", reply)
        assert choosing.chosen_by(gateway(app_with_model).open(), (), simulation, menu) is None, reply

    chosen_by, keys = scenarios(report(app_with_model, talk.customer_id))

    assert (chosen_by, len(keys), keys[0]) == ("code", 3, "together")


def test_an_impossible_change_is_refused_before_any_run_starts(client, talk):
    body = {"workflow_type": "FULL_DIAGNOSIS", "customer_id": talk.customer_id, "changes": {"pension_start_age": 80}}

    refused = client.post("/agents/supervisor/run", json=body)

    assert (refused.status_code, refused.json()["problems"][0]["place"]) == (422, "pension_start_age")
    assert count_rows(database(talk.app), "analysis_runs") == 0


def test_health_alone_does_not_load_the_kernel(talk):
    script = f"""
import sys
from gotgan.app import App
from gotgan.app.advice import supervisor
from gotgan.advice.supervisor.model import RunRequest
request = RunRequest(workflow_type="FINANCIAL_HEALTH", customer_id={talk.customer_id})
print(supervisor(App(home={str(talk.app.home)!r})).run(request)["status"], "llvmlite.binding" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert done.stdout.split() == ["COMPLETED", "False"]


def test_a_plain_what_if_loads_no_calculator_rule_entry_or_importer(talk):
    script = f"""
import sys
from gotgan.app import App
from gotgan.app.chat import chat
from gotgan.advice.supervisor.model import RunRequest
turn = dict(mode="CHAT", session_id="lean", message_id="1", message="생활비를 310만원으로 하면 자금이 충분할까?")
request = RunRequest(workflow_type="RETIREMENT_SIMULATION", customer_id={talk.customer_id}, **turn)
reply = chat(App(home={str(talk.app.home)!r})).say(request, None)
unneeded = {{"gotgan.law.calculators", "gotgan.chat.rules.finding", "gotgan.importers"}}
print(b"COMPLETED" in reply, unneeded & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert done.stdout.split() == ["True", "set()"], done.stderr
