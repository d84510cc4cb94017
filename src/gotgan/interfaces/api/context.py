"""What a route is handed: the app, the caller, and a way to reply in the caller's language."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response, params
from pydantic import BaseModel

from gotgan.admin.access.model import Caller
from gotgan.app import App
from gotgan.base.messages import Language, localized_json


def language_of(request: Request) -> Language:
    asked = request.query_params.get("lang") or request.headers.get("accept-language", "")
    return Language.EN if asked.lower().startswith("en") else Language.KO


async def json_fields(request: Request) -> dict[str, Any]:
    """The object that FastAPI has already parsed for the route. Any other body has no fields."""
    expected = request.scope["route"].body_field
    if expected is None or isinstance(expected.field_info, params.Form):
        return {}
    try:
        body = await request.json() if "json" in request.headers.get("content-type", "") else None
    except (ValueError, RecursionError):  # a type that only mentions JSON, which FastAPI has left alone
        return {}
    return body if isinstance(body, dict) else {}


@dataclass(frozen=True)
class _Context:
    app: App
    language: Language
    caller: Caller

    def reply(self, body: BaseModel | dict[str, Any], status: int = 200) -> Response:
        """Routes name their `response_model` for the OpenAPI document, and reply through this."""
        return Response(localized_json(body, self.language), status, media_type="application/json")


async def _context(
    request: Request,
    lang: Annotated[Language | None, Query(description="Overrides Accept-Language; Korean by default")] = None,
) -> _Context:
    return _Context(request.app.state.app, language_of(request), request.state.caller)


Context = Annotated[_Context, Depends(_context)]
