"""Customers and their households."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field, SkipValidation

from gotgan.admin.customers.directory import Customer, CustomerPage, Label
from gotgan.admin.customers.dossiers import Dossier
from gotgan.app.admin import directory, dossiers
from gotgan.app.household import households
from gotgan.base.figures import Record
from gotgan.base.messages import Text
from gotgan.household.checks import parse_household, warnings
from gotgan.household.ledger import Version
from gotgan.household.model import Household
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(prefix="/api/customers", tags=["customers"])


class StoredHousehold(Record):
    customer_id: int
    version: int
    warnings: list[Text] = Field(description="Values that are possible but unlikely")
    household: Household


def _checked(household: Annotated[Household, SkipValidation]) -> Household:
    # Not left to FastAPI, which would report wrong fields first and contradictions only on the next try.
    document: object = household
    if isinstance(document, dict):
        document = {name: value for name, value in document.items() if name != "trace_id"}
    return parse_household(document)


_Body = Annotated[Household, Depends(_checked)]
_ExternalId = Annotated[str, Path(min_length=1, max_length=128)]  # it may hold a slash, as Base64 does


def _stored(version: Version) -> dict[str, Any]:
    found = [problem.text for problem in warnings(version.household)]
    stored = StoredHousehold(
        customer_id=version.customer_id, version=version.number, warnings=found, household=version.household
    )
    return stored.model_dump(mode="json", exclude_defaults=True)


@router.get("", response_model=CustomerPage)
def list_customers(
    context: Context,
    search: Annotated[str | None, Query(max_length=200, description="An id, or part of a label or external id")] = None,
    before: Annotated[int | None, Query(gt=0, lt=2**63)] = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """Customers, newest first."""
    return context.reply(directory(context.app).page(search, before, limit))


@router.post("", status_code=201, response_model=StoredHousehold)
def create_customer(household: _Body, context: Context) -> Response:
    """Stores a household as a new customer."""
    return context.reply(_stored(households(context.app).create(household)), 201)


@router.put("/by-external-id/{key:path}", response_model=StoredHousehold)
def put_by_external_id(key: _ExternalId, household: _Body, context: Context) -> Response:
    """Creates or replaces the customer that the caller knows by `key`."""
    return context.reply(_stored(households(context.app).create(household, external_id=key)))


@router.get("/by-external-id/{key:path}/export", response_model=Dossier, responses=problems(404))
def export_by_external_id(key: _ExternalId, context: Context) -> Response:
    """As the export by id. It also finds someone known only by the card chat's `customer_ref`."""
    return context.reply(dossiers(context.app).export(key))


@router.delete("/by-external-id/{key:path}", status_code=204, responses=problems(404))
def erase_by_external_id(key: _ExternalId, context: Context) -> None:
    """Erases whatever is held under this external id or `customer_ref`."""
    dossiers(context.app).erase(key)


@router.get("/{customer_id}", response_model=StoredHousehold, responses=problems(404))
def read_customer(
    customer_id: int, context: Context, version: Annotated[int | None, Query(gt=0, lt=2**31)] = None
) -> Response:
    """The latest household, or an earlier version."""
    return context.reply(_stored(households(context.app).get(customer_id, version)))


@router.put("/{customer_id}", response_model=StoredHousehold, responses=problems(404))
def replace_customer(customer_id: int, household: _Body, context: Context) -> Response:
    """Adds a version, unless nothing differs. Earlier versions, and the runs that name them, stay as they were."""
    return context.reply(_stored(households(context.app).replace(customer_id, household)))


@router.delete("/{customer_id}", status_code=204, responses=problems(404))
def erase_customer(customer_id: int, context: Context) -> None:
    """Erases the customer from every store. Their audit chain stays verifiable, and no longer says whose it was."""
    dossiers(context.app).erase(customer_id)


@router.put("/{customer_id}/label", response_model=Customer, responses=problems(404))
def set_label(customer_id: int, body: Label, context: Context) -> Response:
    """Names the customer in lists. No calculation reads it."""
    return context.reply(directory(context.app).set_label(customer_id, body.label))


@router.get("/{customer_id}/export", response_model=Dossier, responses=problems(404))
def export_customer(customer_id: int, context: Context) -> Response:
    """Everything held about the customer, from every store."""
    return context.reply(dossiers(context.app).export(customer_id))
