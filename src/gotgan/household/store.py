"""Writes and reads household versions. Every function takes lists, so a batch costs the same few statements."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from gotgan.household.ledger import Version
from gotgan.household.model import Household
from gotgan.household.sources import Source, SourceKind
from gotgan.household.tables import SECTIONS, pages, sources, versions
from gotgan.storage.db import utc_now

_KEY = ("customer_id", "version", "position")
_PAGES_AT_ONCE = 500


def insert_versions(connection: sa.Connection, new: Sequence[tuple[Version, dict[str, Any]]]) -> None:
    """Each version comes with its bookkeeping columns: `sources`, and those of its ledger and import."""
    heads = []
    rows: dict[str, list[dict[str, Any]]] = {section: [] for section in SECTIONS}
    for version, columns in new:
        key = {"customer_id": version.customer_id, "version": version.number}
        fields = version.household.model_dump(exclude_defaults=True)
        known = [section for section in SECTIONS if section in fields]
        for section in known:
            typed = [name for name in SECTIONS[section].c.keys() if name not in (*_KEY, "details")]  # noqa: SIM118
            for position, row in enumerate(fields.pop(section)):
                values = {name: row.pop(name, None) for name in typed}
                rows[section].append(key | values | {"position": position, "details": row})
        head = {"as_of": fields.pop("as_of"), "sections": known, "details": fields, "created_at": utc_now()}
        heads.append(key | head | columns)
    connection.execute(versions.insert(), heads)
    for section, section_rows in rows.items():
        if section_rows:
            connection.execute(SECTIONS[section].insert(), section_rows)


def insert_sources(connection: sa.Connection, new: Sequence[tuple[int, Source]]) -> None:
    """Each comes with its customer."""
    if new:
        connection.execute(sources.insert(), [{"customer_id": customer} | vars(it) for customer, it in new])


def insert_pages(connection: sa.Connection, customer_id: int, new: Mapping[str, bytes]) -> None:
    """Only those that the customer does not have yet."""
    if new:
        held = set(connection.scalars(sa.select(pages.c.digest).where(pages.c.customer_id == customer_id)))
        rows = [{"customer_id": customer_id, "digest": it, "content": new[it]} for it in new if it not in held]
        if rows:
            connection.execute(pages.insert(), rows)


def read_documents(connection: sa.Connection, keys: Sequence[tuple[int, int]]) -> dict[tuple[int, int], dict[str, Any]]:
    """The stored fields of each (customer, version) that exists, not yet validated."""

    def select(source: sa.Table) -> sa.Executable:
        # The plain IN lets SQLite use the primary key, which it does not for a row-value IN.
        of_customers = source.c.customer_id.in_({customer for customer, _ in keys})
        wanted = sa.tuple_(source.c.customer_id, source.c.version).in_(keys)
        return source.select().where(of_customers, wanted).order_by(*source.primary_key)

    documents = {
        (head.customer_id, head.version): {"as_of": head.as_of, **head.details, **{name: [] for name in head.sections}}
        for head in connection.execute(select(versions))
    }
    for section, source in SECTIONS.items():
        names = source.c.keys()[len(_KEY) : -1]
        for customer, version, _, *values, details in connection.execute(select(source)):
            documents[customer, version][section].append(dict(zip(names, values, strict=True)) | details)
    return documents


def read_version(connection: sa.Connection, customer_id: int, number: int) -> Version | None:
    document = read_documents(connection, [(customer_id, number)]).get((customer_id, number))
    return None if document is None else Version(customer_id, number, Household.model_validate(document))


def read_head(connection: sa.Connection, customer_id: int, number: int) -> sa.Row[Any] | None:
    query = versions.select().where(versions.c.customer_id == customer_id, versions.c.version == number)
    return connection.execute(query).first()


def read_sources(connection: sa.Connection, customer_id: int) -> list[Source]:
    """All that were ever given, oldest first."""
    query = sa.select(*sources.c[tuple(Source.__annotations__)]).where(sources.c.customer_id == customer_id)
    rows = connection.execute(query.order_by(sources.c.source_id))
    return [Source(source_id, SourceKind(kind), *others) for source_id, kind, *others in rows]


def read_pages(connection: sa.Connection, customer_id: int, digests: Iterable[str]) -> dict[str, Any]:
    wanted, found = sorted(set(digests)), dict[str, Any]()
    query = sa.select(pages.c.digest, pages.c.content).where(pages.c.customer_id == customer_id)
    for start in range(0, len(wanted), _PAGES_AT_ONCE):
        some = query.where(pages.c.digest.in_(wanted[start : start + _PAGES_AT_ONCE]))
        found |= {page.digest: page.content for page in connection.execute(some)}
    return found


def delete_versions(connection: sa.Connection, customer_id: int) -> None:
    for held in (*SECTIONS.values(), pages, sources, versions):
        connection.execute(held.delete().where(held.c.customer_id == customer_id))
