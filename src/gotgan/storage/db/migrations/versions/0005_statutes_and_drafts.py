"""Statutes, and the drafts that models wrote."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", RowId, nullable=False),
        sa.Column("run_id", RowId),
        sa.Column("customer_id", RowId),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("text", Document, nullable=False),
        sa.Column("verdict", sa.String(length=16)),
        sa.Column("judgement", Document),
        sa.Column("written_at", Instant, nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_drafts_customer_id", "drafts", ["customer_id"])
    op.create_index("ix_drafts_run_id", "drafts", ["run_id"])
    op.create_table(
        "statutes",
        sa.Column("law_key", sa.String(length=200), nullable=False),
        sa.Column("name", sa.String(length=200), nullable=False),
        sa.Column("version_date", sa.Date(), nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("articles", Document, nullable=False),
        sa.PrimaryKeyConstraint("law_key"),
        **TABLE_OPTIONS,
    )
