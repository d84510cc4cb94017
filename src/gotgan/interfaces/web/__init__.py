"""The console: server-rendered pages over the same services as the API. It computes nothing."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

    from gotgan.app import App

STATIC = Path(__file__).with_name("static")


def mount(api: "FastAPI", app: "App") -> None:
    from fastapi.staticfiles import StaticFiles

    from gotgan.interfaces.web.pages import (
        calls,
        customers,
        demo,
        entrance,
        health,
        household,
        nowhere,
        plan,
        research,
        retirement,
        runs,
        scenarios,
        sources,
        spending,
        timeline,
    )

    pages = [entrance, calls, customers, household, sources, spending, health]
    pages += [plan, retirement, timeline, scenarios, research, runs]
    if not app.settings.in_production:
        pages.append(demo)
    for page in pages:
        api.include_router(page.router, include_in_schema=False)
    api.mount("/console/static", StaticFiles(directory=STATIC))
    api.include_router(nowhere.router, include_in_schema=False)  # last, since it matches everything
