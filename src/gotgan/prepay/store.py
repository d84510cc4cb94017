"""Confirmations in SQL."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from gotgan.prepay.tables import confirmations
from gotgan.runs.tables import runs


@dataclass(frozen=True, slots=True)
class Confirmation:
    confirmation_id: str
    slot: str
    run_id: int
    session_id: str
    owner: str | None
    customer_ref: str | None
    message_id: str
    fingerprint: str
    tx_ids: list[str]
    reply: bytes
    created_at: datetime


_c = confirmations.c
_OF_SESSION = (
    sa.select(*_c[tuple(field.name for field in fields(Confirmation))])
    .where(_c.session_id == sa.bindparam("session"), _c.created_at > sa.bindparam("since"))
    .order_by(_c.created_at)
)


def insert(connection: sa.Connection, confirmation: Confirmation) -> None:
    connection.execute(confirmations.insert(), asdict(confirmation))


def of_session(connection: sa.Connection, session_id: str, since: datetime) -> list[Confirmation]:
    return [Confirmation(*row) for row in connection.execute(_OF_SESSION, {"session": session_id, "since": since})]


def export(connection: sa.Connection, customer_ref: str) -> list[dict[str, Any]]:
    query = sa.select(_c.reply, _c.created_at).where(_c.customer_ref == customer_ref).order_by(_c.created_at)
    return [from_json(reply) | {"confirmed_at": at.isoformat()} for reply, at in connection.execute(query)]


def erase(connection: sa.Connection, customer_ref: str) -> None:
    """Deleting a run deletes its confirmation."""
    theirs = connection.scalars(sa.select(_c.run_id).where(_c.customer_ref == customer_ref)).all()
    connection.execute(runs.delete().where(runs.c.run_id.in_(theirs)))
