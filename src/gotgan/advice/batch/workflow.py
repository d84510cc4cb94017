"""A batch as a Temporal workflow. Its history holds id ranges and nothing about any customer."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from temporalio import workflow
from temporalio.common import RetryPolicy

from gotgan.advice.batch.model import Shard

ACTIVITY = "do_shard"
HEARTBEAT_TIMEOUT = timedelta(seconds=10)

_SHARDS_AT_ONCE = 64
_SHARDS_IN_ONE_HISTORY = 1_000  # Temporal limits a history's length, so a long batch goes on as a new one
_RETRIES = RetryPolicy(maximum_interval=timedelta(minutes=1), maximum_attempts=20)


@workflow.defn
class BatchWorkflow:
    @workflow.run
    async def run(self, whole: Shard) -> None:
        shards = list(islice(whole.split(), _SHARDS_IN_ONE_HISTORY))
        waiting = iter(shards)

        async def lane() -> None:
            for shard in waiting:
                await workflow.execute_activity(
                    ACTIVITY,
                    shard,
                    start_to_close_timeout=timedelta(hours=1),
                    heartbeat_timeout=HEARTBEAT_TIMEOUT,
                    retry_policy=_RETRIES,
                )

        await asyncio.gather(*(lane() for _ in range(_SHARDS_AT_ONCE)))
        if shards and shards[-1].last_id < whole.last_id:
            workflow.continue_as_new(replace(whole, first_id=shards[-1].last_id + 1))
