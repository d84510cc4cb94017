"""Every draft that a model wrote, and what became of it."""

import sqlalchemy as sa

from gotgan.storage.db import Document, Instant, RowId, table

drafts = table(
    "drafts",
    sa.Column("id", RowId, primary_key=True),
    sa.Column("run_id", RowId, index=True),
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), index=True),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("text", Document, nullable=False),
    sa.Column("verdict", sa.String(16)),  # null until the check ends
    sa.Column("judgement", Document),
    sa.Column("written_at", Instant, nullable=False),
)
