"""The card prepayment agent."""

from fastapi import APIRouter, Response

from gotgan.app.prepay import prepay
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.prepay.wire import PrepayReply, PrepayRequest

router = APIRouter(tags=["prepayment"])


@router.post("/v1/agent/chat", response_model=PrepayReply, responses=problems(400, 409, 413))
def chat(request: PrepayRequest, context: Context) -> Response:
    """One turn of choosing card transactions to pay early. The caller moves the money, once for each `confirmation_id`.

    A fault inside is a 200 with `failed`; sending the same request again is always safe.
    """
    reply = prepay(context.app).chat(request, context.language, context.caller.owner)
    return Response(reply, media_type="application/json")
