"""The evidence repository on the SQL database."""

from collections.abc import Sequence

import sqlalchemy as sa

from gotgan.storage.db import Database
from gotgan.storage.evidence.model import Graph
from gotgan.storage.evidence.tables import graphs

_RUNS = sa.table("analysis_runs", sa.column("run_id"))
_UNLESS_WRITTEN = graphs.insert().prefix_with("OR IGNORE", dialect="sqlite").prefix_with("IGNORE", dialect="mysql")
_OF_RUN = graphs.select().where(graphs.c.run_id == sa.bindparam("run"))


class SqlEvidence:
    backend = "sql"

    def __init__(self, database: Database) -> None:
        self._database = database

    def write(self, new: Sequence[Graph]) -> None:
        with self._database.write() as connection:
            self.write_within(connection, new)

    def write_within(self, connection: sa.Connection, new: Sequence[Graph]) -> None:
        if new:  # in one order, so that racing writers cannot deadlock
            connection.execute(_UNLESS_WRITTEN, [dict(graph) for graph in sorted(new, key=lambda it: it.run_id)])

    def read(self, run_id: int) -> Graph | None:
        with self._database.read() as connection:
            row = connection.execute(_OF_RUN, {"run": run_id}).mappings().first()
        return None if row is None else Graph.model_validate(row)

    def erase(self, customer_id: int) -> None:
        with self._database.write() as connection:
            connection.execute(graphs.delete().where(graphs.c.customer_id == customer_id))

    def missing_runs(self, run_ids: Sequence[int]) -> set[int]:
        with self._database.read() as connection:
            return set(run_ids) - set(connection.scalars(sa.select(_RUNS.c.run_id).where(_RUNS.c.run_id.in_(run_ids))))
