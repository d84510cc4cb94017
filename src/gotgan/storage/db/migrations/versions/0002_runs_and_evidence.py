"""Runs, their outbox, and the evidence graph."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "parameter_sets",
        sa.Column("version", sa.String(length=64), nullable=False),
        sa.Column("document", Document, nullable=False),
        sa.PrimaryKeyConstraint("version"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "analysis_runs",
        sa.Column("run_id", RowId, nullable=False),
        sa.Column("kind", sa.String(length=40), nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("parent_id", RowId),
        sa.Column("customer_id", RowId),
        sa.Column("household_version", sa.Integer()),
        sa.Column("trace_id", sa.String(length=128), nullable=False),
        sa.Column("reuse_key", sa.String(length=64)),
        sa.Column("lease_until", Instant),
        sa.Column("created_at", Instant, nullable=False),
        sa.Column("finished_at", Instant),
        sa.Column("error", Document),
        sa.Column("progress", Document),
        sa.Column("input", Document, nullable=False),
        sa.Column("result", Document),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("run_id"),
        sa.UniqueConstraint("reuse_key"),
        sqlite_autoincrement=True,
        **TABLE_OPTIONS,
    )
    op.create_index("ix_analysis_runs_customer_id", "analysis_runs", ["customer_id"])
    op.create_index("ix_analysis_runs_lease_until", "analysis_runs", ["lease_until"])
    op.create_index("ix_analysis_runs_parent_id", "analysis_runs", ["parent_id"])
    op.create_index("ix_analysis_runs_status_run_id", "analysis_runs", ["status", "run_id"])
    op.create_index("ix_analysis_runs_kind_run_id", "analysis_runs", ["kind", "run_id"])
    op.create_table(
        "evidence_graphs",
        sa.Column("run_id", RowId, nullable=False),
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("nodes", Document, nullable=False),
        sa.Column("edges", Document, nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_evidence_graphs_customer_id", "evidence_graphs", ["customer_id"])
    op.create_table(
        "outbox",
        sa.Column("id", RowId, nullable=False),
        sa.Column("run_id", RowId, nullable=False),
        sa.Column("topic", sa.String(length=40), nullable=False),
        sa.Column("due_at", Instant),
        sa.Column("holder", sa.String(length=32)),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("error", Document),
        sa.Column("payload", Document, nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
        **TABLE_OPTIONS,
    )
    op.create_index("ix_outbox_due_at", "outbox", ["due_at"])
    op.create_index("ix_outbox_run_id", "outbox", ["run_id"])
    op.create_table(
        "run_artifacts",
        sa.Column("run_id", RowId, nullable=False),
        sa.Column("name", sa.String(length=128), nullable=False),
        sa.Column("media_type", sa.String(length=100), nullable=False),
        sa.Column("content", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql"), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "name"),
        **TABLE_OPTIONS,
    )
