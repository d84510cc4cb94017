"""What each probe looks at. One that raises has failed."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.service import Access
from gotgan.admin.operations.checks import Finding, State, wording
from gotgan.base.errors import BadInput
from gotgan.base.messages import Text
from gotgan.guards.llm import Gateway
from gotgan.storage.db import Database, utc_now
from gotgan.storage.db.integrity import first_fault
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.runs.outbox import Outbox
from gotgan.storage.turns import TurnStore
from gotgan.storage.turns.sql import SqlTurnStore

if TYPE_CHECKING:
    from gotgan.advice.batch.temporal import Temporal
    from gotgan.guards.statutes import Library
    from gotgan.storage.turns.redis import RedisTurnStore

_LOW_SPACE_BYTES, _NO_SPACE_BYTES = 2**30, 2**24


def at_settings(read: Callable[[], object], unknown: list[Text]) -> Finding:
    try:
        read()
    except BadInput as error:
        return State.DOWN, Text.join("; ", [*(problem.text for problem in error.problems), *unknown])
    return (State.DEGRADED, Text.join("; ", unknown)) if unknown else (State.OK, wording("settings_valid"))


def at_home(home: Path) -> Finding:
    try:
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        return State.DOWN, wording("unwritable", cause=error.strerror or "")
    free = shutil.disk_usage(home).free
    detail = wording("free_space", path=str(home), gigabytes=f"{free / 2**30:.1f}")
    return State.DEGRADED if free < _LOW_SPACE_BYTES else State.OK, detail


def at_law(version: str) -> Finding:
    return State.OK, Text.verbatim(version)


def at_access(access: Access, keyring: Keyring, *, in_production: bool) -> Finding:
    if not in_production and not access.guarded():
        return State.OK, wording("no_keys")
    access.insist_on_keys()
    return State.OK, wording("keys", count=sum(key.is_live(utc_now()) for key in keyring.listed()))


def at_workers(cluster: "Temporal | None") -> Finding:
    workers = cluster.workers() if cluster else 0
    return State.OK if workers else State.DEGRADED, wording("workers", count=workers)


def at_database(database: Database) -> Finding:
    with database.read() as connection:
        connection.exec_driver_sql("SELECT * FROM alembic_version").all()
    if database.refused_a_write:  # not otherwise, since waiting behind a long write would look like an outage
        database.try_writing()
    if database.file and (free := shutil.disk_usage(database.file.parent).free) < _NO_SPACE_BYTES:
        return State.DOWN, wording("no_space", megabytes=free // 2**20)
    return State.OK, Text.verbatim(database.engine.dialect.name)


def at_integrity(database: Database) -> Finding:
    """InnoDB checks each page as it reads it. SQLite does not, so the whole file is read."""
    if database.is_sqlite:
        with database.read() as connection:
            if fault := first_fault(cast("sqlite3.Connection", connection.connection.driver_connection)):
                return State.DOWN, wording("damaged", cause=fault)
    database.try_writing()
    return State.OK, wording("sound" if database.is_sqlite else "writable")


def at_kernel(home: Path) -> Finding:
    from gotgan.retirement.engine import kernel

    if kernel.discard_if_damaged(kernel.cache_folder(home)):
        return State.DEGRADED, wording("kernel_damaged")
    return State.OK, wording("kernel_sound")


def at_conversations(store: TurnStore) -> Finding:
    store.look("probe", "probe")
    if isinstance(store, SqlTurnStore):
        return State.OK, Text.verbatim("sql")
    if policy := cast("RedisTurnStore", store).eviction_policy():
        return State.DEGRADED, wording("evicts", policy=policy)
    return State.OK, Text.verbatim("redis")


def at_evidence(evidence: Evidence) -> Finding:
    status = evidence.status()
    if status.fell_back:
        return State.DEGRADED, wording("fell_back")
    evidence.paths(0)  # no store holds this run, so each is asked
    return State.OK, Text.verbatim(status.backend)


def at_statutes(library: "Library") -> Finding:
    status = library.status()
    if status.degraded:
        return State.DEGRADED, status.degraded
    return State.OK, wording("articles", backend=status.backend, count=status.articles)


def at_model(gateway: Gateway) -> Finding:
    status = gateway.status()
    if status.on:
        gateway.ping()
    return State.OK, status.text


def at_outbox(outbox: Outbox) -> Finding:
    dead = outbox.given_up()
    return State.DEGRADED if dead else State.OK, wording("backlog", waiting=outbox.waiting(), dead=dead)
