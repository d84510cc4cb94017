"""Builds the FastAPI application."""

import importlib
import pkgutil
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request

from gotgan.app import App
from gotgan.app.admin import access
from gotgan.app.background import housekeeper
from gotgan.interfaces.api import document, problems, routes
from gotgan.interfaces.api.admission import admitted
from gotgan.interfaces.api.context import json_fields
from gotgan.interfaces.api.gate import Gate
from gotgan.interfaces.api.observer import Observer, adopt_trace_id
from gotgan.interfaces.api.policy import PUBLIC, authorize


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return document.complete(super().openapi())


async def _before_every_route(request: Request) -> AsyncIterator[None]:
    await adopt_trace_id(request)
    await authorize(request)
    is_probe = request.scope["route"].path_format in PUBLIC
    async with nullcontext() if is_probe else admitted(request, request.state.caller, await json_fields(request)):
        yield


def create_api(
    app: App,
    *,
    mount: Callable[[FastAPI, App], None] | None = None,
    background: Callable[[App], AbstractContextManager[object]] = housekeeper,
) -> FastAPI:
    """`mount` adds the console, which is a layer above. `background` lasts for as long as the server does."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with background(app):
            yield

    api = _Api(
        title="Gotgan",
        version=version("gotgan"),
        description="Amounts are whole won, rates are fractions and dates are ISO 8601.",
        responses=problems.problems(422),
        docs_url=None,  # both stock pages load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,  # behind a TLS proxy, the redirect would send the caller to plain HTTP
        # FastAPI's own telemetry exports exception messages, which may quote a customer's data.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
    )
    api.state.app = app
    problems.install(api)
    api.add_middleware(Gate, access=access(app))
    api.add_middleware(Observer)
    for module in pkgutil.iter_modules(routes.__path__):
        router = importlib.import_module(f"{routes.__name__}.{module.name}").router
        api.include_router(router, dependencies=[Depends(_before_every_route)])
    if mount:
        mount(api, app)
    return api
