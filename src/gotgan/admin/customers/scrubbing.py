"""Removes from SQLite's files the bytes that deleted rows leave behind."""

import subprocess
import sys
import time
from pathlib import Path

import sqlalchemy as sa

from gotgan.base.telemetry import log
from gotgan.storage.db import Database, snapshots
from gotgan.storage.db.tables import upkeep

READ_AT_ONCE_UP_TO_BYTES = 128 * 2**20
_COPY_KEPT_SECONDS = 14 * 24 * 3600


def owe(connection: sa.Connection) -> None:
    """In the transaction that deletes, so that a scrub cut short by a crash is made up for."""
    if connection.dialect.name == "sqlite":
        connection.execute(upkeep.update().values(erasures=upkeep.c.erasures + 1))


def scrub(database: Database) -> None:
    """Empties the log. A large file's pages are left to `catch_up`, which reads them once for many erasures."""
    if file := database.file:
        for copy in snapshots.kept_before_migrating(file):
            copy.unlink(missing_ok=True)
        _run(file, "all" if file.stat().st_size <= READ_AT_ONCE_UP_TO_BYTES else "log")


def catch_up(database: Database) -> None:
    if not (file := database.file):
        return
    with database.read() as connection:
        owed = connection.scalar(sa.select(upkeep.c.erasures > upkeep.c.scrubbed))
    for copy in snapshots.kept_before_migrating(file):
        if owed or time.time() - copy.stat().st_mtime > _COPY_KEPT_SECONDS:
            copy.unlink(missing_ok=True)
    snapshots.remove_abandoned_scratch(file)
    if owed:
        _run(file, "all")


def _run(file: Path, what: str) -> None:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("remnants.py")), str(file), what]
    if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode:
        log.warning("scrub_put_off")  # the rows are gone all the same, and it stays owed
