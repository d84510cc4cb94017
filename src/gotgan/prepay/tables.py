import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from gotgan.storage.db import Document, Instant, RowId, table

# Orders a session's turns, and a customer's payments across sessions. Each replaces the token of the one before it,
# so one that stalled and was overtaken cannot.
sessions = table(
    "prepay_sessions",
    sa.Column("session_digest", sa.String(64), primary_key=True),
    sa.Column("last_turn", sa.String(32), nullable=False),
    sa.Column("updated_at", Instant, nullable=False, index=True),
)

# The authority on what was confirmed, wherever the turns are kept.
confirmations = table(
    "prepay_confirmations",
    sa.Column("confirmation_id", sa.String(40), primary_key=True),  # derived from its proposal
    sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("session_id", sa.String(128), nullable=False, index=True),
    sa.Column("owner", sa.String(160)),
    sa.Column("customer_ref", sa.String(128), index=True),
    sa.Column("message_id", sa.String(128), nullable=False),
    sa.Column("fingerprint", sa.String(64), nullable=False),
    sa.Column("tx_ids", Document, nullable=False),
    sa.Column("reply", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql"), nullable=False),
    sa.Column("created_at", Instant, nullable=False),
    sa.Column("failed_at", Instant),  # when the caller reported that the money did not move
)
