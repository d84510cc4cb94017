"""Keys, tokens and the audit chains."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "audit_chains",
        sa.Column("chain_id", RowId, nullable=False),
        sa.Column("subject", sa.String(length=160)),
        sa.Column("customer_id", RowId),
        sa.Column("salt", sa.String(length=32)),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("head", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("chain_id"),
        sa.UniqueConstraint("subject"),
        sqlite_autoincrement=True,
        **TABLE_OPTIONS,
    )
    op.create_index("ix_audit_chains_customer_id", "audit_chains", ["customer_id"])
    op.create_table(
        "credentials",
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("role", sa.String(length=16), nullable=False),
        sa.Column("name", sa.String(length=100), nullable=False),
        sa.Column("per_minute", sa.Integer(), nullable=False),
        sa.Column("customer_id", RowId),
        sa.Column("issued_by", sa.String(length=16)),
        sa.Column("created_at", Instant, nullable=False),
        sa.Column("expires_at", Instant),
        sa.Column("revoked_at", Instant),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_credentials_customer_id", "credentials", ["customer_id"])
    op.create_index("ix_credentials_expires_at", "credentials", ["expires_at"])
    op.create_index("ix_credentials_issued_by", "credentials", ["issued_by"])
    op.create_table(
        "audit_records",
        sa.Column("chain_id", RowId, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("run_id", RowId),
        sa.Column("at", Instant, nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(
            ["chain_id"],
            ["audit_chains.chain_id"],
        ),
        sa.PrimaryKeyConstraint("chain_id", "position"),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_audit_records_run_id", "audit_records", ["run_id"])
    op.create_table(
        "audit_replies",
        sa.Column("chain_id", RowId, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("content", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["chain_id"],
            ["audit_chains.chain_id"],
        ),
        sa.PrimaryKeyConstraint("chain_id", "position"),
        **TABLE_OPTIONS,
    )
