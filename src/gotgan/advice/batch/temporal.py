"""Runs a batch's shards across machines: `gotgan batch` starts the workflow, and each `gotgan worker` takes shards."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TypeVar

from temporalio import activity
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError
from temporalio.worker import Worker

from gotgan.advice.batch.model import Shard
from gotgan.advice.batch.workflow import ACTIVITY, HEARTBEAT_TIMEOUT, BatchWorkflow
from gotgan.base.errors import GotganError, Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log

_text = Catalog(__file__)

_DRAIN = timedelta(seconds=30)
_BEAT = HEARTBEAT_TIMEOUT / 4  # left alone, the SDK holds a beat back for four fifths of the timeout

T = TypeVar("T")


@dataclass(frozen=True)
class Temporal:
    address: str
    namespace: str
    task_queue: str
    api_key: str | None = None

    def run_batch(self, whole: Shard) -> None:
        """Waits for the date's workflow, starting it unless it is under way."""
        try:
            self._with_client(partial(self._run_batch, whole))
        except WorkflowFailureError:
            raise GotganError(_text("workflow_failed")) from None

    def serve(self, work: Callable[[Shard], None]) -> None:
        """Does one shard at a time, since a shard keeps a core busy, until told to stop."""
        self._with_client(partial(self._serve, work))

    def workers(self) -> int:
        """How many have asked for a shard in the last few minutes."""
        return self._with_client(self._workers)

    def _with_client(self, use: Callable[[Client], Awaitable[T]]) -> T:
        async def connected() -> T:
            try:
                client = await Client.connect(self.address, namespace=self.namespace, api_key=self.api_key)
            except RuntimeError as error:  # all that the SDK raises for an address that does not answer
                raise Unavailable(_text("temporal_down", address=self.address)) from error
            return await use(client)

        try:
            return asyncio.run(connected())
        except RPCError as error:
            raise Unavailable(_text("temporal_refused", address=self.address, cause=error.message)) from error

    async def _workers(self, client: Client) -> int:
        question = DescribeTaskQueueRequest(
            namespace=self.namespace,
            task_queue=TaskQueue(name=self.task_queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        return len((await client.workflow_service.describe_task_queue(question)).pollers)

    async def _run_batch(self, whole: Shard, client: Client) -> None:
        await client.execute_workflow(
            BatchWorkflow.run,
            whole,
            id=f"{self.task_queue}-{whole.on}{'-plan' * whole.plan}",
            task_queue=self.task_queue,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        )

    async def _serve(self, work: Callable[[Shard], None], client: Client) -> None:
        @activity.defn(name=ACTIVITY)
        async def do_shard(shard: Shard) -> None:
            working = asyncio.ensure_future(asyncio.to_thread(work, shard))
            while not working.done():
                activity.heartbeat()
                await asyncio.wait([working], timeout=_BEAT.total_seconds())
            if error := working.exception():
                log.error("shard_failed", first_id=shard.first_id, **describe(error))
                raise ApplicationError(type(error).__name__)  # its message may quote data, and Temporal would keep it

        await self._workers(client)  # a wrong namespace or key is refused here in plain words
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, lambda *_: loop.call_soon_threadsafe(stop.set))
        async with Worker(
            client,
            task_queue=self.task_queue,
            workflows=[BatchWorkflow],
            activities=[do_shard],
            max_concurrent_activities=1,
            max_heartbeat_throttle_interval=_BEAT,
            graceful_shutdown_timeout=_DRAIN,
        ):
            log.info("worker_started", task_queue=self.task_queue)
            await stop.wait()
