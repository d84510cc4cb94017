"""Errors as RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from gotgan.api.context import language_of
from gotgan.errors import BadInput, GotganError
from gotgan.messages import Catalog
from gotgan.telemetry import describe, log
from gotgan.validation import causes, problem_from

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


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can fail in these ways."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def problem_response(request: Request, error: GotganError, headers: Mapping[str, str] | None = None) -> Response:
    language = language_of(request)
    items = [
        ProblemItem(file=item.file, place=item.place[language] if item.place else None, cause=item.cause[language])
        for item in (error.problems if isinstance(error, BadInput) else ())
    ]
    return _respond(error.http_status, f"urn:gotgan:{error.code}", error.text[language], items, headers)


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
        return _respond(error.status_code, "about:blank", error.detail, [], error.headers)

    @api.exception_handler(Exception)
    async def _unexpected(request: Request, error: Exception) -> Response:
        log.error("request_failed", **describe(error))
        return problem_response(request, GotganError(_text("unexpected")))
