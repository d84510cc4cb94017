"""Writes and reads household versions. Every function takes lists, so a batch costs the same few statements."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from gotgan.household.ledger import Purpose, Transaction, Version
from gotgan.household.model import Household, Role
from gotgan.household.tables import SECTIONS, transactions, versions
from gotgan.storage.db import utc_now

_KEY = ("customer_id", "version", "position")
_TRANSACTION_FIELDS = Transaction._fields[:12]
_ROWS_IN_A_STATEMENT = 500


def insert_versions(connection: sa.Connection, new: Sequence[tuple[Version, dict[str, Any]]]) -> None:
    """Each version comes with its bookkeeping columns: `digest`, and those of its ledger and import."""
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
        heads.append(key | head | {"ledger_version": None, "import_report": None} | columns)
    connection.execute(versions.insert(), heads)
    for section, section_rows in rows.items():
        if section_rows:
            connection.execute(SECTIONS[section].insert(), section_rows)


def insert_transactions(connection: sa.Connection, version: Version, ledger: Sequence[Transaction]) -> None:
    """Goes straight to the driver: SQLAlchemy's binding of 100,000 rows takes longer than reading their file."""
    names = [connection.dialect.identifier_preparer.quote(name) for name in (*_KEY, *_TRANSACTION_FIELDS)]
    marks = f"({', '.join(['?' if connection.dialect.paramstyle == 'qmark' else '%s'] * len(names))})"
    customer_id, number, text = version.customer_id, version.number, cache(str)
    for start in range(0, len(ledger), _ROWS_IN_A_STATEMENT):
        rows = ledger[start : start + _ROWS_IN_A_STATEMENT]
        values: list[object] = []
        for position, row in enumerate(rows, start):
            day, at, amount, purpose, counts_as, description, category, account, owner, file, sheet, line = row[:12]
            values += (
                customer_id, number, position, text(day), at and at.isoformat(), amount, text(purpose), text(counts_as),
                description, category, account, text(owner), file, sheet, line,
            )  # fmt: skip
        statement = f"INSERT INTO {transactions.name} ({', '.join(names)}) VALUES {', '.join([marks] * len(rows))}"
        connection.exec_driver_sql(statement, tuple(values))


def same_transactions(connection: sa.Connection, head: sa.Row[Any], ledger: Sequence[Transaction]) -> bool:
    """Whether these are the ones that the version has. Counting first spares reading them all."""
    stored = (transactions.c.customer_id == head.customer_id, transactions.c.version == head.ledger_version)
    if connection.scalar(sa.select(sa.func.count()).where(*stored)) != len(ledger):
        return False
    return not ledger or read_transactions(connection, head.customer_id, head.ledger_version) == [
        Transaction(*row[:12]) for row in ledger
    ]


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


def read_transactions(connection: sa.Connection, customer_id: int, ledger_version: int) -> list[Transaction]:
    query = (
        sa.select(*transactions.c[_TRANSACTION_FIELDS])
        .where(transactions.c.customer_id == customer_id, transactions.c.version == ledger_version)
        .order_by(transactions.c.position)
    )
    return [
        Transaction(
            day, at, amount, Purpose(purpose), Purpose(counts_as), words, category, account, Role(owner), *origin
        )
        for day, at, amount, purpose, counts_as, words, category, account, owner, *origin in connection.execute(query)
    ]


def delete_versions(connection: sa.Connection, customer_id: int) -> None:
    for source in (*SECTIONS.values(), transactions, versions):
        connection.execute(source.delete().where(source.c.customer_id == customer_id))
