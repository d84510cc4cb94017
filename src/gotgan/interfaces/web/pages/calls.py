"""The call list, which is the adviser's first page."""

from contextlib import suppress
from typing import Annotated

from fastapi import Form, Query, Response
from fastapi.responses import JSONResponse

from gotgan.app.admin import directory
from gotgan.app.advice import calls, plans
from gotgan.base.clock import today
from gotgan.base.errors import BadInput, NotFound
from gotgan.base.validation import Day
from gotgan.interfaces.api.policy import ADVISERS
from gotgan.interfaces.web.desk import HELPERS
from gotgan.interfaces.web.visit import Adviser, Staff, pages

router = pages("/console")

_On = Annotated[Day | None, Query()]
_AT_A_TIME = 3  # customers, so that no request is long


@router.get("/first")
def first_page(visit: Staff) -> Response:
    has_a_book = visit.is_among(ADVISERS) and directory(visit.app).page(limit=1).items
    return visit.go_to("/console/calls" if has_a_book else "/console")


@router.get("/calls")
def call_list(visit: Adviser, on: _On = None, after: Annotated[str | None, Query(max_length=40)] = None) -> Response:
    listed = calls(visit.app).page(on or today(), after)
    return visit.page(
        "calls.html", calls=listed, has_customers=bool(directory(visit.app).page(limit=1).items), **HELPERS
    )


@router.get("/calls.csv")
def as_csv(visit: Adviser, on: _On = None) -> Response:
    headers = {"content-disposition": f'attachment; filename="calls-{on or today()}.csv"'}
    return Response(calls(visit.app).csv(on or today(), visit.language), media_type="text/csv", headers=headers)


@router.post("/calls/refresh")
def refresh(visit: Adviser, before: Annotated[int | None, Form(gt=0, lt=2**63)] = None) -> Response:
    """Brings a few customers' plans up to today. The page asks again until there are no more."""
    page, planned = directory(visit.app).page(before=before, limit=_AT_A_TIME), 0
    for customer in page.items:
        with suppress(BadInput, NotFound):  # counted, and its own page says why
            plans(visit.app).make(customer.customer_id, max(today(), customer.as_of))
            planned += 1
    return JSONResponse({"planned": planned, "skipped": len(page.items) - planned, "before": page.next_before})
