"""Where the money goes, the transactions behind it, and what a person says that they were."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Form, Query, Response

from gotgan.advice.reports.rows import Rows
from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.base.figures import Unit, display
from gotgan.base.validation import parse
from gotgan.household.ledger import Price, Version
from gotgan.household.observed import observe
from gotgan.household.sources import Stale
from gotgan.importers.sorting.parties import Parties
from gotgan.importers.sorting.questions import Answers, can_be_answered, question_about, questions, rows_under
from gotgan.importers.sorting.spending import Category, category_of, spending_of
from gotgan.interfaces.web.changing import Back, OnScreen, address_of, changed
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.transactions import KINDS, PAGE, Search, find
from gotgan.interfaces.web.visit import Adviser, Visit, pages
from gotgan.language import read_won

router = pages("/console/customers/{customer_id}")


@router.get("/spending")
def spending(visit: Adviser, customer_id: int) -> Response:
    version = households(visit.app).get(customer_id)
    rows = households(visit.app).transactions(version)
    asked = questions(rows)
    return _page(
        visit,
        "spending.html",
        version,
        questions=asked,
        share=display(asked.unsorted_share, Unit.PROBABILITY),
        observed=observe(version.household),
        spending=spending_of(version.household, rows),
        has_rows=bool(rows),
    )


@router.post("/spending")
def answer(
    visit: Adviser,
    customer_id: int,
    seen: OnScreen,
    back: Back = "",
    answer: Annotated[list[str] | None, Form()] = None,
    priced: Annotated[list[str] | None, Form()] = None,
    won: Annotated[list[str] | None, Form()] = None,
) -> Response:
    """An answer is a question's id, a colon and a purpose, and `won` goes with `priced`. A blank changes nothing."""
    version = latest = households(visit.app).get(customer_id)
    answers = dict(typed.partition(":")[::2] for typed in answer or () if typed)
    prices = {
        key: read_won(typed) or typed for key, typed in zip(priced or (), won or (), strict=False) if typed.strip()
    }
    if answers or prices:
        given = parse(Answers, {"answers": answers, "prices": prices})
        if seen != latest.number:
            then, now = (_answered(visit, it) for it in (households(visit.app).get(customer_id, seen), latest))
            if any(now.get(key) not in (then.get(key), it) for key, it in {**given.answers, **given.prices}.items()):
                raise Stale(text("spending.answered_meanwhile"))
        version = importer(visit.app).answer(customer_id, given.answers, given.prices).version
    return changed(visit, back or "/spending", "sorted", version, latest.number)


@router.get("/transactions")
def transactions(visit: Adviser, customer_id: int, search: Annotated[Search, Query()]) -> Response:
    version = households(visit.app).get(customer_id)
    rows, parties = households(visit.app).transactions(version), Parties()
    asked = search.model_dump(mode="json", exclude_defaults=True)
    return _page(
        visit,
        "transactions.html",
        version,
        search=search,
        asked=asked,
        back=f"/transactions?{urlencode(asked)}",
        found=find(version.household, rows, search),
        months=sorted({it.month for it in rows}, reverse=True),
        files=sorted({it.file for it in rows}),
        kinds=KINDS,
        categories=list(Category),
        id_of=lambda row: parties.row_id(row) if can_be_answered(row) else None,
    )


@router.get("/transactions/sort")
def sorting_form(
    visit: Adviser, customer_id: int, row: Annotated[str, Query(max_length=40)], whole: bool = False, back: Back = ""
) -> Response:
    """About that one row or, with `whole`, about all of its party's that are like it."""
    version, back = households(visit.app).get(customer_id), back or "/transactions"
    rows = households(visit.app).transactions(version)
    alone = question_about(row, rows)
    party = Parties().id_in_force(rows_under(row, rows)[0])
    alike = question_about(party, rows)
    # A party with one payment so far is answered as a party, so that later files follow.
    has_choice = alike.count > alone.count
    question = alike if whole or not has_choice else alone
    return _page(
        visit,
        "sorting.html",
        version,
        question=question,
        scopes=[(False, alone), (True, alike)] if has_choice else [],
        is_alone=question.id == row,
        row=row,
        found=find(version.household, rows, Search(party=question.id)),
        back=back,
        way_back=address_of(visit, back),
    )


def _answered(visit: Visit, version: Version) -> dict[str, object]:
    asked = questions(households(visit.app).transactions(version))
    priced = {it.id: it.won for it in asked.other_prices if it.priced_by is Price.ANSWER}
    return {**priced, **{it.id: it.answer for it in asked.answered}}


def _page(visit: Visit, template: str, version: Version, **values: Any) -> Response:
    return visit.page(
        template,
        rows=Rows(version.household),
        customer=directory(visit.app).get(version.customer_id),
        version=version.number,
        category_of=category_of,
        page_size=PAGE,
        **values,
    )
