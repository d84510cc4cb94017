"""One request to the console: who is asking, in which language, and whether the page that asked was ours."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from gotgan.admin.access.model import LOCAL, Caller, Forbidden, Role, Unauthenticated
from gotgan.advice.reports.rows import Rows
from gotgan.app import App
from gotgan.app.admin import access, directory
from gotgan.app.household import households
from gotgan.base.errors import BadInput, GotganError, NotFound, TooLittleData
from gotgan.base.messages import Language
from gotgan.base.telemetry import describe, log
from gotgan.base.validation import problem_from
from gotgan.interfaces.api.admission import admitted
from gotgan.interfaces.api.gate import SESSION_COOKIE
from gotgan.interfaces.api.policy import ADVISERS, AUDITORS, BACKEND, STAFF
from gotgan.interfaces.api.problems import error_behind
from gotgan.interfaces.web.addresses import Addresses
from gotgan.interfaces.web.plain import troubles
from gotgan.interfaces.web.render import render, text

LANGUAGE_COOKIE, _CSRF_COOKIE = "gotgan_language", "gotgan_csrf"
_FRAGMENT_HEADER = "x-gotgan-fragment"

_HEADERS = {
    # The charts' SVG carries style attributes.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# For a whole document in one file, which has its styles inside and no script.
ONE_FILE = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
}


async def _form(request: Request) -> FormData:
    return await request.form()


Typed = Annotated[FormData, Depends(_form)]


@dataclass(frozen=True)
class Visit:
    request: Request
    caller: Caller | None = None

    @property
    def app(self) -> App:
        app: App = self.request.app.state.app
        return app

    @property
    def language(self) -> Language:
        return Language.EN if self.request.cookies.get(LANGUAGE_COOKIE) == Language.EN else Language.KO

    @property
    def owner(self) -> str | None:
        return self.caller.owner if self.caller else None

    @property
    def at(self) -> Addresses:
        return Addresses(self.request)

    def is_among(self, roles: Collection[Role]) -> bool:
        return self.caller is not None and self.caller.role in roles

    def page(self, template: str, *, rows: Rows | None = None, status: int = 200, **values: Any) -> Response:
        frame = {
            "csrf": self.request.state.csrf,
            "at": self.at,
            "query": self.request.query_params,
            "path": self.request.url.path,
            "here": self.request.url.path + f"?{self.request.url.query}" * bool(self.request.url.query),
            "signed_in": self.caller not in (None, LOCAL),
            "is_staff": self.is_among(STAFF),
            "advises": self.is_among(ADVISERS),
            "audits": self.is_among(AUDITORS),
            "has_demo": not self.app.settings.in_production,
        }
        return HTMLResponse(render(template, self.language, rows, **frame, **values), status)

    def go_to(self, address: str) -> Response:
        """A script's request is told where to go, since following the redirect would draw the page twice."""
        if _FRAGMENT_HEADER in self.request.headers:
            return Response(status_code=204, headers={"Location": address})
        return RedirectResponse(address, 303)

    def remember(self, response: Response, cookie: str, value: str) -> Response:
        # A proxy that ends TLS may not say so, or not be believed. So only a development server goes by the scheme.
        secure = self.app.settings.in_production or "https" in (
            self.request.url.scheme,
            self.request.headers.get("x-forwarded-proto"),
        )
        response.set_cookie(cookie, value, httponly=True, samesite="strict", secure=secure)
        return response


@dataclass(frozen=True)
class _SignedInAs:
    """`_Page` has checked the roles by the time that this is called."""

    roles: frozenset[Role]

    async def __call__(self, request: Request) -> AsyncIterator[Visit]:
        if request.method == "POST":
            with suppress(RuntimeError):  # raised if it has been read as a form
                await request.body()
        async with admitted(request, request.state.visitor, {}):
            yield Visit(request, request.state.visitor)


def _demands(dependant: Dependant) -> Iterator[frozenset[Role]]:
    if isinstance(dependant.call, _SignedInAs):
        yield dependant.call.roles
    for inner in dependant.dependencies:
        yield from _demands(inner)


def _sign_in(request: Request, demands: list[frozenset[Role]]) -> None:
    session = request.cookies.get(SESSION_COOKIE)
    request.state.visitor = caller = access(request.app.state.app).identify(session, is_session=True)
    for roles in demands:
        caller.require(roles)


def _anybody(request: Request) -> Visit:
    return Visit(request)


Anybody = Annotated[Visit, Depends(_anybody)]
Adviser = Annotated[Visit, Depends(_SignedInAs(ADVISERS))]
Auditor = Annotated[Visit, Depends(_SignedInAs(AUDITORS))]
Eraser = Annotated[Visit, Depends(_SignedInAs(BACKEND))]  # as in the API
Staff = Annotated[Visit, Depends(_SignedInAs(STAFF))]


class _Page(APIRoute):
    """Every route of the console: refuses a forged request, shows an error as a page, and sets the content policy."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()
        demands = list(_demands(self.dependant))

        async def guarded(request: Request) -> Response:
            request.state.csrf = request.cookies.get(_CSRF_COOKIE) or secrets.token_urlsafe(24)
            try:
                if demands:
                    await run_in_threadpool(_sign_in, request, demands)  # before a byte of the body is read
                if request.method == "POST":
                    await _refuse_forgery(request)
                response = await handle(request)
            except Exception as error:
                response = _error_page(Visit(request, getattr(request.state, "visitor", None)), error)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            if _CSRF_COOKIE not in request.cookies:
                Visit(request).remember(response, _CSRF_COOKIE, request.state.csrf)
            return response

        return guarded


def pages(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=_Page)


async def _refuse_forgery(request: Request) -> None:
    """Cookies are shared with other ports and sibling hosts, so the browser's word on the origin counts too."""
    sent = request.headers.get("x-csrf") or str((await request.form()).get("csrf"))
    same_origin = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if not (same_origin and secrets.compare_digest(sent.encode(), request.state.csrf.encode())):
        raise Forbidden(text("forged"))


def _error_page(visit: Visit, error: Exception) -> Response:
    if isinstance(error, Unauthenticated) and not visit.request.url.path.endswith("/sign-in"):
        return visit.go_to("/console/sign-in")
    if isinstance(error, HTTPException):
        error = error_behind(error)
    if isinstance(error, RequestValidationError) and visit.request.method == "GET":
        error = BadInput(text("bad_address"))
    if isinstance(error, RequestValidationError):
        error = BadInput(problem_from({**detail, "loc": detail["loc"][1:]}) for detail in error.errors())
    if not isinstance(error, GotganError):
        log.error("page_failed", **describe(error))
        error = GotganError(text("unexpected"))
    template = "_problems.html" if _FRAGMENT_HEADER in visit.request.headers else "error.html"
    household, whose = None, dict[str, Any]()
    if isinstance(error, BadInput | NotFound) and visit.is_among(ADVISERS) and visit.at.customer_id:
        with suppress(GotganError):
            household = households(visit.app).get(visit.at.customer_id).household
            whose = {"customer": directory(visit.app).get(visit.at.customer_id)}
    problems, lacks_data = troubles(error, visit.language, household), isinstance(error, TooLittleData)
    return visit.page(template, status=error.http_status, problems=problems, lacks_data=lacks_data, **whose)
