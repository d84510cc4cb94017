"""The compliance rules, and the drafts that they judged."""

from fastapi import APIRouter, Response
from pydantic import Field

from gotgan.app.guards import compliance
from gotgan.app.storage import runs
from gotgan.base.figures import Record
from gotgan.base.validation import Input, Key
from gotgan.guards.compliance import Checked, Draft
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(tags=["guards"])

MAX_CHARACTERS = 20_000


class CheckRequest(Input):
    text: str = Field(max_length=MAX_CHARACTERS, description="What an adviser would say")
    trace_id: Key | None = None


class RunDrafts(Record):
    drafts: list[Draft]


@router.post("/api/compliance/check", response_model=Checked)
def check_text(request: CheckRequest, context: Context) -> Response:
    """Runs the rules on a text. No model is asked, and nothing is stored."""
    return context.reply(compliance(context.app).check(request.text))


@router.get("/api/analysis-runs/{run_id}/drafts", response_model=RunDrafts, responses=problems(404))
def run_drafts(run_id: int, context: Context) -> Response:
    """Every draft that a model wrote for a run, with its verdict. Refused drafts are for auditors, not customers."""
    runs(context.app).get(run_id)
    return context.reply(RunDrafts(drafts=compliance(context.app).drafts(run_id)))
