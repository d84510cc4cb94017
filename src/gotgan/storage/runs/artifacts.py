"""Data and charts that belong to one run. A graph's state carries their names, never their content."""

from dataclasses import dataclass

import sqlalchemy as sa

from gotgan.base.errors import NotFound
from gotgan.base.messages import Catalog
from gotgan.storage.db import Database
from gotgan.storage.runs.tables import artifacts

_text = Catalog(__file__)


@dataclass(frozen=True, slots=True)
class Artifact:
    name: str
    media_type: str
    content: bytes


class Artifacts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, run_id: int, *made: Artifact) -> None:
        """A name is written once in a run."""
        rows = [{"run_id": run_id, "name": it.name, "media_type": it.media_type, "content": it.content} for it in made]
        with self._database.write() as connection:
            connection.execute(artifacts.insert(), rows)

    def get(self, run_id: int, name: str) -> Artifact:
        query = artifacts.select().where(artifacts.c.run_id == run_id, artifacts.c.name == name)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFound(_text("no_artifact", run_id=run_id, name=name))
        return Artifact(row.name, row.media_type, row.content)

    def names(self, run_id: int) -> list[str]:
        query = sa.select(artifacts.c.name).where(artifacts.c.run_id == run_id).order_by(artifacts.c.name)
        with self._database.read() as connection:
            return list(connection.scalars(query))
