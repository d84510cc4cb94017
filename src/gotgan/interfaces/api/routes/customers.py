"""Customers and their households."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, SkipValidation

from gotgan.admin.customers.directory import Customer, CustomerPage, Label
from gotgan.admin.customers.exports import Dossier
from gotgan.app.admin import directory, erasure, exports
from gotgan.app.household import households
from gotgan.app.importers import sources
from gotgan.base.figures import Record
from gotgan.base.messages import Text
from gotgan.household.checks import parse_household, warnings
from gotgan.household.ledger import Version
from gotgan.household.listing import TransactionPage, TransactionQuery, page_of
from gotgan.household.model import Household
from gotgan.importers.report import SourceList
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


_Number = Annotated[int | None, Query(gt=0, lt=2**31, description="An earlier version")]


def _seen(
    if_match: Annotated[str | None, Header(description='The `ETag` that was read, such as "3". 412 if stale')] = None,
) -> set[int] | None:
    """Weak tags count too, since a proxy that compresses a reply weakens its tag."""
    if if_match is None or if_match.strip() == "*":
        return None
    tags = (tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(","))
    return {int(tag) for tag in tags if tag.isascii() and tag.isdigit() and len(tag) < 11}


_Seen = Annotated[set[int] | None, Depends(_seen)]


def _tagged(response: Response, number: int) -> Response:
    response.headers["ETag"] = f'"{number}"'
    return response


def _stored(context: Context, version: Version, remarks: Sequence[Text] = (), status: int = 200) -> Response:
    found = [*remarks, *(problem.text for problem in warnings(version.household))]
    stored = StoredHousehold(
        customer_id=version.customer_id, version=version.number, warnings=found, household=version.household
    )
    return _tagged(context.reply(stored.model_dump(mode="json", exclude_defaults=True), status), version.number)


def _export(context: Context, who: int | str) -> Response:
    return StreamingResponse(exports(context.app).of(who, context.language), media_type="application/json")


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
    return _stored(context, households(context.app).create(household), status=201)


@router.put("/by-external-id/{key:path}", response_model=StoredHousehold, responses=problems(412))
def put_by_external_id(key: _ExternalId, household: _Body, seen: _Seen, context: Context) -> Response:
    """Creates or replaces the customer that the caller knows by `key`."""
    return _stored(context, *sources(context.app).replace_or_create(key, household, seen))


@router.get("/by-external-id/{key:path}/export", response_model=Dossier, responses=problems(404))
def export_by_external_id(key: _ExternalId, context: Context) -> Response:
    """As the export by id. It also finds someone known only by the card chat's `customer_ref`."""
    return _export(context, key)


@router.delete("/by-external-id/{key:path}", status_code=204, responses=problems(404))
def erase_by_external_id(key: _ExternalId, context: Context) -> None:
    """Erases whatever is held under this external id or `customer_ref`."""
    erasure(context.app).erase(key)


@router.get("/{customer_id}", response_model=StoredHousehold, responses=problems(404))
def read_customer(customer_id: int, context: Context, version: _Number = None) -> Response:
    """The latest household, or an earlier version. The `ETag` is its version."""
    return _stored(context, households(context.app).get(customer_id, version))


@router.put("/{customer_id}", response_model=StoredHousehold, responses=problems(404, 412))
def replace_customer(customer_id: int, household: _Body, seen: _Seen, context: Context) -> Response:
    """Adds a version, unless nothing differs. Earlier versions, and the runs that name them, stay as they were.

    Without `If-Match`, a value that somebody has corrected is not put back, and `warnings` says so.
    """
    return _stored(context, *sources(context.app).replace(customer_id, household, seen))


@router.get("/{customer_id}/sources", response_model=SourceList, responses=problems(404))
def list_sources(customer_id: int, context: Context, version: _Number = None) -> Response:
    """The files, forms and corrections that the household is made from, and what was made of each."""
    listed = sources(context.app).listed(customer_id, version)
    return _tagged(context.reply(listed), listed.version)


@router.delete("/{customer_id}/sources/{source_id}", response_model=StoredHousehold, responses=problems(404, 412))
def withdraw_source(customer_id: int, source_id: int, seen: _Seen, context: Context) -> Response:
    """Adds a version, as if that source had never been given."""
    return _stored(context, sources(context.app).withdraw(customer_id, source_id, seen))


@router.get("/{customer_id}/transactions", response_model=TransactionPage, responses=problems(404))
def list_transactions(customer_id: int, query: Annotated[TransactionQuery, Query()], context: Context) -> Response:
    """The rows behind the household's months, oldest first. Money out is negative."""
    return context.reply(page_of(households(context.app), customer_id, query))


@router.delete("/{customer_id}", status_code=204, responses=problems(404))
def erase_customer(customer_id: int, context: Context) -> None:
    """Erases the customer from every store. Their audit chain stays verifiable, and no longer says whose it was."""
    erasure(context.app).erase(customer_id)


@router.put("/{customer_id}/label", response_model=Customer, responses=problems(404))
def set_label(customer_id: int, body: Label, context: Context) -> Response:
    """Names the customer in lists. No calculation reads it."""
    return context.reply(directory(context.app).set_label(customer_id, body.label))


@router.get("/{customer_id}/export", response_model=Dossier, responses=problems(404))
def export_customer(customer_id: int, context: Context) -> Response:
    """Everything held about the customer, from every store."""
    return _export(context, customer_id)
