"""Stored runs, their evidence and their replay."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import ConfigDict, Field

from gotgan.advice.reports.explanation import Branch
from gotgan.app.advice import explanations, replays
from gotgan.app.storage import runs
from gotgan.base.figures import Record
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.storage.evidence.model import Path
from gotgan.storage.runs.model import RunPage, RunStatus, RunSummary
from gotgan.storage.runs.replay import Replay

router = APIRouter(prefix="/api/analysis-runs", tags=["runs"], responses=problems(404))

_Id = Annotated[int | None, Query(gt=0, lt=2**63)]


class StoredRun(RunSummary):
    """With the fields of its result beside these: for a supervisor's run, those of the run response."""

    model_config = ConfigDict(extra="allow")

    input: dict[str, Any]


class EvidencePaths(Record):
    run_id: int
    stored: bool = Field(description="False if the run has no graph, or its write is still waiting")
    paths: list[Path]


@router.get("", response_model=RunPage)
def list_runs(
    context: Context,
    status: RunStatus | None = None,
    customer_id: _Id = None,
    before: _Id = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    """Runs, newest first."""
    return context.reply(runs(context.app).page(status=status, customer_id=customer_id, before=before, limit=limit))


@router.get("/{run_id}", response_model=StoredRun)
def read_run(run_id: int, context: Context) -> Response:
    """A run as it was stored."""
    run = runs(context.app).get(run_id)
    return context.reply((run.result or {}) | run.model_dump(mode="json", exclude={"result", "progress"}))


@router.get("/{run_id}/evidence-paths", response_model=EvidencePaths)
def read_evidence_paths(run_id: int, context: Context) -> Response:
    """Each chain from the customer through a fired rule to a row that fired it."""
    paths = explanations(context.app).paths(runs(context.app).get(run_id))
    return context.reply(EvidencePaths(run_id=run_id, stored=paths is not None, paths=paths or []))


@router.get("/{run_id}/explanation", response_model=Branch, responses=problems(409))
def read_explanation(run_id: int, context: Context, figure: str | None = None) -> Response:
    """The evidence in words, as a tree. With `figure`, the sources of the figures whose name or text holds it."""
    return context.reply(explanations(context.app).explain(run_id, figure))


@router.post("/{run_id}/replay", response_model=Replay, responses=problems(409))
def replay_run(run_id: int, context: Context) -> Response:
    """Computes the run again from what it stored, and compares. Stores nothing."""
    return context.reply(replays(context.app).replay(run_id))
