"""What a customer was shown."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from gotgan.admin.answers.model import AnswerList, AuditedAnswer, Moment
from gotgan.app.admin import answers, directory
from gotgan.app.storage import database
from gotgan.base.validation import Day, Key
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.storage.audit.verifier import VerifiedTrail, verified_trail

router = APIRouter(tags=["customers"])


@router.get("/api/customers/{customer_id}/audit", response_model=VerifiedTrail, responses=problems(404))
def read_audit_trail(customer_id: int, context: Context) -> Response:
    """The customer's audit records, oldest first, verified against what is stored now."""
    return context.reply(verified_trail(database(context.app), directory(context.app).names_of(customer_id)))


@router.get("/api/answers", response_model=AnswerList, responses=problems(404))
def list_answers(
    context: Context,
    customer_id: Annotated[int | None, Query(gt=0, lt=2**63)] = None,
    customer_ref: Key | None = None,
    on: Day | None = None,
    before: Moment | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """The replies and reports given to a customer, newest first. `on` is a day in Korea."""
    named = [name for name in (customer_id, customer_ref) if name is not None]
    return context.reply(answers(context.app).given_to(named, on, before, limit))


@router.get("/api/answers/{reference}", response_model=AuditedAnswer, responses=problems(404))
def read_answer(reference: str, context: Context) -> Response:
    """An answer and all that it rested on, by its `reference` or by a payment's `confirmation_id`."""
    return context.reply(answers(context.app).find(reference, context.language))
