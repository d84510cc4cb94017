"""Forgets idle card conversations. Apart from the service, since that loads LangGraph."""

from datetime import timedelta

from gotgan.prepay import store
from gotgan.storage.db import Database, utc_now


def sweep_sessions(database: Database, idle_seconds: float) -> int:
    with database.write() as connection:
        return store.forget_sessions(connection, idle_since=utc_now() - timedelta(seconds=idle_seconds))
