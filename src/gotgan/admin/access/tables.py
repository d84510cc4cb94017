import sqlalchemy as sa

from gotgan.storage.db import Instant, RowId, table

# Keys and tokens alike. A token is a row with a customer.
credentials = table(
    "credentials",
    sa.Column("id", sa.String(16), primary_key=True),  # the public part of the secret
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("role", sa.String(16), nullable=False),
    sa.Column("name", sa.String(100), nullable=False),
    sa.Column("per_minute", sa.Integer, nullable=False),
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), index=True),
    sa.Column("issued_by", sa.String(16), index=True),  # the key that asked for this token
    sa.Column("created_at", Instant, nullable=False),
    sa.Column("expires_at", Instant, index=True),
    sa.Column("revoked_at", Instant),
)

# The console's cookie holds one of these in place of the key that signed in.
sessions = table(
    "console_sessions",
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column(
        "credential_id", sa.String(16), sa.ForeignKey("credentials.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    sa.Column("expires_at", Instant, nullable=False),
)
