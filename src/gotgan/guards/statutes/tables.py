"""One version of each law. SQL is the authority, and every search index is derived from it."""

import sqlalchemy as sa

from gotgan.storage.db import Document, table

statutes = table(
    "statutes",
    sa.Column("law_key", sa.String(200), primary_key=True),
    sa.Column("name", sa.String(200), nullable=False),
    sa.Column("version_date", sa.Date, nullable=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("articles", Document, nullable=False),
)
