"""Stops a turn that began before an erasure ended from writing anything for the person erased.

A card chat knows its customer only by the caller's reference, which no foreign key can guard. Each reference falls in
one of a few thousand buckets, too few to say who it was. Someone else in the same bucket at the same moment is told
to send their message again.
"""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

import sqlalchemy as sa

from gotgan.base.errors import Unavailable
from gotgan.base.messages import Catalog
from gotgan.storage.db import Database, utc_now
from gotgan.storage.turns.store import Customer
from gotgan.storage.turns.tables import fences

_text = Catalog(__file__)

_BUCKETS = 4096
_LONGEST_ERASURE = timedelta(minutes=2)  # for which a killed one leaves its fences closed
_CLOSED_UNTIL = (
    sa.select(fences.c.closed_until).where(fences.c.bucket == sa.bindparam("bucket")).with_for_update(read=True)
)

# A server sets it, since a request may wait for a while before its turn is made.
arrival: ContextVar[datetime | None] = ContextVar("arrival", default=None)


def began() -> datetime:
    return arrival.get() or utc_now()


def let_through(connection: sa.Connection, name: Customer, since: datetime) -> None:
    """First in a transaction that writes for `name`. An erasure then waits for it, and deletes what it wrote."""
    if isinstance(name, str):
        until = connection.scalar(_CLOSED_UNTIL, {"bucket": _bucket(name)})
        if until and since <= until:
            raise Unavailable(_text("lease_lost"))


@contextmanager
def closed(database: Database, names: Iterable[Customer]) -> Iterator[None]:
    theirs = fences.update().where(fences.c.bucket.in_({_bucket(name) for name in names if isinstance(name, str)}))
    with database.write(flush=False) as connection:
        connection.execute(theirs, {"closed_until": utc_now() + _LONGEST_ERASURE})
    try:
        yield
    finally:
        with database.write(flush=False) as connection:
            connection.execute(theirs, {"closed_until": utc_now()})


def _bucket(name: str) -> int:
    return zlib.crc32(name.encode(errors="surrogatepass")) % _BUCKETS
