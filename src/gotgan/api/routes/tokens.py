"""Tokens, which a backend asks for on behalf of a customer who has signed in to it."""

from fastapi import APIRouter, Response

from gotgan.access.model import Issued, NewToken
from gotgan.api.context import Context
from gotgan.api.problems import problems
from gotgan.app.access import keyring

router = APIRouter(tags=["customers"])


@router.post(
    "/api/customers/{customer_id}/tokens", status_code=201, response_model=Issued, responses=problems(404, 409)
)
def create_token(customer_id: int, context: Context, new: NewToken | None = None) -> Response:
    """A short-lived token that sees this customer alone. Revoking the key that asked for it revokes it too."""
    return context.reply(keyring(context.app).create_token(customer_id, new or NewToken(), context.caller), 201)
