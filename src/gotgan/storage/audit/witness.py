"""Puts results and replies on the audit chains."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from gotgan.storage.audit.links import Kind, run_content
from gotgan.storage.audit.store import Entry, append
from gotgan.storage.db import Database
from gotgan.storage.runs.model import NewRun
from gotgan.storage.turns import Customer, Turn

_KEPT_OF_A_REPLY = ("run_id", "status", "reply", "confirmation_id")


def witness_results(connection: sa.Connection, done: Sequence[tuple[int, NewRun, bytes]]) -> None:
    """A card prepayment knows its customer only by the caller's reference. Company research has none."""
    entries = []
    for run_id, new, result in done:
        if subject := new.customer_id or new.input.get("customer_ref"):
            content = run_content(new.customer_id, new.household_version, to_json(new.input), result)
            entries.append(Entry(subject, Kind.RUN, content, run_id))
    append(connection, entries)


def reply_witness(database: Database, *, flush: bool = True) -> Callable[[Customer, Turn, bytes], None]:
    """Called before a reply is stored: a crash can leave a record of words never sent, but not the reverse."""

    def witness(customer: Customer, turn: Turn, reply: bytes) -> None:
        document = from_json(reply)
        fields = document | (document.get("chat") or {})
        said = {name: fields[name] for name in _KEPT_OF_A_REPLY if fields.get(name) is not None}
        content = to_json({"conversation": turn.conversation, "message_id": turn.message_id} | said)
        with database.write(flush=flush) as connection:
            append(connection, [Entry(customer, Kind.REPLY, content)])

    return witness
