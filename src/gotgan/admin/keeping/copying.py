"""Copies every table between MySQL and a SQLite file of the same schema. It asks them what tables there are."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from gotgan.base.errors import NotConfigured
from gotgan.base.messages import Catalog
from gotgan.storage.db import Database

_text = Catalog(__file__)

_ROWS_AT_ONCE = 100
_FILLED_BY_MIGRATIONS = {"alembic_version", "erasure_fences", "upkeep"}


def out_of_mysql(mysql: Database, empty: Path) -> None:
    with closing(Database(empty)) as sqlite, sqlite.write() as target, mysql.read() as source:
        source.execution_options(isolation_level="REPEATABLE READ")
        source.exec_driver_sql("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        for table in _tables(target):
            _copy(table, source, target)
        set_last_ids(target, last_ids(source))


def into_mysql(sqlite: Database, mysql: Database) -> None:
    with sqlite.read() as source, mysql.write() as target:
        tables = _tables(source)
        for table in tables:
            if target.execute(sa.select(1).select_from(table).limit(1)).first():
                raise NotConfigured(_text("not_empty", table=table.name))
        set_last_ids(target, last_ids(source))  # first, since it commits
        for table in tables:
            _copy(table, source, target)


def last_ids(connection: sa.Connection) -> dict[str, int]:
    """By table. The highest id that is left will not do: an erased customer's must never be given out again."""
    query = "SELECT name, seq FROM sqlite_sequence"
    if connection.dialect.name == "mysql":
        connection.exec_driver_sql("SET SESSION information_schema_stats_expiry = 0")  # or they may be a day old
        query = "SELECT table_name, auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE()"
    return {name: int(last) for name, last in connection.exec_driver_sql(query) if last}


def set_last_ids(connection: sa.Connection, ids: dict[str, int]) -> None:
    for name in ids.keys() & sa.inspect(connection).get_table_names():
        if connection.dialect.name == "mysql":
            connection.exec_driver_sql(f"ALTER TABLE `{name}` AUTO_INCREMENT = {ids[name] + 1:d}")
        else:
            connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, ids[name]))


def _tables(sqlite: sa.Connection) -> list[sa.Table]:
    """Each after those that it refers to."""
    (found := sa.MetaData()).reflect(sqlite)
    return [table for table in found.sorted_tables if table.name not in _FILLED_BY_MIGRATIONS]


def _copy(table: sa.Table, source: sa.Connection, target: sa.Connection) -> None:
    with source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        for some in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in some])
