"""What every feature's tables share, so that they behave alike on SQLite and MySQL."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.dialects import mysql
from sqlalchemy.schema import SchemaItem

metadata = sa.MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})

# A binary collation: MySQL's default would take the ids "a1" and "A1" for the same.
TABLE_OPTIONS: dict[str, Any] = {"mysql_charset": "utf8mb4", "mysql_collate": "utf8mb4_0900_bin"}

# SQLite numbers rows only for a column declared INTEGER.
RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Bytes = sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql")


def table(name: str, *parts: SchemaItem, **options: Any) -> sa.Table:
    return sa.Table(name, metadata, *parts, **TABLE_OPTIONS, **options)


def utc_now() -> datetime:
    return datetime.now(UTC)


class Document(sa.TypeDecorator[Any]):
    """JSON kept as text: MySQL's JSON type reorders keys and respells floats, and replays compare them."""

    impl = sa.Text().with_variant(mysql.LONGTEXT(), "mysql")
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | bytes | None:
        """Bytes are JSON already: a caller may encode before it takes the write lock."""
        if value is None:
            return None
        encoded = value if isinstance(value, bytes) else to_json(value)
        # PyMySQL escapes text a character at a time, which is slow for Korean. The column holds text either way.
        return encoded if dialect.name == "mysql" else encoded.decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else from_json(value)


class Instant(sa.TypeDecorator[datetime]):
    """A moment in UTC, to the microsecond."""

    impl = sa.DateTime().with_variant(mysql.DATETIME(fsp=6), "mysql")
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
