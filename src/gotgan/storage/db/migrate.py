"""Brings a database to this version's schema, safely when several processes start at once."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from gotgan.base.errors import NotConfigured, Unavailable
from gotgan.base.messages import Catalog
from gotgan.storage.db import snapshots

_text = Catalog(__file__)

SCRIPTS = Path(__file__).with_name("migrations")
_LOCK_SECONDS = 100
# A table, column, index or foreign key that is there already; a table, or a part of one, that is gone already.
_DONE_ALREADY = {1050, 1060, 1061, 1826, 1051, 1091}


def revisions() -> list[str]:
    """A migration's file name starts with its revision, so the usual case needs no Alembic import."""
    return sorted(path.name[:4] for path in (SCRIPTS / "versions").glob("[0-9]*.py"))


def migrate(engine: sa.Engine, *, keep_a_copy: bool = True) -> None:
    with engine.connect() as connection:
        latest = revisions()[-1]
        if (current := _current(connection)) == latest:
            return
        if current and current not in revisions():
            raise NotConfigured(_text("newer_schema", revision=current))
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            if keep_a_copy and _current(connection) not in (None, latest):  # a rival may have migrated meanwhile
                _keep_a_copy(Path(engine.url.database or ""), latest)
            _upgrade(connection)
            return
        connection.rollback()  # waiting while still reading the version table would deadlock with the migrator
        # A lock's name is server-wide, and at most 64 characters long.
        lock = sa.func.concat("gotgan_", sa.func.left(sa.func.sha2(sa.func.database(), 256), 32))
        if not connection.scalar(sa.select(sa.func.get_lock(lock, _LOCK_SECONDS))):
            raise Unavailable(_text("unavailable"))
        sa.event.listen(engine, "do_execute", _unless_done)
        try:
            _upgrade(connection)
        finally:
            sa.event.remove(engine, "do_execute", _unless_done)
            connection.invalidate()  # which frees the lock, even if the connection is past use


def _keep_a_copy(file: Path, revision: str) -> None:
    try:
        snapshots.keep_before_migrating(file, revision)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(_text("no_copy", cause=str(error))) from error


def _unless_done(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
    """MySQL commits each change of schema by itself, so a migration that was killed finds some of its steps done."""
    try:
        cursor.execute(statement, parameters)
    except context.dialect.loaded_dbapi.MySQLError as error:
        if not context.isddl or error.args[0] not in _DONE_ALREADY:
            raise
        if isinstance(step := context.compiled.statement, sa.schema.CreateTable):
            cursor.execute(f"SHOW COLUMNS FROM `{step.element.name}`")
            if not {row[0] for row in cursor.fetchall()} >= set(step.element.c.keys()):
                raise NotConfigured(_text("foreign_table", table=step.element.name)) from error
    return True


def _current(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()
