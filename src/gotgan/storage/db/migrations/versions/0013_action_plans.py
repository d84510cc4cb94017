"""Action plans, what became of their actions, and the call list."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "action_plans",
        sa.Column("run_id", RowId, nullable=False, autoincrement=False),
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("on", sa.Date(), nullable=False),
        sa.Column("given_at", Instant, nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id"),
        sa.Index("ix_action_plans_customer_id_on", "customer_id", "on"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "action_decisions",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("action_id", sa.String(length=64), nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("on", sa.Date(), nullable=False),
        sa.Column("decided_at", Instant, nullable=False),
        sa.Column("made_version", sa.Integer()),
        sa.Column("step", Document, nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", "action_id"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "plan_calls",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("month", sa.Integer(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("run_id", RowId, nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", "first_day"),
        sa.Index("ix_plan_calls_run_id", "run_id"),
        sa.Index("ix_plan_calls_ranking", "month", "place", "customer_id", "first_day", "last_day"),
        **TABLE_OPTIONS,
    )
