"""The action plan, which is a customer's first page, and the report."""

from typing import Annotated

from fastapi import Form, Query, Response
from fastapi.responses import HTMLResponse

from gotgan.advice.plans.calendar import MEDIA_TYPE, to_ics
from gotgan.advice.plans.model import Status
from gotgan.advice.scenarios.timeline import in_words
from gotgan.app.advice import plans, scenarios
from gotgan.base.clock import today
from gotgan.base.errors import BadInput, Problem, TooLittleData
from gotgan.interfaces.web.desk import Desk, words
from gotgan.interfaces.web.forms.places import where_to_supply
from gotgan.interfaces.web.plain import troubles
from gotgan.interfaces.web.report import plan_view, report_html
from gotgan.interfaces.web.visit import ONE_FILE, pages
from gotgan.retirement.changes import NO_CHANGES

router = pages("/console/customers/{customer_id}")

_POLICY = "Content-Security-Policy"


@router.get("/plan")
def action_plan(desk: Desk) -> Response:
    app = desk.visit.app
    try:
        plan = plans(app).plan(desk.customer_id, desk.on)
    except BadInput as refusal:
        problems = troubles(refusal, desk.visit.language, desk.version.household)
        return desk.page("no_plan.html", problems=problems, lacks_data=isinstance(refusal, TooLittleData))
    modelled = {it.id: it.changes for it in plan.actions if it.changes}
    study = desk.study
    asked = {it.question: it.field for it in study.simulate().assumptions if it.question}
    return desk.page(
        "plan.html",
        alone=dict(zip(modelled, study.scores(modelled.values()), strict=True)),
        questions=[(it, where_to_supply(place, study.household)) for it, place in asked.items()],
        is_dated=plan.on < today(),
        **plan_view(app, plan, desk.visit.language),
    )


@router.post("/plan")
def plan_for_today(desk: Desk) -> Response:
    plans(desk.visit.app).make(desk.customer_id, max(today(), desk.on))
    return desk.visit.go_to(desk.visit.at("/plan"))


@router.post("/plan/decide")
def decide(
    desk: Desk,
    action_id: Annotated[str, Form(max_length=300)],
    status: Annotated[Status, Form()],
    run_id: Annotated[int, Form()],
) -> Response:
    service = plans(desk.visit.app)
    # Marking it done moves money, by the amounts of the latest plan, which must be those that were on the page.
    if service.make(desk.customer_id, desk.on).run_id != run_id and status is Status.DONE:
        raise BadInput(words("plan.stale"))
    service.decide(desk.customer_id, action_id, status)
    return desk.visit.go_to(desk.visit.at("/plan"))


@router.get("/plan.ics")
def calendar(desk: Desk) -> Response:
    content = to_ics(plans(desk.visit.app).plan(desk.customer_id, desk.on), desk.visit.language)
    return Response(content, media_type=MEDIA_TYPE, headers=_saved_as(f"plan-{desk.customer_id}.ics"))


@router.get("/report")
def report(desk: Desk, save: Annotated[bool, Query()] = False) -> Response:
    """Of the scenario in the address. What is saved has no toolbar and no script."""
    app, changes = desk.visit.app, desk.sketch.changes
    if changes.stated() and (problems := desk.study.problems(changes)):
        raise BadInput(Problem(in_words(it)) for it in problems)
    name = next((it.name for it in scenarios(app).of(desk.customer_id) if it.changes == changes), None)
    run = desk.run()
    if save:
        headers = ONE_FILE | _saved_as(f"report-{desk.customer_id}-{run.on}.html")
        return HTMLResponse(report_html(app, run, desk.visit.language, name), headers=headers)
    toolbar = {
        "back": desk.visit.at("/retirement" if changes.stated() else "/plan"),
        "save": desk.visit.at("/report", save=1),
        "plain": desk.link(NO_CHANGES, "/report"),
    }
    html = report_html(app, run, desk.visit.language, name, toolbar)
    return HTMLResponse(html, headers={_POLICY: f"{ONE_FILE[_POLICY]}; script-src 'self'"})


def _saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}
