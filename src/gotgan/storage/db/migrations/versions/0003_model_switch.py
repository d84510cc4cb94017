"""The operator's switch for the model."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Instant, RowId

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "model_switch",
        sa.Column("id", RowId, nullable=False),
        sa.Column("is_on", sa.Boolean(), nullable=False),
        sa.Column("turned_at", Instant, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        **TABLE_OPTIONS,
    )
