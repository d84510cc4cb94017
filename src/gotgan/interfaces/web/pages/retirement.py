"""Retirement. The scenario lives in the page's address, and both the sliders and the chat change it."""

import json
import uuid
from typing import Annotated, Any

from fastapi import Form, Query, Response
from pydantic import Json

from gotgan.advice.reports.retirement import year_tree
from gotgan.advice.reports.rows import Rows
from gotgan.advice.scenarios.service import SavedScenario
from gotgan.advice.supervisor.model import MAX_MESSAGE, Mode, RunRequest, RunResponse, Workflow
from gotgan.app.admin import directory
from gotgan.app.advice import scenarios, supervisor
from gotgan.app.chat import chat
from gotgan.app.household import households
from gotgan.app.retirement import planner
from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Sentence
from gotgan.base.messages import Text
from gotgan.base.validation import Input, parse
from gotgan.chat.suggestions import openers
from gotgan.interfaces.web.sliders import sliders
from gotgan.interfaces.web.views import outcome_source, outlook_view
from gotgan.interfaces.web.visit import Adviser, Visit, pages
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.planner import Study
from gotgan.retirement.results import Simulation

router = pages("/console/customers/{customer_id}")

_InAddress = Annotated[str, Query(max_length=4_000)]
_InForm = Annotated[str, Form(max_length=4_000)]


@router.get("/retirement")
def retirement(visit: Adviser, customer_id: int, scenario: _InAddress = "{}") -> Response:
    (study, rows), changes = _study(visit, customer_id), _changes(scenario)
    return visit.page(
        "retirement.html",
        customer=directory(visit.app).get(customer_id),
        sliders=sliders(study, changes),
        session_id=uuid.uuid4().hex,
        suggestions=openers(),
        longest_message=MAX_MESSAGE,
        **_outlook(visit, customer_id, study, rows, changes),
    )


@router.get("/retirement/outlook")
def outlook(visit: Adviser, customer_id: int, scenario: _InAddress) -> Response:
    study, rows = _study(visit, customer_id)
    return visit.page("_live.html", **_outlook(visit, customer_id, study, rows, _changes(scenario)))


@router.get("/retirement/advice")
def advice(visit: Adviser, customer_id: int, scenario: _InAddress) -> Response:
    """The slow half, which the page loads after the outlook. It is a stored run, as `advise` makes."""
    request = {"workflow_type": Workflow.FULL_DIAGNOSIS, "customer_id": customer_id, "changes": _changes(scenario)}
    run = RunResponse.model_validate(supervisor(visit.app).run(parse(RunRequest, request), visit.language))
    if (plan := run.analysis_results.retirement_simulation) is None:
        raise BadInput(run.agent_errors[-1].message)
    rows = Rows(households(visit.app).get(customer_id, run.household_version).household)
    return visit.page("_advice_panel.html", rows=rows, run=run, plan=plan, source_of=outcome_source(plan))


@router.post("/retirement/chat")
def ask(
    visit: Adviser, customer_id: int, message: _InForm, scenario: _InForm, session_id: _InForm, message_id: _InForm
) -> Response:
    turn = {"message": message, "session_id": session_id, "message_id": message_id, "changes": _changes(scenario)}
    request = {"workflow_type": Workflow.RETIREMENT_SIMULATION, "mode": Mode.CHAT, "customer_id": customer_id}
    reply = json.loads(chat(visit.app).say(parse(RunRequest, request | turn), visit.language, visit.owner))
    study, rows = _study(visit, customer_id)  # after the turn, which may have saved a correction
    return visit.page(
        "_turn.html",
        rows=rows,
        message=message,
        reference=reply["reference"],
        answer=_as_sentence(reply["chat"]),
        suggestions=reply["chat"]["suggestions"],
        scenario=json.dumps(reply["chat"]["scenario"]),
        planned=json.dumps(study.values()),
    )


@router.get("/years/{age}")
def year(visit: Adviser, customer_id: int, age: int, scenario: _InAddress = "{}") -> Response:
    study, rows = _study(visit, customer_id)
    return visit.page("_year.html", tree=year_tree(study.explain_year(age, _changes(scenario)), rows))


@router.get("/scenarios")
def compare(visit: Adviser, customer_id: int) -> Response:
    study, rows = _study(visit, customer_id)
    cases: list[tuple[SavedScenario | None, Simulation | Text]] = [(None, study.simulate(NO_CHANGES))]
    for saved in scenarios(visit.app).of(customer_id):
        try:
            cases.append((saved, study.simulate(saved.changes)))
        except BadInput as outdated:  # the household has changed since, and the others still stand
            cases.append((saved, outdated.text))
    return visit.page("scenarios.html", rows=rows, customer=directory(visit.app).get(customer_id), cases=cases)


@router.post("/scenarios")
def save(visit: Adviser, customer_id: int, name: _InForm, scenario: _InForm) -> Response:
    saved = parse(SavedScenario, {"name": name, "changes": _changes(scenario)})
    if problems := _study(visit, customer_id)[0].problems(saved.changes):
        raise BadInput(problems)
    scenarios(visit.app).save(customer_id, saved)
    return visit.go_to(f"/console/customers/{customer_id}/scenarios")


@router.post("/scenarios/delete")
def delete(visit: Adviser, customer_id: int, name: _InForm) -> Response:
    scenarios(visit.app).delete(households(visit.app).get(customer_id).customer_id, name)
    return visit.go_to(f"/console/customers/{customer_id}/scenarios")


class _Scenario(Input):
    scenario: Json[Changes]


def _changes(scenario: str) -> Changes:
    return parse(_Scenario, {"scenario": scenario}).scenario


def _study(visit: Visit, customer_id: int) -> tuple[Study, Rows]:
    household = households(visit.app).get(customer_id).household
    return planner(visit.app).study(household), Rows(household)


def _outlook(visit: Visit, customer_id: int, study: Study, rows: Rows, changes: Changes) -> dict[str, Any]:
    place = {"rows": rows, "base": f"/console/customers/{customer_id}", "scenario": changes.model_dump_json()}
    return place | outlook_view(study.simulate(changes), visit.language)


def _as_sentence(said: dict[str, Any]) -> Sentence:
    return Sentence(text=Text.verbatim(said["reply"]), figures=tuple(map(Figure.as_shown, said["figures"])))
