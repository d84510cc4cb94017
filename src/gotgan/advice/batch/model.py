"""A batch and its shards. Plain dataclasses of plain values, since they cross processes and Temporal."""

from collections.abc import Iterator
from dataclasses import dataclass

SHARD_SIZE, PLAN_SHARD_SIZE = 200, 25  # a plan takes about a hundred times as long as a diagnosis


@dataclass(frozen=True)
class Shard:
    """The customers whose ids lie in a range, both ends included. A whole batch is one wide shard."""

    on: str  # the evaluation date, in ISO form
    plan: bool
    first_id: int
    last_id: int

    def split(self, size: int | None = None) -> Iterator["Shard"]:
        size = size or (PLAN_SHARD_SIZE if self.plan else SHARD_SIZE)
        for first_id in range(self.first_id, self.last_id + 1, size):
            yield Shard(self.on, self.plan, first_id, min(first_id + size - 1, self.last_id))
