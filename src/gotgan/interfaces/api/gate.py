"""What is settled before a body is read: where a request came from, who sent it, and how large it may be."""

import asyncio
import ipaddress
import time
from collections import Counter
from urllib.parse import urlsplit

import anyio
from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gotgan.admin.access.model import ANYBODY, LOCAL, Forbidden, TooMuchAtOnce
from gotgan.admin.access.service import Access
from gotgan.base.errors import GotganError, TooLarge
from gotgan.base.messages import Catalog
from gotgan.importers.limits import MAX_TOTAL_BYTES, MEGABYTE
from gotgan.interfaces.api.policy import POLICY, PUBLIC
from gotgan.interfaces.api.problems import Interrupted, TooSlow, problem_response
from gotgan.storage.db import utc_now
from gotgan.storage.turns import fences

_text = Catalog(__file__)

MAX_BODY_BYTES = 8 * MEGABYTE
MAX_UPLOAD_BYTES = MAX_TOTAL_BYTES + MEGABYTE  # the files, and the form around them

# Each wrong value costs a kilobyte to report, so 8 MB of "{}," would take gigabytes. A full card statement has half.
MAX_JSON_VALUES, MAX_JSON_OBJECTS = 220_000, 20_000

STALL_SECONDS, _LEAST_BYTES_A_SECOND = 20, 4_000
_UPLOADS_OF_A_KEY, _UPLOADS_OF_A_TOKEN = 32, 4  # at once
SESSION_COOKIE = "gotgan_session"

_OPEN_FORMS = ("/console/sign-in", "/console/sign-out", "/console/language")  # read before anybody is known
_MAX_SIGN_IN_BYTES = MEGABYTE  # which never leaves memory
_CONSOLE_PATHS = ("/", "/favicon.ico", "/console", "/demo")  # it signs people in itself
_UPLOAD_PATHS = ("/api/imports", "/console/imports")
_SET_BY_A_PROXY = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_LINGER_SECONDS = 2


class ForeignOrigin(Forbidden):
    code = "foreign-origin"


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._next = app
        self._access = access
        self._uploading: Counter[object] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._next(scope, receive, send)
        fences.arrival.set(utc_now())
        request, path = Request(scope), scope["path"]
        is_upload = path in _UPLOAD_PATHS
        limit = MAX_UPLOAD_BYTES if is_upload else _MAX_SIGN_IN_BYTES if path in _OPEN_FORMS else MAX_BODY_BYTES
        try:
            await self._admit(request)
            if int(request.headers.get("content-length", 0)) > limit:
                raise _too_large(limit)
            uploader = self._uploader(request) if is_upload else None
        except GotganError as refusal:
            return await _refuse(problem_response(request, refusal), receive, send)
        receive = _limited(request, receive, limit)
        if not is_upload:
            return await self._next(scope, _with_few_values(receive), send)
        self._uploading[uploader] += 1
        try:
            return await self._next(scope, receive, send)
        finally:
            self._uploading -= Counter([uploader])

    def _uploader(self, request: Request) -> object:
        """An upload takes room on the disk from its first byte, so it is refused before that."""
        caller = request.state.caller
        if rule := POLICY.get(f"POST {request.scope['path']}"):
            caller.require(rule.roles)
        uploader = caller.account or request.cookies.get(SESSION_COOKIE)
        if self._uploading[uploader] >= (_UPLOADS_OF_A_TOKEN if caller.customer_id else _UPLOADS_OF_A_KEY):
            raise TooMuchAtOnce
        return uploader

    async def _admit(self, request: Request) -> None:
        # Without keys, the only thing between a web page in the user's browser and their data is this check.
        # With them it takes no thread, so that /health answers while every thread waits for the database.
        if not (self._access.known_guarded() or _is_local(request) or await run_in_threadpool(self._access.guarded)):
            raise ForeignOrigin(_text("foreign_origin"))
        path = request.scope["path"]
        if path in PUBLIC or path in _CONSOLE_PATHS or path.startswith("/console/"):
            request.state.caller = ANYBODY
            return
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if not secret and self._access.known_open():
            request.state.caller = LOCAL
        else:
            bearer = secret.strip() if scheme.lower() == "bearer" else None
            request.state.caller = await run_in_threadpool(self._access.identify, bearer)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _is_local(request: Request) -> bool:
    """Sent to a loopback socket under a loopback name, and neither by a page of another origin nor by a proxy."""
    if any(header in request.headers for header in _SET_BY_A_PROXY):
        return False
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    socket_address = (request.scope.get("server") or ("",))[0]
    same_origin = origin in (None, f"http://{host}", f"https://{host}")
    return same_origin and is_loopback(name) and is_loopback(socket_address)


def _too_large(limit: int) -> TooLarge:
    return TooLarge(_text("too_large", megabytes=limit // MEGABYTE))


def _limited(request: Request, receive: Receive, limit: int) -> Receive:
    """In size, for a chunked body, which does not say how long it is; and in time, for one that stalls or trickles."""
    received, credit, more = 0, float(STALL_SECONDS), True

    async def counting() -> Message:
        nonlocal received, credit, more
        if not more:
            return await receive()
        asked = time.monotonic()
        try:
            async with asyncio.timeout(credit):
                message = await receive()
        except TimeoutError:
            raise Interrupted(TooSlow(_text("too_slow"))) from None
        size, more = len(message.get("body", b"")), message.get("more_body", False)
        credit = min(STALL_SECONDS, credit - (time.monotonic() - asked) + size / _LEAST_BYTES_A_SECOND)
        request.state.received_bytes = received = received + size
        if received > limit:
            raise Interrupted(_too_large(limit))
        return message

    return counting


def _with_few_values(receive: Receive) -> Receive:
    """Counted by commas and braces, before anything is parsed."""
    values = objects = 0

    async def counting() -> Message:
        nonlocal values, objects
        message = await receive()
        values += message.get("body", b"").count(b",")
        objects += message.get("body", b"").count(b"{")
        if values >= MAX_JSON_VALUES or objects > MAX_JSON_OBJECTS:
            limits = {"values": f"{MAX_JSON_VALUES:,}", "objects": f"{MAX_JSON_OBJECTS:,}"}
            raise Interrupted(TooLarge(_text("too_many_values", **limits)))
        return message

    return counting


async def _refuse(response: Response, receive: Receive, send: Send) -> None:
    """Answers at once, then discards the body for a moment: closing on a client still sending would lose the answer."""
    await send({"type": "http.response.start", "status": response.status_code, "headers": response.raw_headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with anyio.move_on_after(_LINGER_SECONDS):
        while (await receive()).get("more_body"):
            pass
    await send({"type": "http.response.body"})
