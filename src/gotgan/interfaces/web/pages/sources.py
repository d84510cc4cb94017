"""A customer's files, forms and corrections: giving them, seeing what each said, and taking one back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import Form, Query, Response
from starlette.datastructures import FormData, UploadFile

from gotgan.admin.customers.directory import Label
from gotgan.advice.reports.rows import Rows
from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.app.importers import importer, sources
from gotgan.base.clock import KOREA
from gotgan.base.errors import BadInput
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Text
from gotgan.base.validation import parse
from gotgan.household.ledger import Version
from gotgan.household.model import HOLDINGS, Household
from gotgan.household.sources import Source, SourceKind
from gotgan.importers import limits
from gotgan.importers.containers import Unpacker
from gotgan.importers.reading import Fields
from gotgan.importers.reporting import import_report, source_list
from gotgan.importers.rules import layout_title
from gotgan.importers.sorting.questions import questions
from gotgan.importers.uploads import PasswordNeeded, Upload
from gotgan.interfaces.web.changing import Back, OnScreen, changed
from gotgan.interfaces.web.forms.changes import in_words
from gotgan.interfaces.web.visit import Adviser, Typed, Visit, pages

router = pages("/console")

_FIELDS = ("files", "spouse")
_DIGEST_SHOWN = 8


class Locked(NamedTuple):
    input: str
    file: str
    is_wrong: bool


@router.post("/imports")
def upload(
    visit: Adviser, typed: Typed, customer_id: Annotated[int | None, Form()] = None, label: Annotated[str, Form()] = ""
) -> Response:
    """Locked files are answered with an input for each one's password, and the page sends them all again."""
    named = parse(Label, {"label": label or None}).label
    given = _uploads(typed)
    try:
        imported = importer(visit.app).run(given["files"], spouse=given["spouse"], customer_id=customer_id)
    except PasswordNeeded:
        return visit.page("_passwords.html", status=PasswordNeeded.http_status, locked=list(_locked(given)))
    version = imported.version
    if named and imported.is_new:
        directory(visit.app).set_label(version.customer_id, named)
    did = "read" if imported.is_new else "known" if customer_id else "known_customer"
    read = ".".join(it.digest[:_DIGEST_SHOWN] for it in imported.report.files)
    home = f"/console/customers/{version.customer_id}"
    return visit.go_to(f"{home}/sources?did={did}&made={version.number}&read={read}")


@router.get("/customers/{customer_id}/sources")
def listed(visit: Adviser, customer_id: int, read: Annotated[str, Query(max_length=2_000)] = "") -> Response:
    history = households(visit.app).history(customer_id)
    household, items = history.version.household, source_list(history).items
    files = [file for it in items for file in it.files]
    report = import_report(history, [])
    told = {note for it in items for note in it.notes}
    return visit.page(
        "sources.html",
        rows=Rows(household),
        customer=directory(visit.app).get(customer_id),
        version=history.version.number,
        sources=items[::-1],
        just_read=[it for it in files if it.digest[:_DIGEST_SHOWN] in read.split(".")],
        warnings=report.warnings,
        notes=[it for it in report.notes if it not in told],
        has_questions=bool(report.questions or report.prices),
        answers=_answers(visit, history.version, history.sources),
        given_by=lambda name: list(_given_by(name, household)),
        in_words=in_words,
        layout_title=layout_title,
        verbatim=Text.verbatim,
        korea=KOREA,
    )


@router.post("/customers/{customer_id}/sources/{source_id}/withdraw")
def withdraw(visit: Adviser, customer_id: int, source_id: int, seen: OnScreen) -> Response:
    return changed(visit, "/sources", "withdrawn", sources(visit.app).withdraw(customer_id, source_id, {seen}), seen)


@router.post("/customers/{customer_id}/undo")
def undo(visit: Adviser, customer_id: int, seen: Annotated[int, Form(gt=1, lt=2**31)], back: Back = "") -> Response:
    return changed(visit, back or "/sources", "undone", sources(visit.app).undo(customer_id, seen), seen)


def _uploads(typed: FormData) -> dict[str, list[Upload]]:
    # A browser sends a nameless, empty part for a file field that was left blank.
    files = {
        field: [it for it in typed.getlist(field) if isinstance(it, UploadFile) and (it.filename or it.size)]
        for field in _FIELDS
    }
    limits.check(sum(it.size or 0 for some in files.values() for it in some), limits.MAX_TOTAL_BYTES, "total_bytes")
    return {
        field: [
            Upload(it.filename or "file", it.file.read(), str(typed.get(f"password.{field}.{at}", "")) or None)
            for at, it in enumerate(some)
        ]
        for field, some in files.items()
    }


def _locked(given: dict[str, list[Upload]]) -> Iterator[Locked]:
    """Also those whose passwords were right, since these must be sent again."""
    unpacker = Unpacker(None)
    for field, uploads in given.items():
        for at, it in enumerate(uploads):
            opens = True
            with suppress(BadInput):  # told of once all are unlocked
                try:
                    unpacker.documents(it)
                except PasswordNeeded:
                    opens = False
            if it.password or not opens:
                yield Locked(f"password.{field}.{at}", it.name, bool(it.password) and not opens)


def _given_by(name: str, household: Household) -> Iterator[tuple[str, int]]:
    """The rows that still cite this source."""
    for section in ("members", *HOLDINGS, "cashflow"):
        for position, row in enumerate(getattr(household, section) or ()):
            if row.origin and row.origin.file == name and (section != "cashflow" or row.is_typed):
                yield section, position


def _answers(visit: Visit, version: Version, given: Sequence[Source]) -> dict[int, list[tuple[str, Text]]]:
    """For each source of answers, the parties that it still sorts or the months that it prices, and what it said."""
    said = {it.source_id: it.content["readings"][0] for it in given if it.kind is SourceKind.ANSWERS and it.content}
    asked = questions(households(visit.app).transactions(version) if said else ())

    def listed(reading: Fields) -> Iterator[tuple[str, Text]]:
        for it in asked.answered:
            yield from ((it.party, one.label) for one in it.choices if one.purpose == reading["answers"].get(it.id))
        for price in asked.other_prices:
            if rate := reading.get("rates", {}).get(price.id):
                yield f"{price.month} {price.currency}", display(round(rate * price.units), Unit.WON_EXACT)

    return {source_id: list(listed(reading)) for source_id, reading in said.items()}
