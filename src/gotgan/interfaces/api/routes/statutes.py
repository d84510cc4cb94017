"""The loaded statutes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from gotgan.app.guards import statutes
from gotgan.guards.statutes import Found, LibraryStatus
from gotgan.guards.statutes.service import MAX_HITS, MAX_QUESTION
from gotgan.interfaces.api.context import Context

router = APIRouter(prefix="/api/statutes", tags=["guards"])


@router.get("", response_model=LibraryStatus)
def list_statutes(context: Context) -> Response:
    """The loaded laws, their versions, and the index that searches them."""
    return context.reply(statutes(context.app).status())


@router.get("/search", response_model=Found)
def search_statutes(
    context: Context,
    q: Annotated[str, Query(min_length=1, max_length=MAX_QUESTION, description="A lay question, or a citation")],
    limit: Annotated[int, Query(ge=1, le=MAX_HITS)] = 5,
) -> Response:
    """The articles that bear on a question, best first."""
    return context.reply(statutes(context.app).search(q, limit))
