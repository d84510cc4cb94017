"""Builds the FastAPI application."""

import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from gotgan.api import problems, routes
from gotgan.app import App
from gotgan.app.background import housekeeper


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        schema = problems.ProblemDocument.model_json_schema(ref_template="#/components/schemas/{model}")
        schemas = document.setdefault("components", {}).setdefault("schemas", {})
        schemas.update(schema.pop("$defs"), ProblemDocument=schema)
        return document


def create_api(app: App) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with housekeeper(app):
            yield

    api = _Api(
        title="Gotgan",
        version=version("gotgan"),
        description="Amounts are whole won, rates are fractions and dates are ISO 8601.",
        responses=problems.problems(422, 503),
        docs_url=None,  # both stock pages load their scripts from a CDN
        redoc_url=None,
        lifespan=lifespan,
    )
    api.state.app = app
    problems.install(api)
    for module in pkgutil.iter_modules(routes.__path__):
        api.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router)
    return api
