"""Saves, lists and deletes a customer's scenarios."""

from typing import Annotated

import sqlalchemy as sa
from pydantic import StringConstraints

from gotgan.advice.scenarios.tables import saved
from gotgan.base.errors import Conflict
from gotgan.base.messages import Catalog
from gotgan.base.privacy import mask
from gotgan.base.validation import Input
from gotgan.household.tables import customers
from gotgan.retirement.changes import Changes
from gotgan.storage.db import Database

_text = Catalog(__file__)

MOST_SAVED = 12


class SavedScenario(Input):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    changes: Changes


class Scenarios:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, customer_id: int, scenario: SavedScenario) -> None:
        """Saving the same again changes nothing, and another scenario is never overwritten."""
        name, changes = mask(scenario.name).text[:60], scenario.changes.masked()
        with self._database.write() as connection:
            # Saves for one customer take turns, so that two at once cannot pass the checks below.
            connection.execute(sa.select(customers.c.id).where(customers.c.id == customer_id).with_for_update())
            existing = {it.name: it.changes for it in saved_by(connection, customer_id)}
            if name in existing:
                if existing[name] != changes:
                    raise Conflict(_text("name_taken"))
            elif len(existing) >= MOST_SAVED:
                raise Conflict(_text("too_many", most=MOST_SAVED))
            else:
                connection.execute(saved.insert(), {"customer_id": customer_id, "name": name, "changes": changes})

    def of(self, customer_id: int) -> list[SavedScenario]:
        with self._database.read() as connection:
            return saved_by(connection, customer_id)

    def delete(self, customer_id: int, name: str) -> SavedScenario | None:
        """Gives what it deleted, which saving puts back."""
        with self._database.write() as connection:
            gone = next((it for it in saved_by(connection, customer_id) if it.name == name), None)
            connection.execute(saved.delete().where(saved.c.customer_id == customer_id, saved.c.name == name))
        return gone


def saved_by(connection: sa.Connection, customer_id: int) -> list[SavedScenario]:
    query = sa.select(saved.c.name, saved.c.changes).where(saved.c.customer_id == customer_id).order_by(saved.c.name)
    return [SavedScenario(name=row.name, changes=row.changes) for row in connection.execute(query)]
