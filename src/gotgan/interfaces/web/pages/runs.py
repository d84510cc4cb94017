"""Stored runs and the answers given: finding one, and all that it rested on."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import ValidationError

from gotgan.admin.answers.model import AuditedAnswer, Moment
from gotgan.advice.supervisor.model import AgentError
from gotgan.app.admin import answers, directory
from gotgan.app.advice import explanations, replays
from gotgan.app.guards import compliance
from gotgan.app.storage import runs
from gotgan.base.clock import KOREA
from gotgan.base.errors import NotFound
from gotgan.base.messages import Language
from gotgan.base.validation import Day, Input, parse
from gotgan.interfaces.api.policy import AUDITORS
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.visit import Auditor, Staff, Visit, pages
from gotgan.retirement.changes import Changes
from gotgan.retirement.narration.wording import title
from gotgan.storage.audit.links import Subject
from gotgan.storage.runs.model import RunStatus

router = pages("/console")

_Id = Annotated[int | None, Query(gt=0, lt=2**63)]
_Typed = Annotated[str, Query(max_length=160)]


class _When(Input):
    on: Day | None


@router.get("/runs")
def list_runs(visit: Staff, status: RunStatus | None = None, customer_id: _Id = None, before: _Id = None) -> Response:
    found = runs(visit.app).page(status=status, customer_id=customer_id, before=before, limit=30, with_children=False)
    filters = {name: value for name, value in (("status", status), ("customer_id", customer_id)) if value}
    return visit.page("runs.html", found=found, filters=filters, statuses=list(RunStatus), korea=KOREA)


@router.get("/runs/{run_id}")
def show_run(visit: Staff, run_id: int) -> Response:
    run = runs(visit.app).get(run_id)
    return _answer_page(visit, answers(visit.app).of_run(run, visit.language, audited=visit.is_among(AUDITORS)))


@router.post("/runs/{run_id}/replay")
def replay_run(visit: Staff, run_id: int) -> Response:
    return visit.page("_replay.html", replayed=replays(visit.app).replay(run_id))


@router.get("/answers")
def search(
    visit: Auditor, reference: _Typed = "", customer: _Typed = "", on: _Typed = "", before: Moment | None = None
) -> Response:
    asked = {"reference": reference.strip(), "customer": customer.strip(), "on": on}
    if asked["reference"]:
        with suppress(NotFound):
            return visit.go_to(f"/console/answers/{answers(visit.app).find(reference, visit.language).reference}")
    meant = [] if asked["reference"] else _customers_called(visit, asked["customer"])
    found = answers(visit.app).given_to(meant, parse(_When, {"on": on or None}).on, before) if meant else None
    return visit.page("answers.html", asked=asked, found=found, korea=KOREA)


@router.get("/answers/{reference}")
def show_answer(visit: Auditor, reference: str) -> Response:
    return _answer_page(visit, answers(visit.app).find(reference, visit.language))


def _customers_called(visit: Visit, typed: str) -> list[Subject]:
    """A number may be a customer's id as well as a caller's own key, and each row says whose it is."""
    if not typed:
        return []
    listed = directory(visit.app).page(typed).items
    return [typed, *(it.customer_id for it in listed if typed in (str(it.customer_id), it.label))]


def _answer_page(visit: Visit, answer: AuditedAnswer) -> Response:
    run = runs(visit.app).get(answer.run_id) if answer.run_id else None
    # A rejected draft is something that may not be shown, so only those who audit read its words.
    drafts = compliance(visit.app).drafts(run.run_id) if run and visit.is_among(AUDITORS) else []
    result = (run and run.result) or {}
    return visit.page(
        "run.html",
        answer=answer,
        reading={name: _in_words(name, it, visit.language) for name, it in answer.reading.items()},
        run=run,
        children=runs(visit.app).children(run.run_id) if run else [],
        errors=[AgentError.model_validate(error) for error in result.get("agent_errors", ())],
        evidence=explanations(visit.app).explain(run.run_id) if run and result and not answer.payment else None,
        drafts={draft.attempt: draft.text for draft in drafts},
        korea=KOREA,
    )


def _in_words(name: str, read: Any, language: Language) -> Any:
    if name == "conditions":
        steps = (step.partition(": ") for step in read)
        return [text(f"step.{move}", words=words)[language] if words else move for move, _, words in steps]
    if name in ("scenario", "changes", "proposal"):
        with suppress(ValidationError):  # stored by an earlier version, and shown as it was stored
            return title(Changes.model_validate(read)).text[language] or "–"
    return read
