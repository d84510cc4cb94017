"""Company statements and reports."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response

from gotgan.app.research import filings, research
from gotgan.base.validation import Day
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems
from gotgan.research.request import ResearchRequest, ResearchStatus
from gotgan.research.statements.model import MAX_QUARTERS, Statements

router = APIRouter(prefix="/api", tags=["research"])

_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}
_INERT = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
}


@router.get("/statements/{company}", response_model=Statements, responses=problems(404, 502))
def read_statements(
    context: Context,
    company: Annotated[str, Path(max_length=200, description="A US ticker, or a Korean name or stock code")],
    quarters: Annotated[int, Query(ge=1, le=MAX_QUARTERS)] = 12,
    as_of: Annotated[Day | None, Query(description="Use only what had been filed by this day")] = None,
) -> Response:
    """Quarterly statements, each value with its filings."""
    return context.reply(filings(context.app).statements(company, quarters, as_of))


@router.post("/research", status_code=202, response_model=ResearchStatus, responses=problems(404, 429))
def start_research(context: Context, request: ResearchRequest) -> Response:
    """Starts a report in the background. Poll its run until the status is no longer RUNNING."""
    if "language" not in request.model_fields_set:
        request = request.model_copy(update={"language": context.language})
    service = research(context.app)
    return context.reply(service.status(service.start(request)), 202)


@router.get("/research/{run_id}", response_model=ResearchStatus, responses=problems(404))
def read_research(context: Context, run_id: int) -> Response:
    """Each branch's progress and, at the end, the summary and the files."""
    return context.reply(research(context.app).status(run_id))


@router.get("/research/{run_id}/files/{name}", response_class=Response, responses=_FILE | problems(404))
def read_research_file(context: Context, run_id: int, name: str) -> Response:
    """One of the run's `files`."""
    file = research(context.app).file(run_id, name)
    return Response(file.content, media_type=file.media_type, headers=_INERT)
