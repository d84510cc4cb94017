"""Zeroes the unused bytes inside a SQLite file's pages, and empties its log: `python remnants.py FILE log|all`.

`secure_delete` zeroes a row that is deleted, but not the copy that stayed behind when the row once moved between
pages. VACUUM would remove those, and stop every writer for as long as it takes to rewrite the file. This reads the file
with no lock, and holds the write lock only to clean the pages found. See https://sqlite.org/fileformat2.html.

It is a process of its own, on the standard library alone, because closing a file drops all of a process's locks on it.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

# A B-tree page's header size, by its first byte. Any other page starts with a page number, and so with 0 or 1.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_MOST_PAGES = 2**25  # beyond which that no longer holds
_LOCK_PAGE_AT = 2**30  # unused, and on Windows unreadable
_READ_BYTES, _PAGES_A_LOCK = 2**22, 2_000
_PATIENCE_SECONDS, _ATTEMPTS = 0.1, 30  # writers wait with us, so each wait is short


def scrub(file: str, *, pages_too: bool) -> bool:
    """False if a long reader or a crowd of writers kept it from finishing."""
    with (
        Path(file).open("rb+", buffering=0) as raw,
        closing(sqlite3.connect(file, _PATIENCE_SECONDS, isolation_level=None)) as writer,
        closing(sqlite3.connect(file, _PATIENCE_SECONDS, isolation_level=None)) as helper,
    ):
        [[erasures, size, pages, auto_vacuum]] = writer.execute(
            "SELECT erasures, page_size, page_count, auto_vacuum "
            "FROM upkeep, pragma_page_size, pragma_page_count, pragma_auto_vacuum"
        ).fetchall()
        if not _empty_the_log(helper):
            return False
        if not pages_too:
            return True
        if auto_vacuum or pages >= _MOST_PAGES:  # pages cannot be told apart by their first byte
            writer.executescript("PRAGMA busy_timeout = 30000; VACUUM")
        else:
            found = list(_pages_with_remnants(raw, size))
            lots = (found[start : start + _PAGES_A_LOCK] for start in range(0, len(found), _PAGES_A_LOCK))
            if not all(any(_clean(writer, helper, raw, size, lot) for _ in range(_ATTEMPTS)) for lot in lots):
                return False
        if not _empty_the_log(helper):
            return False
        writer.execute("PRAGMA busy_timeout = 30000")
        writer.execute("UPDATE upkeep SET scrubbed = max(scrubbed, ?)", [erasures])
        return True


def _empty_the_log(connection: sqlite3.Connection) -> bool:
    for _ in range(_ATTEMPTS):
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()  # most of the copying, with nobody waiting
        if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
            return True
        time.sleep(_PATIENCE_SECONDS)
    return False


def _pages_with_remnants(raw: BinaryIO, size: int) -> Iterator[int]:
    """Their offsets. The first page holds only the schema."""
    for start in range(0, raw.seek(0, os.SEEK_END), _READ_BYTES):
        skipped = size if start in (0, _LOCK_PAGE_AT) else 0
        offset = raw.seek(start + skipped)
        read = raw.read(_READ_BYTES - skipped)
        for at in range(0, len(read), size):
            if read[at] in _HEADER_BYTES and any(_remnants(read[at : at + size])):
                yield offset + at


def _remnants(page: bytes) -> Iterator[tuple[int, int]]:
    """The spans that hold no cell and are not zero: the gap below the cells, and the free blocks among them."""

    def number(at: int) -> int:
        return int.from_bytes(page[at : at + 2])

    if not page or page[0] not in _HEADER_BYTES:
        return
    cells_start, block = number(5) or 2**16, number(1)
    spans, lowest = [(_HEADER_BYTES[page[0]] + 2 * number(3), cells_start)], cells_start
    while block >= lowest:
        spans.append((block + 4, block + number(block + 2)))
        block, lowest = number(block), block + 4
    yield from ((start, end) for start, end in spans if end <= len(page) and page.count(0, start, end) < end - start)


def _clean(writer: sqlite3.Connection, helper: sqlite3.Connection, raw: BinaryIO, size: int, pages: list[int]) -> bool:
    """With the write lock held and the log copied back, nothing else writes the file. No reader uses these bytes."""
    with suppress(sqlite3.OperationalError), writer:
        writer.execute("BEGIN IMMEDIATE")
        [[busy, logged, copied]] = helper.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        if not busy and logged == copied:
            for offset in pages:
                raw.seek(offset)
                for start, end in _remnants(raw.read(size)):
                    raw.seek(offset + start)
                    raw.write(bytes(end - start))
            os.fsync(raw.fileno())
            # Any commit makes other connections drop their cached pages, which they could otherwise write back.
            writer.execute("UPDATE upkeep SET trial = randomblob(16)")
            writer.commit()
            return True
    time.sleep(_PATIENCE_SECONDS / 10)
    return False


if __name__ == "__main__":
    sys.exit(not scrub(sys.argv[1], pages_too=sys.argv[2] == "all"))
