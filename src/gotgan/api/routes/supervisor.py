"""Diagnosis and planning."""

from fastapi import APIRouter, Response

from gotgan.api.context import Context
from gotgan.api.problems import problems
from gotgan.app.supervisor import supervisor
from gotgan.supervisor.model import RunRequest, RunResponse

router = APIRouter(tags=["runs"])


@router.post("/agents/supervisor/run", response_model=RunResponse, responses=problems(404, 409))
def run(request: RunRequest, context: Context) -> Response:
    """Diagnoses a customer, plans their retirement, or both. An identical completed run is reused."""
    return context.reply(supervisor(context.app).run(request))
