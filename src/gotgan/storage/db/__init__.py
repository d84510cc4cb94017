"""The SQL database: SQLite by default, MySQL by URL."""

from gotgan.storage.db.database import Database
from gotgan.storage.db.schema import Bytes, Document, Instant, RowId, metadata, table, utc_now

__all__ = ["Bytes", "Database", "Document", "Instant", "RowId", "metadata", "table", "utc_now"]
