"""Erases a customer from every store."""

from dataclasses import dataclass

import sqlalchemy as sa

from gotgan.admin.customers import scrubbing
from gotgan.admin.customers.directory import Directory, wording
from gotgan.base.errors import NotFound
from gotgan.base.telemetry import log
from gotgan.household.service import Households
from gotgan.household.tables import customers
from gotgan.prepay import store as confirmations
from gotgan.storage.audit import store as audit
from gotgan.storage.audit.links import Subject
from gotgan.storage.db import Database
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.runs import store as run_store
from gotgan.storage.turns import Turns, fences


@dataclass(frozen=True)
class Erasure:
    database: Database
    directory: Directory
    households: Households
    evidence: Evidence
    turns: Turns

    def erase(self, who: Subject) -> None:
        """The other servers come first: if one is down, the customer is still there to be erased on a second try."""
        names = self.directory.names_of(who)
        # A later message of a card chat need not name its customer, so the conversation is fenced as well.
        talks = [it["conversation"] for name in names if isinstance(name, str) for it in self.turns.export(name)]
        if isinstance(names[0], str) and not talks and not self._is_on_record(names[0]):
            raise NotFound(wording("nothing_held"))  # so that a mistyped id is not reported as erased
        with fences.closed(self.database, [*names, *talks]):
            self._erase_outside(names)
            with self.database.write() as connection:
                for name in names:
                    self._erase_rows(connection, name)
                scrubbing.owe(connection)
            self._erase_outside(names)  # whatever a request in flight wrote meanwhile
        scrubbing.scrub(self.database)
        log.info("customer_erased", customer_id=names[0] if isinstance(names[0], int) else None)

    def _is_on_record(self, reference: str) -> bool:
        with self.database.read() as connection:
            return bool(confirmations.export(connection, reference) or audit.trail(connection, [reference]))

    def _erase_outside(self, names: list[Subject]) -> None:
        for name in names:
            self.turns.erase(name)
            if isinstance(name, int):
                self.evidence.erase(name)

    def _erase_rows(self, connection: sa.Connection, name: Subject) -> None:
        if isinstance(name, str):
            confirmations.erase(connection, name)
            audit.erase(connection, name)
            return
        # Locked first, so that no run can start between the deletion of their runs and of their row.
        connection.execute(sa.select(customers.c.id).where(customers.c.id == name).with_for_update())
        run_store.delete_of_customer(connection, name)
        audit.erase(connection, name)
        self.households.erase(connection, name)
