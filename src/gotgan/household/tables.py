"""Households as rows. A row's key is (customer, version, position), which is what evidence points to."""

from typing import Any

import sqlalchemy as sa

from gotgan.storage.db import Document, Instant, RowId, table

customers = table(
    "customers",
    sa.Column("id", RowId, primary_key=True),
    sa.Column("external_id", sa.String(128), unique=True),
    sa.Column("import_key", sa.String(64), unique=True),  # of the files that made this customer
    sa.Column("label", sa.String(200)),
    sa.Column("synthetic", sa.Boolean, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),  # the latest
    sa.Column("created_at", Instant, nullable=False),
    sa.Column("salt", sa.String(32)),  # of the keys that stand for names
    sqlite_autoincrement=True,  # an erased customer's id is never given out again
)

versions = table(
    "household_versions",
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("as_of", sa.Date, nullable=False),
    sa.Column("sections", Document, nullable=False),  # those that are known, since no rows can also mean none
    sa.Column("details", Document, nullable=False),
    sa.Column("import_report", Document),
    sa.Column("created_at", Instant, nullable=False),
    sa.Column("sources", Document),  # the ids of those that it was made from
    sa.Column("ledger", Document),  # the pages that list its transactions
)

sources = table(
    "household_sources",
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
    sa.Column("source_id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.String(32), nullable=False),
    sa.Column("name", sa.String(200), nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("given_at", Instant, nullable=False),
    sa.Column("given_on", sa.Date, nullable=False),
    sa.Column("content", Document),
    sa.Column("files", Document),
)

pages = table(
    "ledger_pages",
    sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
    sa.Column("digest", sa.String(32), primary_key=True),
    sa.Column("content", Document, nullable=False),
)


def _section(name: str, /, **columns: Any) -> sa.Table:
    """Fields worth querying have columns; the others are in `details`, so a new field needs no migration."""
    return table(
        name,
        sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        *(sa.Column(field, kind) for field, kind in columns.items()),
        sa.Column("details", Document, nullable=False),
    )


_NAME, _WORD = sa.String(200), sa.String(32)

# Keyed by the section of the household file.
SECTIONS = {
    "members": _section("members", role=_WORD, birth_date=sa.Date, gross_monthly_income=sa.BigInteger),
    "accounts": _section("accounts", name=_NAME, kind=_WORD, balance=sa.BigInteger, rate=sa.Double, maturity=sa.Date),
    "properties": _section("properties", name=_NAME, kind=_WORD, market_value=sa.BigInteger),
    "loans": _section("loans", name=_NAME, kind=_WORD, balance=sa.BigInteger, rate=sa.Double, maturity=sa.Date),
    "insurance": _section("policies", name=_NAME, monthly_premium=sa.BigInteger),
    "cashflow": _section("months", month=_WORD, income=sa.BigInteger, spending=sa.BigInteger),
}


def table_of(section: str) -> str:
    """The table behind a `Source.row`. The plan and the household's own fields are in the version's row."""
    return SECTIONS.get(section, versions).name
