"""Bringing a household in, correcting it, and its financial health."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, File, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse
from starlette.datastructures import FormData

from gotgan.admin.customers.directory import Label
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunRequest, RunResponse, Workflow
from gotgan.app.admin import directory
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.app.importers import importer, sources
from gotgan.app.retirement import planner
from gotgan.base.clock import today
from gotgan.base.errors import BadInput, TooLittleData
from gotgan.base.validation import parse
from gotgan.importers.rules import layout_title
from gotgan.importers.uploads import EXAMPLE, Upload
from gotgan.interfaces.api.routes.imports import import_uploads
from gotgan.interfaces.web.form import FilledForm, correction_form
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.report import report_html
from gotgan.interfaces.web.views import health_view
from gotgan.interfaces.web.visit import ONE_FILE, Adviser, Visit, pages

router = pages("/console")

_Files = Annotated[list[UploadFile] | None, File()]
_Existing = Annotated[int | None, Form()]


async def _form(request: Request) -> FormData:
    return await request.form()


@router.post("/imports")
def upload(
    visit: Adviser,
    files: _Files = None,
    spouse: _Files = None,
    customer_id: _Existing = None,
    password: Annotated[str | None, Form()] = None,
) -> Response:
    imported = import_uploads(visit.app, files or [], spouse or [], customer_id, password)
    return visit.go_to(f"/console/customers/{imported.version.customer_id}")


@router.post("/example")
def open_example(visit: Adviser) -> Response:
    imported = importer(visit.app).run([Upload(EXAMPLE.name, EXAMPLE.read_bytes())])
    if not directory(visit.app).get(imported.version.customer_id).label:
        directory(visit.app).set_label(imported.version.customer_id, text("start.example_label")[visit.language])
    return visit.go_to(f"/console/customers/{imported.version.customer_id}/health")


@router.post("/form")
def submit_form(
    visit: Adviser,
    typed: Annotated[FormData, Depends(_form)],
    customer_id: _Existing = None,
    version: Annotated[int | None, Form(gt=0, lt=2**31)] = None,
) -> Response:
    shown = households(visit.app).get(customer_id, version) if customer_id else None
    stored = shown.household if shown else None
    form = FilledForm(typed, stored.as_of if stored else today(), visit.language, stored)
    try:
        if shown:
            saved = sources(visit.app).correct(
                shown.customer_id, form.applied_to(shown.household), based_on=shown.number
            )
        else:
            saved = importer(visit.app).run([form.upload()]).version
    except BadInput as refusal:
        raise form.in_its_own_words(refusal) from None
    return visit.go_to(f"/console/customers/{saved.customer_id}/retirement")


@router.post("/customers/{customer_id}/label")
def rename(visit: Adviser, customer_id: int, label: Annotated[str, Form()] = "") -> Response:
    directory(visit.app).set_label(customer_id, parse(Label, {"label": label.strip() or None}).label)
    return visit.go_to(f"/console/customers/{customer_id}")


@router.get("/customers/{customer_id}")
def what_was_read(visit: Adviser, customer_id: int) -> Response:
    version = households(visit.app).get(customer_id)
    report, assumptions = sources(visit.app).report(customer_id, version.number), None
    with suppress(TooLittleData):  # the form below is how to supply it
        assumptions = planner(visit.app).study(version.household).simulate().assumptions
    groups, values = correction_form(version.household)
    return visit.page(
        "files.html",
        rows=Rows(version.household),
        customer=directory(visit.app).get(customer_id),
        household=version.household,
        version=version.number,
        report=report if report.files or report.earlier_files else None,
        assumptions=assumptions,
        layout_title=layout_title,
        groups=groups,
        values=values,
    )


@router.get("/customers/{customer_id}/health")
def health(visit: Adviser, customer_id: int) -> Response:
    run = _run(visit, Workflow.FINANCIAL_HEALTH, customer_id)
    household = households(visit.app).get(customer_id, run.household_version).household
    view = health_view(visit.app, run, household, visit.language)
    return visit.page(
        "health.html", rows=Rows(household), customer=directory(visit.app).get(customer_id), run=run, **view
    )


@router.get("/customers/{customer_id}/report")
def printable_report(visit: Adviser, customer_id: int) -> Response:
    run = _run(visit, Workflow.FULL_DIAGNOSIS, customer_id)
    return HTMLResponse(report_html(visit.app, run, visit.language), headers=ONE_FILE)


def _run(visit: Visit, workflow: Workflow, customer_id: int) -> RunResponse:
    request = parse(RunRequest, {"workflow_type": workflow, "customer_id": customer_id})
    return RunResponse.model_validate(supervisor(visit.app).run(request, visit.language))
