import sqlalchemy as sa

from gotgan.storage.db import Bytes, Instant, table

conversations = table(
    "conversations",
    sa.Column("id", sa.String(160), primary_key=True),  # the chat's name and the caller's session id
    sa.Column("owner", sa.String(160)),
    sa.Column("customer", sa.String(160), index=True),
    sa.Column("revision", sa.String(32), nullable=False),
    sa.Column("holder", sa.String(32)),
    sa.Column("lease_until", Instant),
    sa.Column("expires_at", Instant, nullable=False, index=True),
)

# Apart from its conversation, whose row is rewritten at every claim and renewal.
states = table(
    "conversation_states",
    sa.Column(
        "conversation_id", sa.String(160), sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("state", Bytes),
)

replies = table(
    "conversation_replies",
    sa.Column(
        "conversation_id", sa.String(160), sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("message_id", sa.String(128), primary_key=True),
    sa.Column("fingerprint", sa.String(64), nullable=False),
    sa.Column("body", Bytes, nullable=False),
    sa.Column("created_at", Instant, nullable=False),
)

# A fixed set of rows, so that there is always one to lock.
fences = table(
    "erasure_fences",
    sa.Column("bucket", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("closed_until", Instant),
)
