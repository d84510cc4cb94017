"""Customers and their households."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field, SkipValidation

from gotgan.api.context import Context
from gotgan.api.problems import problems
from gotgan.app.storage import households
from gotgan.figures import Record
from gotgan.household.checks import parse_household, warnings
from gotgan.household.ledger import Version
from gotgan.household.model import Household
from gotgan.messages import Text

router = APIRouter(prefix="/api/customers", tags=["customers"])


class StoredHousehold(Record):
    customer_id: int
    version: int
    warnings: list[Text] = Field(description="Values that are possible but unlikely")
    household: Household


def _checked(household: Annotated[Household, SkipValidation]) -> Household:
    # Not left to FastAPI, which would report wrong fields first and contradictions only on the next try.
    return parse_household(household)


_Body = Annotated[Household, Depends(_checked)]


def _stored(version: Version) -> dict[str, Any]:
    found = [problem.text for problem in warnings(version.household)]
    stored = StoredHousehold(
        customer_id=version.customer_id, version=version.number, warnings=found, household=version.household
    )
    return stored.model_dump(mode="json", exclude_defaults=True)


@router.post("", status_code=201, response_model=StoredHousehold)
def create_customer(household: _Body, context: Context) -> Response:
    """Stores a household as a new customer."""
    return context.reply(_stored(households(context.app).create(household)), 201)


@router.put("/by-external-id/{key}", response_model=StoredHousehold)
def put_by_external_id(key: Annotated[str, Path(max_length=128)], household: _Body, context: Context) -> Response:
    """Creates or replaces the customer that the caller knows by `key`."""
    return context.reply(_stored(households(context.app).create(household, external_id=key)))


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
