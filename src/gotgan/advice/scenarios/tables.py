"""A scenario holds changes and no results, so it is always compared on the household as it now stands."""

import sqlalchemy as sa

from gotgan.storage.db import Document, RowId, table

saved = table(
    "saved_scenarios",
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("name", sa.String(60), primary_key=True),
    sa.Column("changes", Document, nullable=False),
)
