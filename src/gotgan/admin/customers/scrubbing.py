"""Removes from a SQLite file the bytes that deleted rows leave behind."""

from contextlib import suppress

from gotgan.base.errors import Unavailable
from gotgan.base.telemetry import log
from gotgan.storage.db import Database

REWRITTEN_UP_TO_BYTES = 256 * 2**20  # writers wait while the file is rewritten


def scrub(database: Database) -> None:
    """SQLite zeroes a row that it deletes, but not the copies left in its log, or by moving the row between pages."""
    if not database.is_sqlite:
        return
    with suppress(Unavailable):  # a full disk, say: the rows are gone all the same
        if _rewrite(database):
            return
    log.warning("erasure_needs_vacuum")


def _rewrite(database: Database) -> bool:
    with database.write() as connection:
        connection.commit()  # neither statement runs in a transaction, but this process's writers should still wait
        size = connection.exec_driver_sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if small := size.scalar_one() <= REWRITTEN_UP_TO_BYTES:
            connection.exec_driver_sql("VACUUM")
        log_in_use = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
    return bool(small and not log_in_use)
