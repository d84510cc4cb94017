"""Which engine made a run."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # A default costs no rewrite of the table, and every earlier run was made by that release.
    op.add_column("analysis_runs", sa.Column("engine", sa.String(length=40), nullable=False, server_default="0.1.0"))
