"""Removes from a SQLite file the bytes that deleted rows leave behind."""

from gotgan.db import Database
from gotgan.telemetry import log

REWRITTEN_UP_TO_BYTES = 256 * 2**20  # writers wait while the file is rewritten


def scrub(database: Database) -> None:
    """SQLite zeroes a row that it deletes, but not the copies left in its log, or by moving the row between pages."""
    if not database.is_sqlite:
        return
    with database.write() as connection:
        connection.commit()  # neither statement runs in a transaction, but this process's writers should still wait
        size = connection.exec_driver_sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if rewritten := size.scalar_one() <= REWRITTEN_UP_TO_BYTES:
            connection.exec_driver_sql("VACUUM")
        log_in_use = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
    if log_in_use or not rewritten:
        log.warning("erasure_needs_vacuum")
