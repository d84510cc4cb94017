"""What a customer was shown."""

from fastapi import APIRouter, Response

from gotgan.app.admin import directory
from gotgan.app.storage import database
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.storage.audit.verifier import VerifiedTrail, verified_trail

router = APIRouter(tags=["customers"])


@router.get("/api/customers/{customer_id}/audit", response_model=VerifiedTrail, responses=problems(404))
def read_audit_trail(customer_id: int, context: Context) -> Response:
    """The customer's audit records, oldest first, verified against what is stored now."""
    return context.reply(verified_trail(database(context.app), directory(context.app).names_of(customer_id)))
