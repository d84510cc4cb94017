"""The list of customers: starting one, naming one and removing one."""

import uuid
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import Form, Query, Response

from gotgan.admin.customers.directory import Customer, Label
from gotgan.advice.plans.call_list import Glance
from gotgan.app.admin import directory, erasure
from gotgan.app.advice import calls, plans
from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.app.retirement import planner
from gotgan.base.clock import today
from gotgan.base.errors import BadInput, Problem, TooLittleData
from gotgan.base.rendering.charts import warm_up
from gotgan.base.validation import parse
from gotgan.household.model import Household
from gotgan.importers.uploads import EXAMPLE, Upload
from gotgan.interfaces.api.policy import ADVISERS, BACKEND
from gotgan.interfaces.web.forms.short import as_upload, short_form
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.visit import Adviser, Eraser, Staff, Typed, Visit, pages

router = pages("/console")

_PAGE = 20


class Listed(NamedTuple):
    customer: Customer
    ages: list[int]  # today; the customer's, and then the spouse's
    glance: Glance | None  # None unless the household, as it now stands, has a plan


@router.get("")
def start(
    visit: Staff,
    search: Annotated[str, Query(max_length=128)] = "",
    before: Annotated[int | None, Query(gt=0, lt=2**63)] = None,
    removed: bool = False,
) -> Response:
    if not visit.is_among(ADVISERS):
        return visit.go_to("/console/runs")
    warm_up()  # the next page has charts
    found = directory(visit.app).page(search.strip() or None, before, limit=_PAGE)
    if not (found.items or search or before):
        return new_customer(visit, removed)
    listed = [_listed(visit, it) for it in found.items]
    return visit.page(
        "customers.html", listed=listed, next_before=found.next_before, search=search, removed=removed, today=today()
    )


@router.get("/customers/new")
def new_customer(visit: Adviser, removed: bool = False) -> Response:
    return visit.page("start.html", controls=short_form().values(), once=uuid.uuid4().hex, removed=removed)


@router.get("/customers/{customer_id}/glance")
def glance(visit: Adviser, customer_id: int) -> Response:
    """The list asks for this, one customer at a time, wherever the plan is older than the household."""
    with suppress(BadInput):
        plans(visit.app).make(customer_id)
    return visit.page("_glance.html", it=_listed(visit, directory(visit.app).get(customer_id)), today=today())


@router.post("/example")
def open_example(visit: Adviser) -> Response:
    customer_id = importer(visit.app).run([Upload(EXAMPLE.name, EXAMPLE.read_bytes())]).version.customer_id
    if not directory(visit.app).get(customer_id).label:
        directory(visit.app).set_label(customer_id, text("start.example_label")[visit.language])
    return visit.go_to(f"/console/customers/{customer_id}")


@router.post("/form")
def submit_form(
    visit: Adviser, typed: Typed, label: Annotated[str, Form()] = "", once: Annotated[str, Form(max_length=64)] = ""
) -> Response:
    """`once` is the page's own, so sending it again makes no second customer."""
    named, tail = parse(Label, {"label": label or None}).label, ""

    def check(household: Household) -> None:
        nonlocal tail
        try:
            planner(visit.app).study(household).project()
        except TooLittleData:  # nothing is wrong, and that page asks for the rest
            tail = "/household"

    form = as_upload(typed, today(), visit.language, check)
    customer_id = importer(visit.app).run([form], occasion=f"{once or uuid.uuid4().hex}{named}").version.customer_id
    directory(visit.app).set_label(customer_id, named)
    return visit.go_to(f"/console/customers/{customer_id}{tail}")


@router.get("/customers/{customer_id}")
def first_page(visit: Adviser, customer_id: int) -> Response:
    return visit.go_to(visit.at("/plan"))


@router.get("/customers/{customer_id}/manage")
def manage(visit: Adviser, customer_id: int) -> Response:
    return visit.page("manage.html", customer=directory(visit.app).get(customer_id), erases=visit.is_among(BACKEND))


@router.post("/customers/{customer_id}/label")
def rename(
    visit: Adviser, customer_id: int, label: Annotated[str, Form()] = "", was: Annotated[str, Form()] = ""
) -> Response:
    named, now = parse(Label, {"label": label or None}).label, directory(visit.app).get(customer_id).label
    if (now or "") not in (was, named or ""):
        raise BadInput(text("manage.renamed_meanwhile", name=now or "–"))
    directory(visit.app).set_label(customer_id, named)
    return visit.go_to(visit.at("/household"))


@router.post("/customers/{customer_id}/remove")
def remove(visit: Eraser, customer_id: int, sure: Annotated[bool, Form()] = False) -> Response:
    if not sure:
        raise BadInput(Problem(text("manage.not_sure")))
    erasure(visit.app).erase(customer_id)
    return visit.go_to("/console?removed=1")


def _listed(visit: Visit, customer: Customer) -> Listed:
    household = households(visit.app).get(customer.customer_id, customer.version).household
    members = sorted(household.members or (), key=lambda it: it.role)
    on = max(today(), household.as_of)
    ages = [household.age_of(it, on) for it in members]
    found = calls(visit.app).glance(customer.customer_id, on)
    return Listed(customer, ages, found if found and found.household_version == customer.version else None)
