"""Writes and reads laws."""

from dataclasses import astuple

import sqlalchemy as sa

from gotgan.guards.statutes.law import Article, Law, law_key
from gotgan.guards.statutes.tables import statutes


def put(connection: sa.Connection, law: Law) -> bool:
    """Replaces the stored version, unless that one takes effect later."""
    same_law = statutes.c.law_key == law_key(law.name)
    stored = connection.scalar(sa.select(statutes.c.version_date).where(same_law).with_for_update())
    if stored and stored > law.version_date:
        return False
    row = {"name": law.name, "version_date": law.version_date, "digest": law.digest}
    write = statutes.update().where(same_law) if stored else statutes.insert().values(law_key=law_key(law.name))
    connection.execute(write.values(**row, articles=[astuple(article) for article in law.articles]))
    return True


def remove(connection: sa.Connection, name: str) -> bool:
    return connection.execute(statutes.delete().where(statutes.c.law_key == law_key(name))).rowcount > 0


def digests(connection: sa.Connection) -> frozenset[str]:
    return frozenset(connection.scalars(sa.select(statutes.c.digest)))


def read_all(connection: sa.Connection) -> list[Law]:
    rows = connection.execute(statutes.select().order_by(statutes.c.law_key))
    return [Law(row.name, row.version_date, tuple(Article(*fields) for fields in row.articles)) for row in rows]
