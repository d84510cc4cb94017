"""When a plan was last shown to a person."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import Instant

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("action_plans", sa.Column("shown_at", Instant, nullable=True))
