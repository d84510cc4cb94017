"""Every turn of the operator's switch. The latest row is its position, and no row means on."""

import sqlalchemy as sa

from gotgan.storage.db import Instant, RowId, table

model_switch = table(
    "model_switch",
    sa.Column("id", RowId, primary_key=True),
    sa.Column("is_on", sa.Boolean, nullable=False),
    sa.Column("turned_at", Instant, nullable=False),
)
