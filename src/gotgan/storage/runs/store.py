"""The statements behind a run's life. Each joins the caller's transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from gotgan.storage.db import utc_now
from gotgan.storage.runs.model import Failure, NewRun, Run, RunStatus, RunSummary, engine_version
from gotgan.storage.runs.parts import as_stored, unfold
from gotgan.storage.runs.tables import runs

_SUMMARY = sa.select(*runs.c[tuple(RunSummary.model_fields)])
_WHOLE = sa.select(*(runs.c[name] for name in Run.model_fields if name != "result"), as_stored(runs.c.result))
# Built once: a chat turn runs each of these several times.
_BY_ID = _WHOLE.where(runs.c.run_id == sa.bindparam("id"))
_RESULT = sa.select(as_stored(runs.c.result)).where(runs.c.run_id == sa.bindparam("id"))
_CHILDREN = _SUMMARY.where(runs.c.parent_id == sa.bindparam("id")).order_by(runs.c.run_id)
_CLAIM = sa.select(runs.c.run_id, runs.c.status, runs.c.lease_until).where(runs.c.reuse_key == sa.bindparam("key"))
_WHILE_RUNNING = runs.update().where(runs.c.run_id == sa.bindparam("id"), runs.c.status == RunStatus.RUNNING.value)
_INSERT = runs.insert()


def _columns(new: NewRun) -> dict[str, Any]:
    names = ("kind", "input", "trace_id", "customer_id", "household_version", "parent_id")
    made = {"reuse_key": new.key, "engine": engine_version(), "created_at": utc_now()}
    return {name: getattr(new, name) for name in names} | made


def insert_running(connection: sa.Connection, new: NewRun, lease_until: datetime) -> int:
    row = _columns(new) | {"status": RunStatus.RUNNING.value, "lease_until": lease_until}
    return connection.execute(_INSERT, row).lastrowid


def insert_completed(connection: sa.Connection, done: Sequence[tuple[NewRun, bytes]]) -> list[int]:
    """Runs whose whole work is this transaction. A key that is already taken raises `IntegrityError`."""
    ended = {"status": RunStatus.COMPLETED.value, "finished_at": utc_now()}
    rows = [_columns(new) | ended | {"result": result} for new, result in done]
    keys = [new.key for new, _ in done if new.key]
    if len(rows) < 2 or len(keys) < len(rows):
        return [connection.execute(_INSERT, row).lastrowid for row in rows]
    connection.execute(_INSERT, rows)  # MySQL cannot return the ids of many rows, so they are read back by key
    ids = ids_by_key(connection, keys)
    return [ids[key] for key in keys]


def ids_by_key(connection: sa.Connection, keys: Sequence[str]) -> dict[str, int]:
    found = connection.execute(sa.select(runs.c.reuse_key, runs.c.run_id).where(runs.c.reuse_key.in_(keys)))
    return {row.reuse_key: row.run_id for row in found}


def update_running(connection: sa.Connection, run_id: int, **columns: Any) -> bool:
    """False if the run has ended, which is how a holder learns that it lost its lease."""
    return connection.execute(_WHILE_RUNNING, {"id": run_id, **columns}).rowcount == 1


def ending(status: RunStatus, result: bytes | None, error: Failure | None) -> dict[str, Any]:
    """The columns of a run that ends. Only a completed run keeps its key, so only that is reused."""
    columns = {"status": status.value, "result": result, "error": error, "finished_at": utc_now(), "lease_until": None}
    return columns if status is RunStatus.COMPLETED else columns | {"reuse_key": None}


def fail_expired(connection: sa.Connection, error: Failure) -> int:
    expired = runs.update().where(runs.c.lease_until < utc_now())
    return connection.execute(expired, ending(RunStatus.FAILED, None, error)).rowcount


def any_expired(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(runs.c.run_id).where(runs.c.lease_until < utc_now()).limit(1)) is not None


def release_key(connection: sa.Connection, key: str) -> None:
    connection.execute(runs.update().where(runs.c.reuse_key == key), {"reuse_key": None})


def claim_on(connection: sa.Connection, key: str) -> sa.Row[Any, Any, Any] | None:
    return connection.execute(_CLAIM, {"key": key}).first()


def read(connection: sa.Connection, run_id: int) -> Run | None:
    row = connection.execute(_BY_ID, {"id": run_id}).mappings().first()
    if row is None:
        return None
    return Run.model_validate({**row, "result": row["result"] and from_json(unfold(connection, row["result"]))})


def result_text(connection: sa.Connection, run_id: int) -> bytes:
    return unfold(connection, connection.scalar(_RESULT, {"id": run_id}) or "")


def children(connection: sa.Connection, parent_id: int) -> list[RunSummary]:
    return [RunSummary.model_validate(row) for row in connection.execute(_CHILDREN, {"id": parent_id}).mappings()]


def newest(
    connection: sa.Connection, limit: int, before: int | None, *, with_children: bool = True, **equal_to: object
) -> list[RunSummary]:
    """`equal_to` filters by column, and a filter of None is left out."""
    query = _SUMMARY.where(*(runs.c[name] == value for name, value in equal_to.items() if value is not None))
    if not with_children:
        query = query.where(runs.c.parent_id.is_(None))
    if before is not None:
        query = query.where(runs.c.run_id < before)
    rows = connection.execute(query.order_by(runs.c.run_id.desc()).limit(limit)).mappings()
    return [RunSummary.model_validate(row) for row in rows]


def ids_of_customer(connection: sa.Connection, customer_id: int) -> Sequence[int]:
    return connection.scalars(
        sa.select(runs.c.run_id).where(runs.c.customer_id == customer_id).order_by("run_id")
    ).all()


def delete_of_customer(connection: sa.Connection, customer_id: int) -> None:
    """Their artifacts and outbox rows go with them."""
    connection.execute(runs.delete().where(runs.c.customer_id == customer_id))
