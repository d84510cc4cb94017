"""Where the money goes, and the questions about what could not be sorted."""

from typing import Annotated

from fastapi import Form, Response

from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.base.figures import Unit, display
from gotgan.base.validation import parse
from gotgan.household.observed import observe
from gotgan.importers.sorting.questions import Answers, questions
from gotgan.importers.sorting.spending import spending_of
from gotgan.interfaces.web.visit import Adviser, pages

router = pages("/console/customers/{customer_id}")


@router.get("/spending")
def spending(visit: Adviser, customer_id: int) -> Response:
    version = households(visit.app).get(customer_id)
    rows = households(visit.app).transactions(version)
    asked = questions(rows)
    return visit.page(
        "spending.html",
        customer=directory(visit.app).get(customer_id),
        questions=asked,
        share=display(asked.unsorted_share, Unit.PROBABILITY),
        doubt=observe(version.household).why_unknown,
        spending=spending_of(version.household, rows),
        won=lambda amount: display(amount, Unit.WON_EXACT),
    )


@router.post("/spending")
def answer(visit: Adviser, customer_id: int, answer: Annotated[list[str] | None, Form()] = None) -> Response:
    """Each is a question's id, a colon and a purpose; one that was left as it was is blank."""
    if given := dict(typed.partition(":")[::2] for typed in answer or () if typed):
        importer(visit.app).answer(customer_id, parse(Answers, {"answers": given}).answers)
    return visit.go_to(f"/console/customers/{customer_id}/spending")
