"""The operator's switch. It lives in the database, so it reaches every process on every machine at its next call."""

import sqlalchemy as sa

from gotgan.guards.llm.tables import model_switch
from gotgan.storage.db import Database, utc_now

_POSITION = sa.select(model_switch.c.is_on).order_by(model_switch.c.id.desc()).limit(1)


class Switch:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_on(self) -> bool:
        with self._database.read() as connection:
            return connection.scalar(_POSITION) is not False

    def turn(self, *, on: bool) -> None:
        with self._database.write() as connection:
            connection.execute(model_switch.insert().values(is_on=on, turned_at=utc_now()))
