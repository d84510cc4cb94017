import sqlalchemy as sa

from gotgan.storage.db import Document, Instant, RowId, table

chains = table(
    "audit_chains",
    sa.Column("chain_id", RowId, primary_key=True),
    # These three are null once the customer is erased.
    sa.Column("subject", sa.String(160), unique=True),
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), index=True),
    sa.Column("salt", sa.String(32)),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("head", sa.String(64), nullable=False),
    sa.Column("expired_through", sa.Integer, nullable=False, server_default="0"),  # as its last expiry record says
    sqlite_autoincrement=True,
)

records = table(
    "audit_records",
    sa.Column("chain_id", RowId, sa.ForeignKey("audit_chains.chain_id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("run_id", RowId, index=True),  # no foreign key: the record outlives an erased run
    sa.Column("at", Instant, nullable=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("hash", sa.String(64), nullable=False),
)

# A conversation expires within a day, so the words of each reply are kept here, until erasure.
replies = table(
    "audit_replies",
    sa.Column("chain_id", RowId, sa.ForeignKey("audit_chains.chain_id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("content", Document.impl, nullable=False),  # JSON, read and written as the text that was hashed
    # Copied out of the content, to search by.
    sa.Column("reference", sa.String(24), index=True),
    sa.Column("run_id", RowId, index=True),
    sa.Column("proposal_id", sa.String(32), index=True),  # of the card prepayment that it proposes
)

# Verification reads a run as the stored text, so that no change can hide in parsing.
stored_runs = sa.table(
    "analysis_runs", *map(sa.column, ("run_id", "customer_id", "household_version", "input", "result"))
)
