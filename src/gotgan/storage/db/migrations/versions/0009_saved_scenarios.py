"""Scenarios saved under a name."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, RowId

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "saved_scenarios",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("name", sa.String(length=60), nullable=False),
        sa.Column("changes", Document, nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("customer_id", "name"),
        **TABLE_OPTIONS,
    )
