"""Retirement. The scenario lives in the page's address, and the sliders, the timeline and the chat all change it."""

import json
import uuid
from typing import Annotated, Any

from fastapi import Form, Response

from gotgan.advice.reports.retirement import year_tree
from gotgan.advice.reports.rows import Rows
from gotgan.advice.scenarios.pricing import Priced, claim_cells
from gotgan.advice.scenarios.sketch import Sketch
from gotgan.advice.scenarios.timeline import in_words
from gotgan.advice.supervisor.model import MAX_MESSAGE, Mode, RunRequest, RunResponse, Workflow
from gotgan.app.chat import chat
from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Sentence
from gotgan.base.messages import Text
from gotgan.base.validation import parse
from gotgan.chat.suggestions import openers
from gotgan.interfaces.web.charts import Screen
from gotgan.interfaces.web.desk import Desk, Workspace, open_desk
from gotgan.interfaces.web.sliders import sliders
from gotgan.interfaces.web.views import kinds_of_event, outcome_source, outlook_view
from gotgan.interfaces.web.visit import pages
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import RetirementReport

router = pages("/console/customers/{customer_id}")

_InForm = Annotated[str, Form(max_length=4_000)]


@router.get("/retirement")
def retirement(desk: Desk) -> Response:
    return desk.page(
        "retirement.html",
        sliders=sliders(desk.study),
        kinds=kinds_of_event(),
        session_id=uuid.uuid4().hex,
        suggestions=openers(),
        longest_message=MAX_MESSAGE,
        **_outlook(desk, None),
    )


@router.get("/retirement/sliders")
def its_sliders(desk: Desk) -> Response:
    return desk.fragment("_sliders.html", sliders=sliders(desk.study))


@router.get("/retirement/outlook")
def outlook(desk: Desk, screen: Screen | None = None) -> Response:
    return desk.fragment("_live.html", **_outlook(desk, screen))


@router.get("/retirement/advice")
def advice(desk: Desk) -> Response:
    """The slow half, which the page loads after the outlook. It is a stored run, as `advise` makes."""
    if desk.study.problems(desk.sketch.changes):  # the outlook says why
        return Response(media_type="text/html")
    run = desk.run()
    plan = _report_in(run)
    return desk.fragment("_advice_panel.html", run=run, plan=plan, source_of=outcome_source(plan))


@router.get("/retirement/grid")
def grid(desk: Desk) -> Response:
    plan = _report_in(desk.run())
    cells = claim_cells(desk.study, desk.sketch.changes, plan.strategy)
    return desk.fragment("_grid.html", grid=plan.strategy.grid, cells=cells)


@router.post("/retirement/chat")
def ask(desk: Desk, message: _InForm, session_id: _InForm, message_id: _InForm) -> Response:
    visit, turn = desk.visit, {"message": message, "session_id": session_id, "message_id": message_id}
    request = {"workflow_type": Workflow.RETIREMENT_SIMULATION, "mode": Mode.CHAT, "customer_id": desk.customer_id}
    asked = parse(RunRequest, request | turn | {"on": desk.on, "changes": desk.sketch.changes})
    reply = json.loads(chat(visit.app).say(asked, visit.language, visit.owner))
    sketch = Sketch.of(Changes.model_validate(reply["chat"]["scenario"]), desk.sketch.off)
    after = open_desk(visit, desk.customer_id, NO_CHANGES, NO_CHANGES)  # the turn may have saved a correction
    return after.fragment(
        "_turn.html",
        message=message,
        reference=reply["reference"],
        answer=_as_sentence(reply["chat"]),
        suggestions=reply["chat"]["suggestions"],
        leads_to=desk.query(sketch),
    )


@router.get("/years/{age}")
def year(desk: Desk, age: int) -> Response:
    breakdown = desk.study.explain_year(age, desk.sketch.changes)
    return desk.fragment("_year.html", tree=year_tree(breakdown, Rows(desk.version.household)))


def _outlook(desk: Workspace, screen: Screen | None) -> dict[str, Any]:
    """A scenario that cannot happen still has its timeline, on which to mend it."""
    timeline, changes = desk.timeline, desk.sketch.changes
    shown: dict[str, Any] = {
        "timeline": timeline,
        "values": {name: it for name, it in desk.study.values(changes).items() if isinstance(it, int | float)},
        "faults": [(in_words(it), timeline.mended(it)) for it in timeline.problems],
        "plan": None,
    }
    if isinstance(now := desk.priced(changes), Priced):
        before = desk.priced() if changes.stated() else None
        shown |= {"now": now, "before": before if isinstance(before, Priced) else None}
        shown |= outlook_view(now.plan, desk.visit.language, timeline.entries, screen)
    elif not timeline.problems:
        shown["faults"] = [(it, None) for it in now]
    return shown


def _report_in(run: RunResponse) -> RetirementReport:
    if not isinstance(plan := run.analysis_results.retirement_simulation, RetirementReport):
        raise BadInput(run.agent_errors[-1].message)
    return plan


def _as_sentence(said: dict[str, Any]) -> Sentence:
    return Sentence(text=Text.verbatim(said["reply"]), figures=tuple(map(Figure.as_shown, said["figures"])))
