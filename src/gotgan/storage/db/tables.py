import sqlalchemy as sa

from gotgan.storage.db.schema import Bytes, table

# One row, about the database itself.
upkeep = table(
    "upkeep",
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("erasures", sa.BigInteger, nullable=False),
    sa.Column("scrubbed", sa.BigInteger, nullable=False),  # how many of those have left no byte in a SQLite file
    sa.Column("trial", Bytes),  # written only to learn that writing works
)
