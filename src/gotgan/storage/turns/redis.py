"""Turns in Redis, with plain commands only, so that Valkey and managed servers work too.

A conversation is one hash, which holds its replies as well, so that they all expire at once.
Its lease is a key of its own, timed by the server. Every key has the same hash tag, since a server that
spreads keys over slots refuses a transaction across them.

A database that is restored while Redis lives on may give a customer's id to somebody else. So a conversation also
holds its customer's stamp, and one whose stamp is not that of today's holder of the id is dropped on sight.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import redis

from gotgan.base.errors import NotConfigured, Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.storage.turns.store import UNANSWERED, Claim, Reply, Seen, Transcript, customer_of

_text = Catalog(__file__)

_TIMEOUT_SECONDS = 5
_REPLY = "reply:"


class RedisTurnStore:
    def __init__(self, url: str, stamp_of: Callable[[int], str], *, lease_seconds: float, idle_seconds: float) -> None:
        try:
            self._server: Any = redis.Redis.from_url(
                url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
            )
        except ValueError:
            raise NotConfigured(_text("bad_redis_url")) from None
        self._stamp_of = stamp_of
        self._lease_ms = round(lease_seconds * 1000)
        self._idle_ms = round(idle_seconds * 1000)

    def look(self, conversation: str, message_id: str) -> Seen | None:
        with _reachable(), self._server.pipeline() as together:
            together.hmget(_hash(conversation), "revision", "owner", "customer", "stamp", "state", _REPLY + message_id)
            (revision, owner, customer, stamp, state, reply), held = together.exists(_lease(conversation)).execute()
        if revision is None:
            return None
        if stamp and stamp != self._stamp(_word(customer)):
            with _reachable():
                self._server.delete(_hash(conversation), _lease(conversation))
            return None
        stored = None if reply is None else _unpack(message_id, reply)[1]
        return Seen(revision.decode(), _word(owner), _word(customer), bool(held), None if stored else state, stored)

    def claim(self, claim: Claim, seen: Seen | None) -> bool:
        key, lease, parties = _hash(claim.conversation), _lease(claim.conversation), self._parties(claim)

        def take(pipe: Any) -> bool:
            if pipe.exists(lease) or _word(pipe.hget(key, "revision")) != (seen and seen.revision):
                return False
            pipe.multi()
            pipe.hset(key, mapping=parties | {"revision": seen.revision if seen else UNANSWERED})
            pipe.set(lease, claim.holder, px=self._lease_ms)
            self._keep(pipe, claim, self._lease_ms + self._idle_ms)
            return True

        return self._atomically(claim, take)

    def renew(self, claim: Claim) -> None:
        self._as_holder(claim, self._extend)

    def commit(self, claim: Claim, reply: Reply, state: bytes | None) -> bool:
        def store(pipe: Any, claim: Claim) -> None:
            fields = self._parties(claim) | {"revision": claim.holder, _REPLY + reply.message_id: _pack(reply)}
            pipe.multi()
            pipe.hset(_hash(claim.conversation), mapping=fields | ({} if state is None else {"state": state}))
            pipe.delete(_lease(claim.conversation))
            self._keep(pipe, claim, self._idle_ms)

        return self._as_holder(claim, store)

    def release(self, claim: Claim) -> None:
        def free(pipe: Any, claim: Claim) -> None:
            key = _hash(claim.conversation)
            unanswered = not pipe.hget(key, "revision")
            pipe.multi()
            pipe.delete(_lease(claim.conversation), *([key] if unanswered else []))
            if unanswered and claim.customer is not None:
                pipe.srem(_index(claim.customer), claim.conversation)

        self._as_holder(claim, free)

    def sweep(self) -> int:
        """Redis expires conversations itself. The ping lets whoever sweeps notice an outage."""
        with _reachable():
            self._server.ping()
        return 0

    def transcripts(self, customer: str) -> list[Transcript]:
        with _reachable():
            return [transcript for _, transcript in filter(None, map(self._read, self._conversations_of(customer)))]

    def everything(self) -> Iterator[tuple[Claim, Transcript, float]]:
        """For a backup: each conversation's last claim, what it holds, and the seconds until it falls idle."""
        with _reachable():
            for key in set(self._server.scan_iter(_hash("*"), count=1000)):  # a scan may give a key twice
                if found := self._read(key.decode().removeprefix(_hash(""))):
                    yield *found, self._server.pttl(key) / 1000

    def erase(self, customer: str) -> None:
        with _reachable():
            theirs = self._conversations_of(customer)
            self._server.delete(_index(customer), *map(_hash, theirs), *map(_lease, theirs))

    def eviction_policy(self) -> str | None:
        """The policy by which the server drops keys when it is full, if it does."""
        with _reachable():
            memory = self._server.info("memory")  # managed servers forbid CONFIG
        policy: str = memory.get("maxmemory_policy", "noeviction")
        return policy if memory.get("maxmemory") and policy != "noeviction" else None

    def close(self) -> None:
        self._server.close()

    def _read(self, conversation: str) -> tuple[Claim, Transcript] | None:
        fields = {name.decode(): value for name, value in self._server.hgetall(_hash(conversation)).items()}
        revision, owner, customer = (_word(fields.get(name)) for name in ("revision", "owner", "customer"))
        if revision is None or fields.get("stamp") not in (None, self._stamp(customer)):
            return None
        timed = (_unpack(name[len(_REPLY) :], it) for name, it in fields.items() if name.startswith(_REPLY))
        replies = [reply for _, reply in sorted(timed, key=lambda pair: pair[0])]
        return Claim(conversation, revision, owner, customer), Transcript(conversation, fields.get("state"), replies)

    def _conversations_of(self, customer: str) -> list[str]:
        # The index can outlive a conversation, whose session id another customer may have used since.
        listed = sorted(member.decode() for member in self._server.smembers(_index(customer)))
        theirs = [it for it in listed if _word(self._server.hget(_hash(it), "customer")) == customer]
        revision, named = self._server.hmget(_hash(own_id := str(customer_of(customer))), "revision", "customer")
        return theirs + [own_id] * (revision is not None and named is None)

    def _stamp(self, customer: str | None) -> bytes | None:
        """The caller's own reference needs none: a restore does not change whom it names."""
        named = customer and customer_of(customer)
        return f"@{self._stamp_of(named)}".encode() if isinstance(named, int) else None

    def _parties(self, claim: Claim) -> dict[str, Any]:
        """Written with the reply too: were the hash evicted meanwhile, it would come back as nobody's."""
        parties = {"owner": claim.owner, "customer": claim.customer, "stamp": self._stamp(claim.customer)}
        return {name: value for name, value in parties.items() if value is not None}

    def _extend(self, pipe: Any, claim: Claim) -> None:
        pipe.multi()
        pipe.pexpire(_lease(claim.conversation), self._lease_ms)
        self._keep(pipe, claim, self._lease_ms + self._idle_ms)

    def _keep(self, pipe: Any, claim: Claim, milliseconds: int) -> None:
        pipe.pexpire(_hash(claim.conversation), milliseconds)
        if claim.customer is not None:
            pipe.sadd(_index(claim.customer), claim.conversation)
            pipe.pexpire(_index(claim.customer), self._lease_ms + self._idle_ms)

    def _as_holder(self, claim: Claim, write: Callable[[Any, Claim], None]) -> bool:
        def if_held(pipe: Any) -> bool:
            if _word(pipe.get(_lease(claim.conversation))) != claim.holder:
                return False
            write(pipe, claim)
            return True

        return self._atomically(claim, if_held)

    def _atomically(self, claim: Claim, step: Callable[[Any], bool]) -> bool:
        """Runs `step` again whenever the conversation changed between its reads and its writes."""
        watched = _hash(claim.conversation), _lease(claim.conversation)
        with _reachable():
            return bool(self._server.transaction(step, *watched, value_from_callable=True))


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        log.error("redis_unavailable", **describe(error))
        raise Unavailable(_text("redis_unavailable")) from error


def _hash(conversation: str) -> str:
    return f"{{gotgan}}:conversation:{conversation}"


def _lease(conversation: str) -> str:
    return f"{{gotgan}}:lease:{conversation}"


def _index(customer: str) -> str:
    return f"{{gotgan}}:conversations-of:{customer}"


def _word(value: bytes | None) -> str | None:
    return None if value is None else value.decode()


def _pack(reply: Reply) -> bytes:
    return f"{time.time_ns()} {reply.fingerprint} ".encode() + reply.body


def _unpack(message_id: str, packed: bytes) -> tuple[int, Reply]:
    stored_at, fingerprint, body = packed.split(b" ", 2)
    return int(stored_at), Reply(message_id, fingerprint.decode(), body)
