"""What SQL is the authority on: the confirmations, and which turn of a session came last."""

import hashlib
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from gotgan.prepay.tables import confirmations, sessions
from gotgan.storage.runs.tables import runs


@dataclass(frozen=True, slots=True)
class Confirmation:
    confirmation_id: str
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
_this_session = sessions.c.session_digest == sa.bindparam("session")
_LAST_TURN = sa.select(sessions.c.last_turn).where(_this_session)
_FOLLOW = sessions.update().where(_this_session, sessions.c.last_turn == sa.bindparam("after"))


def last_turn(connection: sa.Connection, session_id: str) -> str | None:
    return connection.execute(_LAST_TURN, {"session": _digest(session_id)}).scalar_one_or_none()


def follow(connection: sa.Connection, session_id: str, turn: str, *, after: str | None, now: datetime) -> bool:
    """Makes `turn` the session's last, unless the last is no longer `after`."""
    session, row = _digest(session_id), {"last_turn": turn, "updated_at": now}
    if after:
        return connection.execute(_FOLLOW, row | {"session": session, "after": after}).rowcount == 1
    try:
        connection.execute(sessions.insert(), row | {"session_digest": session})
    except sa.exc.IntegrityError:
        return False
    return True


def forget_sessions(connection: sa.Connection, idle_since: datetime) -> int:
    return connection.execute(sessions.delete().where(sessions.c.updated_at < idle_since)).rowcount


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


def _digest(session_id: str) -> str:
    """The caller's id may name its customer, and erasure could not find it here."""
    return hashlib.sha256(session_id.encode()).hexdigest()
