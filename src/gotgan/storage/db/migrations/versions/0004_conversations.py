"""Conversations, their state and their stored replies."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

from gotgan.storage.db.schema import TABLE_OPTIONS, Instant

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.String(length=160), nullable=False),
        sa.Column("owner", sa.String(length=160)),
        sa.Column("customer", sa.String(length=160)),
        sa.Column("revision", sa.String(length=32), nullable=False),
        sa.Column("holder", sa.String(length=32)),
        sa.Column("lease_until", Instant),
        sa.Column("expires_at", Instant, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_conversations_customer", "conversations", ["customer"])
    op.create_index("ix_conversations_expires_at", "conversations", ["expires_at"])
    op.create_table(
        "conversation_replies",
        sa.Column("conversation_id", sa.String(length=160), nullable=False),
        sa.Column("message_id", sa.String(length=128), nullable=False),
        sa.Column("fingerprint", sa.String(length=64), nullable=False),
        sa.Column("body", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql"), nullable=False),
        sa.Column("created_at", Instant, nullable=False),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("conversation_id", "message_id"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "conversation_states",
        sa.Column("conversation_id", sa.String(length=160), nullable=False),
        sa.Column("state", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql")),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("conversation_id"),
        **TABLE_OPTIONS,
    )
