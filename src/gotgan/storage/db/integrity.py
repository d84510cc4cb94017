"""Reads a whole SQLite database for damage."""

import sqlite3
from contextlib import closing


def first_fault(connection: sqlite3.Connection) -> str | None:
    try:
        [[verdict]] = connection.execute("PRAGMA integrity_check(1)").fetchall()
        if verdict != "ok":
            return str(verdict).splitlines()[-1]
        with closing(connection.execute("PRAGMA foreign_key_check")) as orphans:
            orphan = orphans.fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return f"a row of {orphan[0]} has lost its row of {orphan[2]}" if orphan else None
