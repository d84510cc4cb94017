"""Work that follows a run. It is a row written with the run's result, and any living process does it."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from gotgan.base.errors import Unavailable
from gotgan.base.figures import Record
from gotgan.base.telemetry import describe, log
from gotgan.storage.db import Database, utc_now
from gotgan.storage.runs.leases import Heartbeat
from gotgan.storage.runs.model import Failure
from gotgan.storage.runs.tables import outbox

MAX_ATTEMPTS = 6
_BATCH = 100
_OUTAGE_PAUSE_SECONDS = 5

# Takes payloads by run id. It may be handed the same one twice, so it must be idempotent.
Handler = Callable[[Mapping[int, Any]], object]


class DeadLetter(Record):
    id: int
    run_id: int
    topic: str
    attempts: int
    error: Failure


def enqueue(connection: sa.Connection, topic: str, payloads: Mapping[int, Any]) -> None:
    fresh = {"topic": topic, "due_at": utc_now(), "attempts": 0}
    rows = [fresh | {"run_id": run_id, "payload": payload} for run_id, payload in payloads.items()]
    connection.execute(outbox.insert(), rows)


class Outbox:
    def __init__(self, database: Database, heartbeat: Heartbeat, handlers: Mapping[str, Handler]) -> None:
        self._database = database
        self._heartbeat = heartbeat
        self._handlers = handlers

    def drain(self, run_id: int | None = None) -> int:
        """Does what is due, for one run or for all, and says how many rows it finished."""
        finished = 0
        while due := self._due(run_id):
            finished += self._work_on(due)
            if len(due) < _BATCH:
                break
        return finished

    def waiting(self, run_id: int | None = None) -> int:
        query = sa.select(sa.func.count()).where(outbox.c.due_at.is_not(None), *_only(run_id))
        with self._database.read() as connection:
            return connection.scalar(query) or 0

    def given_up(self) -> int:
        with self._database.read() as connection:
            return connection.scalar(sa.select(sa.func.count()).where(outbox.c.due_at.is_(None))) or 0

    def dead_letters(self) -> list[DeadLetter]:
        query = sa.select(*outbox.c[tuple(DeadLetter.model_fields)]).where(outbox.c.due_at.is_(None))
        with self._database.read() as connection:
            return [DeadLetter.model_validate(row) for row in connection.execute(query).mappings()]

    def retry_dead_letters(self) -> int:
        revive = outbox.update().where(outbox.c.due_at.is_(None))
        with self._database.write() as connection:
            return connection.execute(revive, {"due_at": utc_now(), "attempts": 0}).rowcount

    def _due(self, run_id: int | None) -> list[int]:
        query = sa.select(outbox.c.id).where(outbox.c.due_at <= utc_now(), *_only(run_id))
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(outbox.c.due_at).limit(_BATCH)))

    def _work_on(self, ids: Sequence[int]) -> int:
        holder = uuid.uuid4().hex
        mine = (outbox.c.id.in_(ids), outbox.c.holder == holder)

        def renew() -> None:
            with self._database.write() as connection:
                connection.execute(outbox.update().where(*mine), {"due_at": self._heartbeat.deadline()})

        with self._database.write(flush=False) as connection:
            unclaimed = outbox.update().where(outbox.c.id.in_(ids), outbox.c.due_at <= utc_now())
            connection.execute(unclaimed, {"holder": holder, "due_at": self._heartbeat.deadline()})
            rows = connection.execute(outbox.select().where(*mine)).all()
        by_topic = defaultdict(list)
        for row in rows:
            by_topic[row.topic].append(row)
        failures: dict[int, Exception] = {}
        with self._heartbeat.keeping(renew):
            for topic, group in by_topic.items():
                failures |= self._handle(topic, group)
        with self._database.write() as connection:
            for row in rows:
                if row.id in failures:
                    connection.execute(
                        outbox.update().where(*mine, outbox.c.id == row.id), _retry(row, failures[row.id])
                    )
            return connection.execute(outbox.delete().where(*mine)).rowcount

    def _handle(self, topic: str, rows: Sequence[sa.Row[Any]]) -> dict[int, Exception]:
        try:
            self._handlers[topic]({row.run_id: row.payload for row in rows})
        except Exception as error:
            if len(rows) == 1 or isinstance(error, Unavailable):
                log.warning("outbox_failed", topic=topic, rows=len(rows), **describe(error))
                return {row.id: error for row in rows}
            # One bad row must not hold back the others.
            return {row_id: cause for row in rows for row_id, cause in self._handle(topic, [row]).items()}
        return {}


def _only(run_id: int | None) -> list[sa.ColumnElement[bool]]:
    return [] if run_id is None else [outbox.c.run_id == run_id]


def _retry(row: sa.Row[Any], error: Exception) -> dict[str, Any]:
    """An outage is not the row's fault, so it waits for as long as that lasts and uses up no attempt."""
    outage = isinstance(error, Unavailable)
    attempts = row.attempts + (not outage)
    pause = timedelta(seconds=_OUTAGE_PAUSE_SECONDS if outage else 2**attempts)
    due_at = utc_now() + pause if attempts < MAX_ATTEMPTS else None
    return {"holder": None, "attempts": attempts, "due_at": due_at, "error": Failure.of(error)}
