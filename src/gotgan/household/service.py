"""Customers and their append-only household versions."""

import hashlib
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from gotgan.base.errors import BadInput, Conflict, NotFound, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.household import store
from gotgan.household.caches import kept_a_while
from gotgan.household.ledger import Transaction, Version
from gotgan.household.model import Household
from gotgan.household.tables import customers
from gotgan.storage.db import Database, utc_now

_text = Catalog(__file__)


class Households:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Safe to keep, since versions never change and `get` looks the customer up first.
        self._version = kept_a_while(self._read_version)

    def create(
        self,
        household: Household,
        *,
        transactions: Sequence[Transaction] = (),
        import_report: dict[str, Any] | None = None,
        import_key: str | None = None,
        external_id: str | None = None,
        label: str | None = None,
    ) -> Version:
        """A new customer, unless one has this `import_key` (then unchanged) or `external_id` (then replaced)."""
        identity = {"import_key": import_key} if import_key else {"external_id": external_id} if external_id else {}
        if not identity or (customer_id := self.find(**identity)) is None:
            try:
                with self._database.write() as connection:
                    row = {"label": label, "synthetic": False, "version": 1, "created_at": utc_now()} | identity
                    version = Version(connection.execute(customers.insert(), row).lastrowid, 1, household)
                    _insert(connection, version, None, transactions, import_report)
                    return version
            except sa.exc.IntegrityError:
                if not identity or (customer_id := self.find(**identity)) is None:  # not a racing duplicate
                    raise
        if import_key:
            return self.get(customer_id)
        return self.replace(customer_id, household, transactions=transactions, import_report=import_report)

    def create_synthetic(self, households: Sequence[Household]) -> None:
        """Invented customers, marked as such, in one transaction."""
        row = {"synthetic": True, "version": 1, "created_at": utc_now()}
        heads = [{"digest": household_digest(household)} for household in households]
        with self._database.write() as connection:
            made = [Version(connection.execute(customers.insert(), row).lastrowid, 1, it) for it in households]
            store.insert_versions(connection, list(zip(made, heads, strict=True)))

    def replace(
        self,
        customer_id: int,
        household: Household,
        *,
        transactions: Sequence[Transaction] | None = None,
        import_report: dict[str, Any] | None = None,
        based_on: int | None = None,
    ) -> Version:
        """A new version, unless nothing differs. `transactions=None` keeps the stored ones.

        A caller that merged into version `based_on` gets `Conflict` if another version has come since.
        """
        with self._database.write() as connection:
            latest = _latest_number(connection, customer_id, lock=True)
            previous = store.read_head(connection, customer_id, latest)
            same_ledger = previous and (
                transactions is None or store.same_transactions(connection, previous, transactions)
            )
            if previous and same_ledger and previous.digest == household_digest(household):
                return Version(customer_id, latest, household)
            if based_on not in (None, latest):
                raise Conflict(_text("changed_meanwhile"))
            version = Version(customer_id, latest + 1, household)
            _insert(connection, version, previous if same_ledger else None, transactions or (), import_report)
            connection.execute(customers.update().where(customers.c.id == customer_id), {"version": version.number})
            return version

    def get(self, customer_id: int, number: int | None = None) -> Version:
        """That version, or the latest."""
        with self._database.read() as connection:
            latest = _latest_number(connection, customer_id)
        return self._version(customer_id, number or latest)

    def find(self, *, import_key: str | None = None, external_id: str | None = None) -> int | None:
        match = customers.c.import_key == import_key if import_key else customers.c.external_id == (external_id or "")
        with self._database.read() as connection:
            found: int | None = connection.scalar(sa.select(customers.c.id).where(match))
        return found

    def transactions(self, version: Version) -> list[Transaction]:
        with self._database.read() as connection:
            head = store.read_head(connection, version.customer_id, version.number)
            if head is None or head.ledger_version is None:
                return []
            return store.read_transactions(connection, version.customer_id, head.ledger_version)

    def import_report(self, version: Version) -> dict[str, Any] | None:
        with self._database.read() as connection:
            head = store.read_head(connection, version.customer_id, version.number)
        return head.import_report if head else None

    def erase(self, connection: sa.Connection, customer_id: int) -> None:
        """Joins the caller's transaction, which erases the customer from every other table too."""
        _latest_number(connection, customer_id, lock=True)
        store.delete_versions(connection, customer_id)
        connection.execute(customers.delete().where(customers.c.id == customer_id))

    def _read_version(self, customer_id: int, number: int) -> Version:
        with self._database.read() as connection:
            version = store.read_version(connection, customer_id, number)
        if version is None:
            raise NotFound(_text("no_version", customer_id=customer_id, number=number))
        return version


def household_digest(household: Household) -> str:
    return hashlib.sha256(household.model_dump_json(exclude_defaults=True).encode()).hexdigest()


def _latest_number(connection: sa.Connection, customer_id: int, *, lock: bool = False) -> int:
    if not 0 < customer_id < 2**63:
        raise BadInput(Problem(_text("bad_customer_id"), Text.verbatim("customer_id")))
    query = sa.select(customers.c.version).where(customers.c.id == customer_id)
    number: int | None = connection.scalar(query.with_for_update() if lock else query)
    if number is None:
        raise NotFound(_text("no_customer", customer_id=customer_id))
    return number


def _insert(
    connection: sa.Connection,
    version: Version,
    ledger_of: sa.Row[Any] | None,
    transactions: Sequence[Transaction],
    import_report: dict[str, Any] | None,
) -> None:
    """`ledger_of` is the earlier version whose transactions this one shares."""
    columns: dict[str, Any] = {"digest": household_digest(version.household), "import_report": import_report}
    if ledger_of:
        columns["ledger_version"] = ledger_of.ledger_version
        columns["import_report"] = import_report or ledger_of.import_report
    elif transactions:
        columns["ledger_version"] = version.number
        store.insert_transactions(connection, version, transactions)
    store.insert_versions(connection, [(version, columns)])
