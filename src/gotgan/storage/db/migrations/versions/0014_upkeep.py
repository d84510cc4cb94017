"""Shared parts of results, expiry on audit chains, the fences of erasure, and the console's sessions."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

from gotgan.storage.db.schema import TABLE_OPTIONS, Instant, RowId

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    blob = sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql")
    op.create_table(
        "result_parts",
        sa.Column("digest", sa.String(32), primary_key=True),
        sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), nullable=False),
        sa.Column("used_on", sa.Date, nullable=False),
        sa.Column("content", blob, nullable=False),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_result_parts_customer_id", "result_parts", ["customer_id"])
    op.add_column("audit_chains", sa.Column("expired_through", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "console_sessions",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("credential_id", sa.String(16), sa.ForeignKey("credentials.id", ondelete="CASCADE"), nullable=False),
        sa.Column("expires_at", Instant, nullable=False),
        **TABLE_OPTIONS,
    )
    op.create_index("ix_console_sessions_credential_id", "console_sessions", ["credential_id"])
    fences = op.create_table(
        "erasure_fences",
        sa.Column("bucket", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("closed_until", Instant),
        **TABLE_OPTIONS,
    )
    upkeep = op.create_table(
        "upkeep",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("erasures", sa.BigInteger, nullable=False),
        sa.Column("scrubbed", sa.BigInteger, nullable=False),
        sa.Column("trial", blob),
        **TABLE_OPTIONS,
    )
    op.bulk_insert(fences, [{"bucket": bucket} for bucket in range(4096)])
    op.bulk_insert(upkeep, [{"id": 1, "erasures": 0, "scrubbed": 0}])
