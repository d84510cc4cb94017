"""Stored runs: their status, evidence, drafts and verdicts, and replay."""

from typing import Annotated

from fastapi import Query, Response

from gotgan.advice.supervisor.model import AgentError
from gotgan.app.advice import explanations, replays
from gotgan.app.guards import compliance
from gotgan.app.storage import runs
from gotgan.guards.compliance.results import ComplianceResult
from gotgan.interfaces.api.policy import AUDITORS
from gotgan.interfaces.web.visit import Staff, pages
from gotgan.storage.runs.model import RunStatus

router = pages("/console/runs")

_Id = Annotated[int | None, Query(gt=0, lt=2**63)]


@router.get("")
def list_runs(visit: Staff, status: RunStatus | None = None, customer_id: _Id = None, before: _Id = None) -> Response:
    found = runs(visit.app).page(status=status, customer_id=customer_id, before=before, limit=30)
    filters = {name: value for name, value in (("status", status), ("customer_id", customer_id)) if value}
    return visit.page("runs.html", found=found, filters=filters, statuses=list(RunStatus))


@router.get("/{run_id}")
def show_run(visit: Staff, run_id: int) -> Response:
    run = runs(visit.app).get(run_id)
    result = run.result or {}
    checked = result.get("compliance_result")
    # A rejected draft is something that may not be shown, so only those who audit read its words.
    may_read_drafts = visit.caller and visit.caller.role in AUDITORS
    return visit.page(
        "run.html",
        run=run,
        children=runs(visit.app).children(run_id),
        errors=[AgentError.model_validate(error) for error in result.get("agent_errors", ())],
        evidence=run.result and explanations(visit.app).explain(run_id),
        checked=checked and ComplianceResult.model_validate(checked),
        drafts={draft.attempt: draft.text for draft in compliance(visit.app).drafts(run_id) if may_read_drafts},
    )


@router.post("/{run_id}/replay")
def replay_run(visit: Staff, run_id: int) -> Response:
    return visit.page("_replay.html", replayed=replays(visit.app).replay(run_id))
