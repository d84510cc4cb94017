"""Liveness, readiness and metrics."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, Metric
from prometheus_client.core import GaugeMetricFamily
from pydantic import BaseModel

from gotgan.admin.operations.checks import Report, State
from gotgan.app import App
from gotgan.app.admin import readiness
from gotgan.app.storage import outbox
from gotgan.base.errors import Unavailable
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.observer import exposition

router = APIRouter(tags=["operations"])


class Liveness(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def liveness() -> Liveness:
    """Answers as long as the process does, whatever the state of the servers behind it."""
    return Liveness()


@router.get("/ready", response_model=Report, responses={503: {"model": Report}})
async def ready(context: Context) -> Response:
    """The state of each dependency. It is 503 only if one is down that no answer can do without."""
    report = await asyncio.to_thread(readiness(context.app).report)  # not in the queue for the requests' threads
    return context.reply(report, 503 if report.status is State.DOWN else 200)


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(context: Context) -> Response:
    """Prometheus metrics."""
    return Response(exposition(_gauges(context.app)), media_type=CONTENT_TYPE_LATEST)


def _gauges(app: App) -> Iterator[Metric]:
    up = GaugeMetricFamily("gotgan_dependency_ok", "1 unless degraded or down", labels=["dependency"])
    for check in readiness(app).report().checks:
        up.add_metric([check.name], check.state is State.OK)
    yield up
    with suppress(Unavailable):  # the gauge above has said so
        yield GaugeMetricFamily("gotgan_outbox_waiting", "Follow-up work not yet done", outbox(app).waiting())
        yield GaugeMetricFamily("gotgan_outbox_dead_letters", "Work given up on", outbox(app).given_up())
