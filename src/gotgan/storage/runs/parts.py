"""A customer's results repeat each other, so each large part is stored once, compressed, and named by its digest.

Folding and unfolding work on the JSON's text, and give back the very bytes that the audit chain holds a digest of.
"""

import hashlib
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.dialects import mysql, sqlite

from gotgan.base.errors import Unavailable
from gotgan.base.messages import Catalog
from gotgan.storage.db import utc_now
from gotgan.storage.runs.tables import parts

_text = Catalog(__file__)

_SMALLEST_PART, _LARGEST_WHOLE = 400, 5_000  # bytes
_AT_ONCE = 500
# It reads as the string "part:DIGEST". No encoder escapes a "p", so nothing that a person wrote can pass for one.
_NAME, _NAMED = rb'"\u0070art:%b"', re.compile(rb'"\\u0070art:([0-9a-f]{32})"')

_among = parts.c.digest.in_(sa.bindparam("digests", expanding=True))
_USED_TODAY = sa.select(parts.c.digest).where(_among, parts.c.used_on >= sa.bindparam("today"))
_CONTENTS = sa.select(parts.c.digest, parts.c.content).where(_among)
_on_mysql, _on_sqlite = mysql.insert(parts), sqlite.insert(parts)
_KEEP: dict[str, sa.Executable] = {
    "mysql": _on_mysql.on_duplicate_key_update(used_on=_on_mysql.inserted.used_on),
    "sqlite": _on_sqlite.on_conflict_do_update(["digest"], set_={"used_on": _on_sqlite.excluded.used_on}),
}


class MissingPart(Unavailable):
    def __init__(self) -> None:
        super().__init__(_text("missing_part"))


class Parts:
    """Those of the documents that one transaction stores."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[int, bytes]] = {}

    def fold(self, customer_id: int | None, text: bytes, repeated: bytes | None = None) -> bytes:
        """What to store in place of `text`. A part is never shared between customers, so it goes with its own.

        A caller that knows the one value in it that is `repeated` spares the search for parts.
        """
        if customer_id is None or len(text) < _SMALLEST_PART:
            return text
        if repeated:
            start = text.index(repeated[:_SMALLEST_PART])  # a search for the whole is slow to set up
            if text.startswith(repeated, start):
                name = self._fold(customer_id, repeated, None)
                return self._fold(customer_id, text[:start] + name + text[start + len(repeated) :], None)
        return self._fold(customer_id, text, from_json(text) if len(text) > _LARGEST_WHOLE else None)

    def store(self, connection: sa.Connection) -> None:
        today = utc_now().date()
        for some in _in_lots(sorted(self._found)):  # in one order, so that racing writers cannot deadlock
            held = set(connection.scalars(_USED_TODAY, {"digests": some, "today": today}))
            rows = [
                {"digest": digest, "customer_id": customer_id, "used_on": today, "content": _compressed(text)}
                for digest in some
                if digest not in held
                for customer_id, text in [self._found[digest]]
            ]
            if rows:
                connection.execute(_KEEP[connection.dialect.name], rows)

    def _fold(self, customer_id: int, text: bytes, value: Any) -> bytes:
        if isinstance(value, dict | list) and len(text) > _LARGEST_WHOLE:
            for member in value.values() if isinstance(value, dict) else value:
                if len(inner := to_json(member)) >= _SMALLEST_PART and inner in text:
                    text = text.replace(inner, self._fold(customer_id, inner, member))
        if len(text) < _SMALLEST_PART:
            return text
        digest = hashlib.blake2b(text, digest_size=16, salt=customer_id.to_bytes(8)).hexdigest()
        self._found[digest] = customer_id, text
        return _NAME % digest.encode()


def as_stored(column: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    """A `Document` column's text, which `unfold` takes."""
    return sa.type_coerce(column, sa.Text).label(column.name)


def unfold(connection: sa.Connection, stored: str, used: set[str] | None = None) -> bytes:
    """The digests of the parts that it takes are added to `used`."""
    text = stored.encode()
    for _ in range(100):  # deeper than any document, so that a part altered to name itself ends
        if not (named := {digest.decode() for digest in _NAMED.findall(text)}):
            return text
        found = {}
        if used is not None:
            used |= named
        for some in _in_lots(sorted(named)):
            for digest, content in connection.execute(_CONTENTS, {"digests": some}):
                with suppress(zlib.error, TypeError):
                    found[digest.encode()] = zlib.decompress(content)
        if len(found) < len(named):
            break
        pieces = _NAMED.split(text)
        pieces[1::2] = [found[digest] for digest in pieces[1::2]]
        text = b"".join(pieces)
    raise MissingPart


def _compressed(text: bytes) -> bytes:
    """On a large part, the usual level takes over twice as long to save a twelfth."""
    return zlib.compress(text, 3 if len(text) > _LARGEST_WHOLE else 6)


def _in_lots(digests: Sequence[str]) -> Iterator[Sequence[str]]:
    return (digests[start : start + _AT_ONCE] for start in range(0, len(digests), _AT_ONCE))
