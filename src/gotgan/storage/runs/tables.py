"""Runs, their artifacts and parameters, and the work that follows them."""

import sqlalchemy as sa

from gotgan.storage.db import Bytes, Document, Instant, RowId, table

runs = table(
    "analysis_runs",
    sa.Column("run_id", RowId, primary_key=True),
    sa.Column("kind", sa.String(40), nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("parent_id", RowId, index=True),
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), index=True),
    sa.Column("household_version", sa.Integer),
    sa.Column("trace_id", sa.String(128), nullable=False),
    sa.Column("reuse_key", sa.String(64), unique=True),  # held only while RUNNING or COMPLETED
    sa.Column("lease_until", Instant, index=True),  # null once the run has ended
    sa.Column("created_at", Instant, nullable=False),
    sa.Column("finished_at", Instant),
    sa.Column("error", Document),
    sa.Column("progress", Document),
    sa.Column("input", Document, nullable=False),
    sa.Column("result", Document),
    sa.Column("engine", sa.String(40), nullable=False, server_default="0.1.0"),
    sa.Index(None, "status", "run_id"),
    sa.Index(None, "kind", "run_id"),
    sqlite_autoincrement=True,
)

parts = table(
    "result_parts",
    sa.Column("digest", sa.String(32), primary_key=True),
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("used_on", sa.Date, nullable=False),  # when a result last named it, which is what retention goes by
    sa.Column("content", Bytes, nullable=False),
)

artifacts = table(
    "run_artifacts",
    sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), primary_key=True),
    sa.Column("name", sa.String(128), primary_key=True),
    sa.Column("media_type", sa.String(100), nullable=False),
    sa.Column("content", Bytes, nullable=False),
)

parameter_sets = table(
    "parameter_sets",
    sa.Column("version", sa.String(64), primary_key=True),
    sa.Column("document", Document, nullable=False),
)

outbox = table(
    "outbox",
    sa.Column("id", RowId, primary_key=True),
    sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("topic", sa.String(40), nullable=False),
    sa.Column("due_at", Instant, index=True),  # a claim moves it to the lease's end; null is a dead letter
    sa.Column("holder", sa.String(32)),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("error", Document),
    sa.Column("payload", Document, nullable=False),
    sqlite_autoincrement=True,
)
