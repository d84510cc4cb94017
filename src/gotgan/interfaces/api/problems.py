"""Errors as RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from sqlalchemy.exc import IntegrityError
from starlette.exceptions import HTTPException

from gotgan.admin.access.model import TooMuchAtOnce, Unauthenticated
from gotgan.base.errors import BadInput, Conflict, GotganError
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.base.validation import causes, problem_from
from gotgan.interfaces.api.context import language_of

_text = Catalog(__file__)

MEDIA_TYPE = "application/problem+json"


class ProblemItem(BaseModel):
    file: str | None
    place: str | None
    cause: str


class ProblemDocument(BaseModel):
    type: str = Field(examples=["urn:gotgan:bad-input"])
    title: str
    status: int
    detail: str
    problems: list[ProblemItem] = Field([], description="Everything wrong with the input, at once")


class TooSlow(GotganError):
    code = "too-slow"
    http_status = 408


class Interrupted(HTTPException):
    """Carries an error out of FastAPI's body parser, which turns any other exception into a bare 400."""

    def __init__(self, error: GotganError) -> None:
        super().__init__(error.http_status)
        self.error = error


def error_behind(refusal: HTTPException) -> GotganError:
    """For a refusal raised while a body was parsed."""
    return refusal.error if isinstance(refusal, Interrupted) else _Unreadable(_text("status.400"))


class _Unreadable(GotganError):
    http_status = 400


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can fail in these ways."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def problem_response(request: Request, error: GotganError) -> Response:
    language = language_of(request)
    items = [
        ProblemItem(file=item.file, place=item.place[language] if item.place else None, cause=item.cause[language])
        for item in (error.problems if isinstance(error, BadInput) else ())
    ]
    return _respond(error.http_status, f"urn:gotgan:{error.code}", error.text[language], items, _headers(error))


def _headers(error: GotganError) -> dict[str, str]:
    if isinstance(error, TooMuchAtOnce):
        return {"Retry-After": str(error.retry_seconds)}
    if isinstance(error, TooSlow):
        return {"Connection": "close"}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, Unauthenticated) else {}


def _respond(
    status: int, kind: str, detail: str, items: list[ProblemItem], headers: Mapping[str, str] | None = None
) -> Response:
    document = ProblemDocument(type=kind, title=HTTPStatus(status).phrase, status=status, detail=detail, problems=items)
    return Response(document.model_dump_json(), status, headers, MEDIA_TYPE)


def install(api: FastAPI) -> None:
    @api.exception_handler(GotganError)
    async def _known(request: Request, error: GotganError) -> Response:
        return problem_response(request, error)

    @api.exception_handler(RequestValidationError)
    async def _invalid(request: Request, error: RequestValidationError) -> Response:
        # A place starts with "body", "query" or "path", which says nothing once a field is named.
        details = ({**detail, "loc": detail["loc"][1:] or detail["loc"]} for detail in causes(error.errors()))
        return problem_response(request, BadInput(map(problem_from, details)))

    @api.exception_handler(HTTPException)
    async def _protocol(request: Request, error: HTTPException) -> Response:
        if isinstance(error, Interrupted):
            return problem_response(request, error.error)
        key = f"status.{error.status_code}"
        detail = _text(key)[language_of(request)] if key in _text else error.detail
        return _respond(error.status_code, "about:blank", detail, [], error.headers)

    @api.exception_handler(IntegrityError)
    async def _overtaken(request: Request, error: IntegrityError) -> Response:
        # Such as a run that starts just as its customer is erased.
        log.error("request_overtaken", **describe(error))
        return problem_response(request, Conflict(_text("overtaken")))
