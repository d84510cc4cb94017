"""The evidence graph in SQL. Deleting a run deletes its graph."""

from typing import Any

import sqlalchemy as sa

from gotgan.db import Document, RowId, table

# One row a run, so that the first writer wins.
graphs = table(
    "evidence_graphs",
    sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), primary_key=True),
    sa.Column("customer_id", RowId, nullable=False, index=True),
)


def _part(name: str, *columns: sa.Column[Any]) -> sa.Table:
    run = sa.Column("run_id", RowId, sa.ForeignKey("evidence_graphs.run_id", ondelete="CASCADE"), primary_key=True)
    return table(name, run, sa.Column("position", sa.Integer, primary_key=True), *columns)


def _key(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.String(100), nullable=False)


nodes = _part("evidence_nodes", _key("node_key"), _key("type"), sa.Column("properties", Document, nullable=False))
edges = _part("evidence_edges", _key("type"), _key("source"), _key("target"))
paths = _part("evidence_paths", _key("path_type"), _key("customer"), _key("rule"), _key("evidence"))
