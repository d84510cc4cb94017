"""Bringing a household in, correcting it, and its financial health."""

import uuid
from contextlib import suppress
from typing import Annotated

from fastapi import File, Form, Query, Response, UploadFile

from gotgan.admin.customers.directory import Label
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunRequest, RunResponse, Workflow
from gotgan.app.admin import directory
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.app.importers import importer, sources
from gotgan.app.retirement import planner
from gotgan.base.clock import today
from gotgan.base.errors import TooLittleData
from gotgan.base.rendering.charts import warm_up
from gotgan.base.validation import parse
from gotgan.importers.rules import layout_title
from gotgan.importers.uploads import EXAMPLE, Upload
from gotgan.interfaces.api.policy import ADVISERS
from gotgan.interfaces.api.routes.imports import import_uploads
from gotgan.interfaces.web.forms.short import as_upload, short_form
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.views import health_view
from gotgan.interfaces.web.visit import Adviser, Staff, Typed, Visit, pages

router = pages("/console")

_Files = Annotated[list[UploadFile] | None, File()]
_Existing = Annotated[int | None, Form()]


@router.get("")
def start(
    visit: Staff,
    search: Annotated[str, Query(max_length=128)] = "",
    before: Annotated[int | None, Query(gt=0, lt=2**63)] = None,
) -> Response:
    if not visit.is_among(ADVISERS):
        return visit.go_to("/console/runs")
    warm_up()  # the next page has charts
    found = directory(visit.app).page(search.strip() or None, before, limit=20)
    return visit.page(
        "start.html", customers=found, search=search, controls=short_form().values(), once=uuid.uuid4().hex
    )


@router.post("/imports")
def upload(
    visit: Adviser,
    files: _Files = None,
    spouse: _Files = None,
    customer_id: _Existing = None,
    password: Annotated[str | None, Form()] = None,
) -> Response:
    imported = import_uploads(visit.app, files or [], spouse or [], customer_id, password)
    return visit.go_to(f"/console/customers/{imported.version.customer_id}/sources")


@router.post("/example")
def open_example(visit: Adviser) -> Response:
    imported = importer(visit.app).run([Upload(EXAMPLE.name, EXAMPLE.read_bytes())])
    if not directory(visit.app).get(imported.version.customer_id).label:
        directory(visit.app).set_label(imported.version.customer_id, text("start.example_label")[visit.language])
    return visit.go_to(f"/console/customers/{imported.version.customer_id}/health")


@router.post("/form")
def submit_form(
    visit: Adviser, typed: Typed, label: Annotated[str, Form()] = "", once: Annotated[str, Form(max_length=64)] = ""
) -> Response:
    """`once` is the page's own, so sending it again makes no second customer."""
    named = parse(Label, {"label": label or None}).label
    form = as_upload(typed, today(), visit.language, lambda household: planner(visit.app).study(household).simulate())
    customer_id = importer(visit.app).run([form], occasion=once or uuid.uuid4().hex).version.customer_id
    directory(visit.app).set_label(customer_id, named)
    return visit.go_to(f"/console/customers/{customer_id}/retirement")


@router.post("/customers/{customer_id}/label")
def rename(visit: Adviser, customer_id: int, label: Annotated[str, Form()] = "") -> Response:
    directory(visit.app).set_label(customer_id, parse(Label, {"label": label.strip() or None}).label)
    return visit.go_to(f"/console/customers/{customer_id}/household")


@router.get("/customers/{customer_id}")
def first_page(visit: Adviser, customer_id: int) -> Response:
    return visit.go_to(visit.at("/plan"))


@router.get("/customers/{customer_id}/sources")
def what_was_read(visit: Adviser, customer_id: int) -> Response:
    version = households(visit.app).get(customer_id)
    report, assumptions = sources(visit.app).report(customer_id, version.number), None
    with suppress(TooLittleData):  # the form below is how to supply it
        assumptions = planner(visit.app).study(version.household).simulate().assumptions
    return visit.page(
        "files.html",
        rows=Rows(version.household),
        customer=directory(visit.app).get(customer_id),
        household=version.household,
        version=version.number,
        report=report if report.files or report.earlier_files else None,
        assumptions=assumptions,
        layout_title=layout_title,
    )


@router.get("/customers/{customer_id}/health")
def health(visit: Adviser, customer_id: int) -> Response:
    run = _run(visit, Workflow.FINANCIAL_HEALTH, customer_id)
    household = households(visit.app).get(customer_id, run.household_version).household
    view = health_view(visit.app, run, household, visit.language)
    return visit.page(
        "health.html", rows=Rows(household), customer=directory(visit.app).get(customer_id), run=run, **view
    )


def _run(visit: Visit, workflow: Workflow, customer_id: int) -> RunResponse:
    request = parse(RunRequest, {"workflow_type": workflow, "customer_id": customer_id})
    return RunResponse.model_validate(supervisor(visit.app).run(request, visit.language))
