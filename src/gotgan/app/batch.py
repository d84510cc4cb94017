"""The batch, and the runner of its shards."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field, SecretStr

from gotgan.advice.batch.model import Shard
from gotgan.advice.batch.pool import run_in_pool, usable_cores
from gotgan.advice.batch.service import Batch
from gotgan.advice.supervisor.model import RunRequest, Workflow
from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.health import health_policy
from gotgan.app.runs import outbox, parameter_archive, runs
from gotgan.app.settings import SettingsGroup
from gotgan.app.storage import database
from gotgan.base.errors import needing_extra

if TYPE_CHECKING:
    from gotgan.advice.batch.temporal import Temporal


class BatchSettings(SettingsGroup):
    temporal_address: str | None = Field(None, description="host:port; runs the batch on `gotgan worker`s")
    temporal_namespace: str = "default"
    temporal_task_queue: str = "gotgan-batch"
    temporal_api_key: SecretStr | None = Field(None, description="Also turns TLS on")


@wired
def batch(app: App) -> Batch:
    def plan(customer_id: int, on: date) -> dict[str, Any]:
        from gotgan.app.supervisor import supervisor

        request = RunRequest(workflow_type=Workflow.FULL_DIAGNOSIS, customer_id=customer_id, on=on)
        return supervisor(app).run(request)

    return Batch(
        database=database(app),
        runs=runs(app),
        outbox=outbox(app),
        evidence=evidence(app),
        archive=parameter_archive(app),
        policy=health_policy(app),
        plan=plan,
    )


@wired
def temporal(app: App) -> "Temporal | None":
    settings = app.settings(BatchSettings)
    if settings.temporal_address is None:
        return None
    with needing_extra("temporal"):
        from gotgan.advice.batch.temporal import Temporal
    key = settings.temporal_api_key.get_secret_value() if settings.temporal_api_key else None
    return Temporal(settings.temporal_address, settings.temporal_namespace, settings.temporal_task_queue, key)


def shard_work(overrides: dict[str, Any]) -> Callable[[Shard], None]:
    """A worker's own app. It has no model: nobody is there to read the wording."""
    return batch(App(**overrides | {"llm_url": None})).work


def run_batch(app: App, whole: Shard, workers: int | None = None) -> None:
    if cluster := temporal(app):
        cluster.run_batch(whole)
    else:
        run_in_pool(whole, partial(shard_work, app.overrides), workers or usable_cores())
    outbox(app).drain()
    batch(app).require_finished(whole)
