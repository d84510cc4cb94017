"""What each date's batch has done."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, RowId

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "batch_results",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("on", sa.Date(), nullable=False),
        sa.Column("household_version", sa.Integer(), nullable=False),
        sa.Column("run_id", RowId),
        sa.Column("score", sa.Integer()),
        sa.Column("previous_score", sa.Integer()),
        sa.Column("plan_run_id", RowId),
        sa.Column("error", Document),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", "on"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_batch_results_on_customer_id", "batch_results", ["on", "customer_id"])
