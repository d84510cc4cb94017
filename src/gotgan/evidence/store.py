"""The evidence repository on the SQL database."""

from collections.abc import Sequence

import sqlalchemy as sa

from gotgan.db import Database
from gotgan.evidence.builder import path_through
from gotgan.evidence.model import Graph, Node, Path
from gotgan.evidence.tables import edges, graphs, nodes, paths

_RUNS = sa.table("analysis_runs", sa.column("run_id"))


class SqlEvidence:
    backend = "sql"

    def __init__(self, database: Database) -> None:
        self._database = database

    def write(self, new: Sequence[Graph]) -> None:
        try:
            self._write_unwritten(new)
        except sa.exc.IntegrityError:  # a racing writer came first with one of them
            self._write_unwritten(new)

    def paths(self, run_id: int) -> list[Path] | None:
        with self._database.read() as connection:
            node_rows = connection.execute(nodes.select().where(nodes.c.run_id == run_id)).all()
            if not node_rows:
                return None
            chains = connection.execute(paths.select().where(paths.c.run_id == run_id).order_by(paths.c.position)).all()
        by_key = {row.node_key: Node(key=row.node_key, type=row.type, properties=row.properties) for row in node_rows}
        return [path_through(by_key, row.path_type, row.customer, row.rule, row.evidence) for row in chains]

    def erase(self, customer_id: int) -> None:
        with self._database.write() as connection:
            connection.execute(graphs.delete().where(graphs.c.customer_id == customer_id))

    def missing_runs(self, run_ids: Sequence[int]) -> set[int]:
        with self._database.read() as connection:
            return set(run_ids) - set(connection.scalars(sa.select(_RUNS.c.run_id).where(_RUNS.c.run_id.in_(run_ids))))

    def _write_unwritten(self, new: Sequence[Graph]) -> None:
        by_run = {graph.run_id: graph for graph in reversed(new)}
        with self._database.write() as connection:
            written = set(connection.scalars(sa.select(graphs.c.run_id).where(graphs.c.run_id.in_(by_run))))
            insert_graphs(connection, [by_run[run_id] for run_id in sorted(by_run.keys() - written)])


def insert_graphs(connection: sa.Connection, new: Sequence[Graph]) -> None:
    rows: dict[sa.Table, Sequence[tuple[object, ...]]] = {
        graphs: [(graph.run_id, graph.customer_id) for graph in new],
        nodes: [
            (graph.run_id, position, node.key, node.type, node.properties)
            for graph in new
            for position, node in enumerate(graph.nodes)
        ],
        edges: [
            (graph.run_id, position, edge.type.value, edge.source, edge.target)
            for graph in new
            for position, edge in enumerate(graph.edges)
        ],
        paths: [
            (graph.run_id, position, path.path_type, *(node.key for node in path.nodes))
            for graph in new
            for position, path in enumerate(graph.paths)
        ],
    }
    for target, values in rows.items():
        if values:
            names = target.c.keys()
            connection.execute(target.insert(), [dict(zip(names, row, strict=True)) for row in values])
