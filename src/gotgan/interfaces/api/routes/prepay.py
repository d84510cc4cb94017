"""The card prepayment agent."""

from fastapi import APIRouter, Response

from gotgan.app.prepay import prepay
from gotgan.app.storage import database
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.prepay.failures import FailedPayment, report_failure
from gotgan.prepay.wire import PrepayReply, PrepayRequest

router = APIRouter(tags=["prepayment"])


@router.post("/v1/agent/chat", response_model=PrepayReply, responses=problems(400, 409, 413))
def chat(request: PrepayRequest, context: Context) -> Response:
    """One turn of choosing card transactions to pay early. The caller moves the money, once for each `confirmation_id`.

    A fault inside is a 200 with `failed`; sending the same request again is always safe.
    """
    reply = prepay(context.app).chat(request, context.language, context.caller.owner)
    return Response(reply, media_type="application/json")


@router.post("/v1/agent/confirmations/{confirmation_id}/failed", response_model=FailedPayment, responses=problems(404))
def report_failed_payment(confirmation_id: str, context: Context) -> Response:
    """The money did not move, so these transactions can be confirmed again. Safe to repeat."""
    return context.reply(report_failure(database(context.app), confirmation_id))
