"""Tokens, which a backend asks for on behalf of a customer who has signed in to it."""

from fastapi import APIRouter, Response

from gotgan.admin.access.model import Issued, NewToken
from gotgan.app.admin import keyring
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(tags=["customers"])


@router.post(
    "/api/customers/{customer_id}/tokens", status_code=201, response_model=Issued, responses=problems(404, 409)
)
def create_token(customer_id: int, context: Context, new: NewToken | None = None) -> Response:
    """A short-lived token that sees this customer alone. Revoking the key that asked for it revokes it too."""
    return context.reply(keyring(context.app).create_token(customer_id, new or NewToken(), context.caller), 201)
