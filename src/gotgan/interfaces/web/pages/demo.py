"""Plays a card issuer's app against the prepayment agent, on invented transactions."""

import uuid

from fastapi import Response

from gotgan.app.prepay import prepay
from gotgan.interfaces.web.visit import Adviser, pages
from gotgan.prepay.files import read_payload
from gotgan.prepay.wire import PrepayRequest

router = pages()

_LONGEST_ID = 100


@router.get("/demo")
def demo(visit: Adviser) -> Response:
    return visit.page("demo.html", payload=read_payload(), session_id=uuid.uuid4().hex)


@router.post("/console/demo")
def turn(visit: Adviser, request: PrepayRequest) -> Response:
    """The body and the reply of `POST /v1/agent/chat`, behind the console's sign-in and for no real customer."""
    invented = request.model_copy(update={"customer_ref": f"demo:{request.session_id[:_LONGEST_ID]}"})
    return Response(prepay(visit.app).chat(invented, visit.language, visit.owner), media_type="application/json")
