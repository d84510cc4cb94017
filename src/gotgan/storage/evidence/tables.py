"""The evidence graph in SQL. Deleting a run deletes its graph."""

import sqlalchemy as sa

from gotgan.storage.db import Document, RowId, table

# One row a run, since a graph is written once and only ever read whole.
graphs = table(
    "evidence_graphs",
    sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), primary_key=True),
    sa.Column("customer_id", RowId, nullable=False, index=True),
    sa.Column("nodes", Document, nullable=False),
    sa.Column("edges", Document, nullable=False),
)
