"""Confirmed card prepayments, and the order of each session's turns."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "prepay_sessions",
        sa.Column("session_digest", sa.String(length=64), nullable=False),
        sa.Column("last_turn", sa.String(length=32), nullable=False),
        sa.Column("updated_at", Instant, nullable=False),
        sa.PrimaryKeyConstraint("session_digest"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_prepay_sessions_updated_at", "prepay_sessions", ["updated_at"])
    op.create_table(
        "prepay_confirmations",
        sa.Column("confirmation_id", sa.String(length=40), nullable=False),
        sa.Column("run_id", RowId, nullable=False),
        sa.Column("session_id", sa.String(length=128), nullable=False),
        sa.Column("owner", sa.String(length=160)),
        sa.Column("customer_ref", sa.String(length=128)),
        sa.Column("message_id", sa.String(length=128), nullable=False),
        sa.Column("fingerprint", sa.String(length=64), nullable=False),
        sa.Column("tx_ids", Document, nullable=False),
        sa.Column("reply", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql"), nullable=False),
        sa.Column("created_at", Instant, nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["analysis_runs.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("confirmation_id"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_prepay_confirmations_customer_ref", "prepay_confirmations", ["customer_ref"])
    op.create_index("ix_prepay_confirmations_run_id", "prepay_confirmations", ["run_id"])
    op.create_index("ix_prepay_confirmations_session_id", "prepay_confirmations", ["session_id"])
