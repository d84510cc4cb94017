"""Every field of the household, to read, change and clear. A save is kept as a correction, which can be withdrawn."""

from typing import Annotated, Literal

from fastapi import Form, Query, Response

from gotgan.advice.reports.rows import Rows
from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.app.importers import sources
from gotgan.household.ledger import Version
from gotgan.household.model import Household
from gotgan.household.sources import Stale
from gotgan.interfaces.web.forms import editing
from gotgan.interfaces.web.forms.places import label_of, row_name, spot_of, value_at
from gotgan.interfaces.web.forms.shapes import household_shape, plan_shape
from gotgan.interfaces.web.visit import Adviser, Typed, Visit, pages

router = pages("/console/customers/{customer_id}/household")

Seen = Annotated[int, Form(gt=0, lt=2**31, alias="version")]
_Place = Annotated[str, Query(max_length=200)]
_Back = Annotated[str, Query(pattern="^(/[a-z]{1,20})?$")]


@router.get("")
def overview(visit: Adviser, customer_id: int) -> Response:
    version = households(visit.app).get(customer_id)
    household = version.household
    return visit.page(
        "household.html",
        rows=Rows(household),
        customer=directory(visit.app).get(customer_id),
        version=version.number,
        fields=household.model_dump(mode="json"),
        shape=household_shape(),
        plan_shape=plan_shape(),
        row_name=row_name,
        value_at=value_at,
    )


@router.get("/edit")
def form(visit: Adviser, customer_id: int, place: _Place = "", back: _Back = "") -> Response:
    """A list's own place opens the form for a new row of it."""
    version, spot = households(visit.app).get(customer_id), spot_of(place)
    household, listed = version.household, None
    if spot.rest in spot.shape.lists:
        rows = value_at(household.model_dump(mode="json"), (*spot.path, *spot.rest.split(".")))
        listed = place if not rows and spot.rest != "members" else None
        spot = spot_of(f"{place}[{len(rows or ())}]")
    values = editing.shown_at(household, spot)
    return visit.page(
        "household_form.html",
        rows=Rows(household),
        customer=directory(visit.app).get(customer_id),
        version=version.number,
        household=household,
        spot=spot,
        title=(values and label_of(spot.place, household)) or editing.title_of_new(household, spot),
        values=values,
        empty_list=listed,
        back=back or "/household",
        row_name=row_name,
        value_at=value_at,
    )


@router.post("/edit")
def save(visit: Adviser, customer_id: int, typed: Typed, seen: Seen, place: _Place = "", back: _Back = "") -> Response:
    latest, spot = households(visit.app).get(customer_id), spot_of(place)
    meant = editing.still_meant(households(visit.app).get(customer_id, seen).household, latest.household, spot, typed)
    return _keep(visit, latest, editing.saved(latest.household, spot, meant), back)


@router.post("/rows")
def change_rows(
    visit: Adviser,
    customer_id: int,
    seen: Seen,
    to: Annotated[Literal["removed", "none", "unknown"], Form()],
    place: _Place,
    back: _Back = "",
) -> Response:
    latest, spot = _as_seen(visit, customer_id, seen), spot_of(place)
    if to == "removed":
        return _keep(visit, latest, editing.without_row(latest.household, spot), back)
    return _keep(visit, latest, editing.with_no_rows(latest.household, spot, known=to == "none"), back)


@router.post("/no-spouse")
def remove_spouse(visit: Adviser, customer_id: int, seen: Seen, back: _Back = "") -> Response:
    latest = _as_seen(visit, customer_id, seen)
    return _keep(visit, latest, editing.without_spouse(latest.household), back)


def _as_seen(visit: Visit, customer_id: int, seen: int) -> Version:
    latest = households(visit.app).get(customer_id)
    if latest.number != seen:
        raise Stale.now_at(latest.number)
    return latest


def _keep(visit: Visit, latest: Version, household: Household, back: str) -> Response:
    sources(visit.app).correct(latest.customer_id, household, based_on=latest.number)
    return visit.go_to(visit.at(back or "/household"))
