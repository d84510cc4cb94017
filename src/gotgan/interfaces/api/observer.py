"""One log line and two metrics for each request. They name the route's pattern, since a path can hold an identifier."""

import os
import re
import time
from collections.abc import Iterable
from http import HTTPMethod

from fastapi import Request, Response
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest, multiprocess
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gotgan.admin.access.shares import CallerGone
from gotgan.base.errors import GotganError
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import current_trace, describe, log, traced
from gotgan.interfaces.api.context import json_fields
from gotgan.interfaces.api.policy import PUBLIC
from gotgan.interfaces.api.problems import problem_response

_text = Catalog(__file__)

SHARED_METRICS = "PROMETHEUS_MULTIPROC_DIR"  # names the folder through which several workers add up their counts

_HUNG_UP = 499  # as nginx logs it
_LOGGED_IDS = ("customer_id", "run_id", "source_id", "confirmation_id")  # an action's id says what a customer was told
_TRACE_ID = re.compile(r"[!-~]{1,128}")

_registry = CollectorRegistry()
_requests = Counter("gotgan_http_requests", "Requests answered", ["method", "route", "status"], registry=_registry)
_seconds = Histogram("gotgan_http_request_seconds", "Time to answer", ["method", "route"], registry=_registry)


class Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._next = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._next(scope, receive, send)
        started, status = time.perf_counter(), None

        async def stamping(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = _stamped(message.get("headers", []))
            await send(message)

        with traced(_usable(Headers(scope=scope).get("x-trace-id"))):
            try:
                await self._next(scope, receive, stamping)
            except CallerGone:
                status = status or _HUNG_UP
                await Response(status_code=_HUNG_UP)(scope, receive, send)
            except Exception as error:
                log.error("request_failed", **describe(error))
                if status is None:  # answered here, so that the reply carries the trace id of that line
                    await problem_response(Request(scope), GotganError(_text("unexpected")))(scope, receive, stamping)
                raise
            finally:
                _record(scope, status or 500, time.perf_counter() - started)


async def adopt_trace_id(request: Request) -> None:
    """A `trace_id` in the body wins over the header."""
    if trace_id := _usable((await json_fields(request)).get("trace_id")):
        current_trace.set(trace_id)


def exposition(gauges: Iterable[Metric]) -> bytes:
    """The requests of every worker on this machine, and then `gauges`."""
    shared = SHARED_METRICS in os.environ
    counted = multiprocess.MultiProcessCollector(None) if shared else _registry  # type: ignore[no-untyped-call]
    return generate_latest(counted) + generate_latest(_Collected(gauges))


class _Collected:
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def _usable(trace_id: object) -> str | None:
    return trace_id if isinstance(trace_id, str) and _TRACE_ID.fullmatch(trace_id) else None


def _stamped(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """A reply may hold a household, so nothing keeps a copy unless the route says that it may."""
    own = list(headers)
    trace_id = (current_trace.get() or "").encode()
    defaults = {b"cache-control": b"no-store", b"x-content-type-options": b"nosniff", b"x-trace-id": trace_id}
    named = {name for name, _ in own}
    return own + [(name, value) for name, value in defaults.items() if name not in named]


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path_format", "none")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
    _requests.labels(method, route, status).inc()
    _seconds.labels(method, route).observe(seconds)
    if route not in PUBLIC:  # probes would drown the rest
        caller = scope.get("state", {}).get("caller")
        named = scope.get("path_params", {}).items() if status < 400 else ()
        ids = {name: it for name, it in named if name in _LOGGED_IDS}
        outcome = {"status": status, "ms": round(seconds * 1000, 1), "caller": caller and caller.credential_id}
        log.info("request", method=method, route=route, **ids, **outcome)
