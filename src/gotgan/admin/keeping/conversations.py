"""A backup holds conversations in its tables. These carry them there from Redis, and back."""

import sqlite3
import uuid
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

import sqlalchemy as sa

from gotgan.base.errors import NotFound
from gotgan.storage.audit.links import TIME_FORMAT
from gotgan.storage.db import Database, utc_now
from gotgan.storage.runs import store as run_store
from gotgan.storage.turns import TurnStore
from gotgan.storage.turns.packing import pack, unpack
from gotgan.storage.turns.store import Claim, Reply
from gotgan.storage.turns.tables import conversations, replies, states

if TYPE_CHECKING:
    from gotgan.storage.turns.redis import RedisTurnStore


def out_of_redis(redis: "RedisTurnStore", copy: sqlite3.Connection) -> None:
    """Not those of a customer who came after the copy was taken."""
    known, now = {f"id:{it}" for (it,) in copy.execute("SELECT id FROM customers")}, utc_now()
    for table in replies, states, conversations:  # from before Redis was switched on
        copy.execute(f"DELETE FROM {table.name}")
    for claim, transcript, seconds_left in redis.everything():
        if (claim.customer or "").startswith("id:") and claim.customer not in known:
            continue
        until = (now + timedelta(seconds=seconds_left)).strftime(TIME_FORMAT)
        head = claim.conversation, claim.owner, claim.customer, claim.holder, until
        copy.execute("INSERT INTO conversations (id, owner, customer, revision, expires_at) VALUES (?,?,?,?,?)", head)
        copy.execute("INSERT INTO conversation_states VALUES (?, ?)", (claim.conversation, transcript.state))
        for place, it in enumerate(transcript.replies):
            at = (now + timedelta(microseconds=place)).strftime(TIME_FORMAT)
            row = claim.conversation, it.message_id, it.fingerprint, it.body, at
            copy.execute("INSERT INTO conversation_replies VALUES (?, ?, ?, ?, ?)", row)


def into_redis(database: Database, redis: TurnStore) -> None:
    """One that Redis still has is further on, and is left as it is."""
    live = sa.select(conversations, states.c.state).join(states).where(conversations.c.expires_at > utc_now())
    with database.read() as connection:
        for head in connection.execute(live).all():
            if redis.look(head.id, ""):
                continue
            said = replies.select().where(replies.c.conversation_id == head.id).order_by(replies.c.created_at)
            for it in connection.execute(said).all():
                with suppress(NotFound):  # retention took its run
                    body = unpack(it.body, lambda run_id: run_store.result_text(connection, run_id))
                    claim = Claim(head.id, uuid.uuid4().hex, head.owner, head.customer)
                    if redis.claim(claim, redis.look(head.id, it.message_id)):
                        redis.commit(claim, Reply(it.message_id, it.fingerprint, pack(body, lambda _: b"")), head.state)
    with database.write() as connection:  # erasure will look for them in Redis
        connection.execute(conversations.delete())
