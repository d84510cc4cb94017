"""One row for each customer that a date's batch has dealt with."""

import sqlalchemy as sa

from gotgan.storage.db import Document, RowId, table

results = table(
    "batch_results",
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("on", sa.Date, primary_key=True),
    sa.Column("household_version", sa.Integer, nullable=False),
    sa.Column("run_id", RowId),  # null for a customer set aside
    sa.Column("score", sa.Integer),
    sa.Column("previous_score", sa.Integer),  # from the latest earlier batch
    sa.Column("plan_run_id", RowId),
    sa.Column("error", Document),
    sa.Index(None, "on", "customer_id"),
)
