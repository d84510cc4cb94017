"""Runs a batch's shards across machines: `gotgan batch` starts the workflow, and each `gotgan worker` takes shards."""

import asyncio
import signal
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from temporalio import activity
from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.exceptions import ApplicationError
from temporalio.worker import Worker

from gotgan.batch.model import Shard
from gotgan.batch.workflow import ACTIVITY, HEARTBEAT_TIMEOUT, BatchWorkflow
from gotgan.errors import GotganError, Unavailable
from gotgan.messages import Catalog
from gotgan.telemetry import describe, log

_text = Catalog(__file__)

_DRAIN = timedelta(seconds=30)


@dataclass(frozen=True)
class Temporal:
    address: str
    namespace: str
    task_queue: str
    api_key: str | None = None

    def run_batch(self, whole: Shard) -> None:
        """Waits for the date's workflow, starting it unless it is under way."""
        try:
            asyncio.run(self._run_batch(whole))
        except WorkflowFailureError:
            raise GotganError(_text("workflow_failed")) from None

    def serve(self, work: Callable[[Shard], None]) -> None:
        """Does one shard at a time, since a shard keeps a core busy, until told to stop."""
        asyncio.run(self._serve(work))

    async def _run_batch(self, whole: Shard) -> None:
        client = await self._connect()
        await client.execute_workflow(
            BatchWorkflow.run,
            whole,
            id=f"{self.task_queue}-{whole.on}{'-plan' * whole.plan}",
            task_queue=self.task_queue,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        )

    async def _serve(self, work: Callable[[Shard], None]) -> None:
        @activity.defn(name=ACTIVITY)
        async def do_shard(shard: Shard) -> None:
            working = asyncio.ensure_future(asyncio.to_thread(work, shard))
            while not working.done():
                activity.heartbeat()
                await asyncio.wait([working], timeout=HEARTBEAT_TIMEOUT.total_seconds() / 4)
            if error := working.exception():
                log.error("shard_failed", first_id=shard.first_id, **describe(error))
                raise ApplicationError(type(error).__name__)  # its message may quote data, and Temporal would keep it

        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, lambda *_: loop.call_soon_threadsafe(stop.set))
        async with Worker(
            await self._connect(),
            task_queue=self.task_queue,
            workflows=[BatchWorkflow],
            activities=[do_shard],
            max_concurrent_activities=1,
            graceful_shutdown_timeout=_DRAIN,
        ):
            log.info("worker_started", task_queue=self.task_queue)
            await stop.wait()

    async def _connect(self) -> Client:
        try:
            return await Client.connect(self.address, namespace=self.namespace, api_key=self.api_key)
        except RuntimeError as error:  # all that the SDK raises for an address that does not answer
            raise Unavailable(_text("temporal_down", address=self.address)) from error
