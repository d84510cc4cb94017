"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import sqlalchemy as sa

from gotgan.base.errors import NotConfigured, Unavailable, needing_extra
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.storage.db.migrate import migrate

_text = Catalog(__file__)

BUSY_SECONDS = 30
POOL_SIZE = 48  # one for each request thread, with some left for the background

_OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)
# Waiting mends none of these, so each has its own message.
_SQLITE_FAULTS = {
    sqlite3.SQLITE_CANTOPEN: "cannot_open",
    sqlite3.SQLITE_READONLY: "cannot_open",
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
}

_migrating = threading.Lock()  # Alembic keeps its context in a global


class Database:
    """Opens on first use and migrates then, so that a server can start while its database is still down."""

    def __init__(self, place: str | Path) -> None:
        """A URL, or the path of a SQLite file."""
        self.engine = _engine(sa.URL.create("sqlite", database=str(place)) if isinstance(place, Path) else place)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # SQLite has one writer, and its busy handler sleeps; a lock hands over at once.
        self._writer: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()
        self._migrated = False

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """Each statement sees what was committed when it began."""
        with self._reachable(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, *, flush: bool = True) -> Iterator[sa.Connection]:
        """One transaction, committed unless the block raises. Never open one inside another.

        `flush=False` is for a claim, or a step that a later commit completes. It survives a killed process, but on
        SQLite reaches the disk only with the next flush, so a power cut may undo it.
        """
        with self._reachable(), self._writer, self.engine.connect() as connection:
            try:
                if self.is_sqlite:
                    _begin_on_sqlite(connection, flush)
                yield connection
                connection.commit()
            except BaseException:
                _abandon(connection)
                raise

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            if not self._migrated:
                with _migrating:
                    migrate(self.engine)
                    self._migrated = True
            yield
        except sa.exc.SQLAlchemyError as error:
            cause = getattr(error, "orig", error)
            lasting = _SQLITE_FAULTS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)  # higher bits only refine it
            if not lasting and not isinstance(error, _OUTAGES):
                raise
            log.error("database_unavailable", **describe(error), cause=str(cause)[:200])
            raise Unavailable(_text(lasting or "unavailable")) from error


def _begin_on_sqlite(connection: sa.Connection, flush: bool) -> None:
    connection.begin()
    cursor = connection.connection.cursor()
    try:
        cursor.execute(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
        cursor.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:  # another process held the lock for too long
        raise sa.exc.OperationalError("BEGIN", None, error) from error


def _abandon(connection: sa.Connection) -> None:
    """Rolls back. If that fails too, the first error is the one worth raising, so the connection is dropped."""
    try:
        connection.rollback()
    except Exception:
        with suppress(Exception):
            connection.invalidate()


def _engine(url: str | sa.URL) -> sa.Engine:
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise NotConfigured(_text("bad_url")) from None
    if address.drivername == "sqlite" and address.database not in (None, "", ":memory:"):  # memory would lose results
        engine = sa.create_engine(
            address,
            pool_size=POOL_SIZE,
            pool_use_lifo=True,
            hide_parameters=True,
            connect_args={"timeout": BUSY_SECONDS},
        )
        sa.event.listen(engine, "connect", _configure_sqlite)
        return engine
    if address.get_backend_name() != "mysql":
        raise NotConfigured(_text("bad_url"))
    with needing_extra("mysql"):
        return sa.create_engine(
            address.set(drivername="mysql+pymysql"),
            pool_size=POOL_SIZE,
            pool_pre_ping=True,
            pool_use_lifo=True,
            pool_reset_on_return=None,  # closing a connection has ended its transaction already
            hide_parameters=True,
            isolation_level="READ COMMITTED",  # no gap locks, so racing inserts do not deadlock
            connect_args={"charset": "utf8mb4", "connect_timeout": 5, "read_timeout": 120, "write_timeout": 120},
        )


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself
    # Switching to WAL ignores the busy timeout; whichever process wins, the file stays in WAL.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA wal_autocheckpoint=8000")  # 32 MB; the default stops for the disk every few turns
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # an erased customer leaves nothing in free pages
