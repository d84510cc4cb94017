"""Brings a database to this version's schema, safely when several processes start at once."""

from pathlib import Path

import sqlalchemy as sa

from gotgan.base.errors import NotConfigured, Unavailable
from gotgan.base.messages import Catalog

_text = Catalog(__file__)

SCRIPTS = Path(__file__).with_name("migrations")
_LOCK_SECONDS = 100


def revisions() -> list[str]:
    """A migration's file name starts with its revision, so the usual case needs no Alembic import."""
    return sorted(path.name[:4] for path in (SCRIPTS / "versions").glob("[0-9]*.py"))


def migrate(engine: sa.Engine) -> None:
    with engine.connect() as connection:
        current = _current(connection)
        if current == revisions()[-1]:
            return
        if current and current not in revisions():
            raise NotConfigured(_text("newer_schema", revision=current))
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            _upgrade(connection)
            return
        connection.rollback()  # waiting while still reading the version table would deadlock with the migrator
        if not connection.scalar(sa.select(sa.func.get_lock("gotgan_migration", _LOCK_SECONDS))):
            raise Unavailable(_text("unavailable"))
        try:
            _upgrade(connection)
        finally:
            connection.execute(sa.select(sa.func.release_lock("gotgan_migration")))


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
