"""A backup is a gzipped SQLite database, whichever database it came from. Restoring it migrates it."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa
from pydantic_core import to_json

from gotgan.admin.keeping import conversations, copying
from gotgan.base.errors import BadInput, GotganError, NotConfigured, Problem
from gotgan.base.figures import Record
from gotgan.base.messages import Catalog
from gotgan.storage.db import Database, snapshots
from gotgan.storage.db.integrity import first_fault
from gotgan.storage.db.migrate import migrate
from gotgan.storage.evidence.service import GraphServer

if TYPE_CHECKING:
    from gotgan.storage.turns.redis import RedisTurnStore

wording = Catalog(__file__)

# Ids that were given out after the backup live on in callers' records. Asking for one must find nobody.
_IDS_SKIPPED = {"customers": 100_000, "analysis_runs": 10_000_000}
_WITHOUT_A_GRAPH = """
SELECT run_id FROM analysis_runs WHERE customer_id IS NOT NULL AND parent_id IS NULL
AND run_id NOT IN (SELECT run_id FROM evidence_graphs)
"""


class Contents(Record):
    customers: int
    runs: int


def back_up(
    database: Database, graph_server: GraphServer | None, redis: "RedisTurnStore | None", out: Path
) -> Contents:
    if out.exists():
        raise BadInput(Problem(wording("exists"), file=str(out)))
    if database.file and not database.file.exists():
        raise NotConfigured(wording("nothing_here", path=str(database.file)))
    with _naming(out), snapshots.scratch_beside(out) as copy:
        try:
            if database.file:
                snapshots.copy_live(database.file, copy)  # as it is, so that a backup never migrates it
            else:
                copying.out_of_mysql(database, copy)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise GotganError(wording("damaged_source", cause=str(error))) from None
        with closing(sqlite3.connect(copy)) as connection, connection:
            if graph_server:
                _add_graphs(connection, graph_server)
            if redis:
                conversations.out_of_redis(redis, connection)
            if fault := first_fault(connection):
                raise GotganError(wording("damaged_source", cause=fault))
            contents = _contents(connection)
        snapshots.pack(copy, out)
    return contents


def restore(file: Path, database: Database, redis: "RedisTurnStore | None", home: Path) -> Contents:
    """All of it or nothing, and only where nothing is stored."""
    target = database.file
    for suffix in ("", "-wal", "-shm", "-journal") if target else ():  # a leftover log would be played into it
        if (found := Path(f"{target}{suffix}")).exists():
            raise NotConfigured(wording("occupied", path=str(found)))
    if redis:
        redis.sweep()  # raises now if it is down, while the restore can still be tried again
    with _naming(file), snapshots.scratch_beside(target or home / "gotgan.db") as copy:
        contents = _unpacked(file, copy)
        with closing(Database(copy)) as brought_up_to_date:
            migrate(brought_up_to_date.engine, keep_a_copy=False)
            _skip_ids(brought_up_to_date)
            if not target:
                copying.into_mysql(brought_up_to_date, database)
        if target:
            snapshots.move_durably(copy, target)
    if redis:
        conversations.into_redis(database, redis)
    return contents


def _unpacked(file: Path, copy: Path) -> Contents:
    try:
        snapshots.unpack(file, copy)
        with closing(sqlite3.connect(copy)) as connection:
            if not first_fault(connection):
                return _contents(connection)
    except (gzip.BadGzipFile, EOFError, zlib.error, sqlite3.DatabaseError):
        pass
    raise BadInput(Problem(wording("not_a_backup"), file=str(file)))


def _skip_ids(database: Database) -> None:
    with database.write() as connection:
        last = copying.last_ids(connection)
        copying.set_last_ids(connection, {name: last.get(name, 0) + gap for name, gap in _IDS_SKIPPED.items()})


def _add_graphs(connection: sqlite3.Connection, server: GraphServer) -> None:
    """The database is asked for a graph before the server is, so these need no server to be restored into."""
    for (run_id,) in connection.execute(_WITHOUT_A_GRAPH).fetchall():
        if graph := server.read(run_id):
            row = run_id, graph.customer_id, to_json(graph.nodes).decode(), to_json(graph.edges).decode()
            connection.execute("INSERT INTO evidence_graphs VALUES (?, ?, ?, ?)", row)


def _contents(connection: sqlite3.Connection) -> Contents:
    counts = "SELECT (SELECT COUNT(*) FROM customers), (SELECT COUNT(*) FROM analysis_runs)"
    [[customers, runs]] = connection.execute(counts).fetchall()
    return Contents(customers=customers, runs=runs)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError, sa.exc.OperationalError) as error:
        cause = getattr(error, "strerror", None) or getattr(error, "orig", error)
        raise BadInput(Problem(wording("file_fault", cause=str(cause)), file=str(file))) from None
