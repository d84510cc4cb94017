"""Customers and their household versions."""

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "customers",
        sa.Column("id", RowId, nullable=False),
        sa.Column("external_id", sa.String(length=128)),
        sa.Column("import_key", sa.String(length=64)),
        sa.Column("label", sa.String(length=200)),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("created_at", Instant, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("external_id"),
        sa.UniqueConstraint("import_key"),
        sqlite_autoincrement=True,
        **TABLE_OPTIONS,
    )
    op.create_table(
        "accounts",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(length=200)),
        sa.Column("kind", sa.String(length=32)),
        sa.Column("balance", sa.BigInteger()),
        sa.Column("rate", sa.Double()),
        sa.Column("maturity", sa.Date()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "household_versions",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("sections", Document, nullable=False),
        sa.Column("details", Document, nullable=False),
        sa.Column("ledger_version", sa.Integer()),
        sa.Column("import_report", Document),
        sa.Column("created_at", Instant, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "loans",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(length=200)),
        sa.Column("kind", sa.String(length=32)),
        sa.Column("balance", sa.BigInteger()),
        sa.Column("rate", sa.Double()),
        sa.Column("maturity", sa.Date()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "members",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(length=32)),
        sa.Column("birth_date", sa.Date()),
        sa.Column("gross_monthly_income", sa.BigInteger()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "months",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("month", sa.String(length=32)),
        sa.Column("income", sa.BigInteger()),
        sa.Column("spending", sa.BigInteger()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "policies",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(length=200)),
        sa.Column("monthly_premium", sa.BigInteger()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "properties",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(length=200)),
        sa.Column("kind", sa.String(length=32)),
        sa.Column("market_value", sa.BigInteger()),
        sa.Column("details", Document, nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
    op.create_table(
        "transactions",
        sa.Column("customer_id", RowId, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("at", sa.Time()),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("purpose", sa.String(length=32), nullable=False),
        sa.Column("counts_as", sa.String(length=32), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("owner", sa.String(length=32), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("sheet", sa.Text()),
        sa.Column("row", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"],
            ["customers.id"],
        ),
        sa.PrimaryKeyConstraint("customer_id", "version", "position"),
        **TABLE_OPTIONS,
    )
