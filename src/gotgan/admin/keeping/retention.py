"""Deletes answers that are past their period. Each audit chain records that, and goes on verifying."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

import sqlalchemy as sa

from gotgan.admin.customers import scrubbing
from gotgan.advice.batch.tables import results as batch_results
from gotgan.advice.plans.tables import plans
from gotgan.base.clock import today
from gotgan.base.figures import Record
from gotgan.guards.compliance.tables import drafts
from gotgan.household.tables import customers
from gotgan.prepay.tables import confirmations
from gotgan.storage.audit import store as audit
from gotgan.storage.audit.links import Kind, subject_of
from gotgan.storage.audit.tables import chains, records, replies
from gotgan.storage.db import Database, utc_now
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.evidence.tables import graphs
from gotgan.storage.runs.parts import MissingPart, as_stored, unfold
from gotgan.storage.runs.tables import parts, runs

# A confirmation is what stops a transaction from being paid twice, and instalments run for years.
PAYMENTS_KEPT = timedelta(days=5 * 366)
_AT_ONCE = 200  # to a transaction, so that no writer waits long

_IS_PAYMENT = sa.exists().where(confirmations.c.run_id == runs.c.run_id)
_SAID = sa.and_(replies.c.chain_id == records.c.chain_id, replies.c.position == records.c.position)
_HAS_CONTENT = records.c.kind.in_([Kind.RUN.value, Kind.REPLY.value])
_NOT_EXPIRED = sa.and_(records.c.chain_id == chains.c.chain_id, records.c.position > chains.c.expired_through)


class Due(Record):
    before: datetime
    runs: int
    replies: int


@dataclass(frozen=True)
class Retention:
    database: Database
    evidence: Evidence

    def due(self, days: int) -> Due:
        before = utc_now() - timedelta(days=days)
        with self.database.read() as connection:
            old_runs = connection.scalar(sa.select(sa.func.count()).where(_old_run(before)))
            old_replies = connection.scalar(sa.select(sa.func.count()).where(_SAID, records.c.at < before))
        return Due(before=before, runs=old_runs or 0, replies=old_replies or 0)

    def expire(self, days: int) -> None:
        """Safe to interrupt, to repeat and to run in several processes: the chains say it first, then rows go."""
        before = utc_now() - timedelta(days=days)
        deleted = self._expire_chains(before)
        still_needed = sa.exists().where(records.c.run_id == runs.c.run_id, _NOT_EXPIRED, chains.c.salt.is_not(None))
        for run_ids in self._lots(runs.c.run_id, _old_run(before), ~still_needed):
            deleted = True
            self.evidence.forget(run_ids)
            self._delete(runs.c.run_id, run_ids)
        for ids in self._lots(drafts.c.id, drafts.c.written_at < before):
            self._delete(drafts.c.id, ids)
        deleted |= self._delete_unused_parts(before)
        gone = ~sa.exists().where(runs.c.run_id == batch_results.c.run_id)
        lapsed = (batch_results.c.on < before.date(), gone)
        for ids in self._lots(batch_results.c.customer_id, *lapsed):
            self._delete(batch_results.c.customer_id, ids, *lapsed)
        if self._end_empty_chains() or deleted:
            with self.database.write() as connection:
                scrubbing.owe(connection)

    def _expire_chains(self, before: datetime) -> bool:
        old = (_NOT_EXPIRED, _HAS_CONTENT, records.c.at < before)
        through = sa.select(sa.func.max(records.c.position)).where(*old).scalar_subquery()
        found = False
        for subjects in self._lots(chains.c.subject, chains.c.subject.is_not(None), sa.exists().where(*old)):
            found = True
            with self.database.write() as connection:
                query = sa.select(chains.c.subject, through).where(chains.c.subject.in_(subjects)).order_by("subject")
                for key, position in connection.execute(query).all():
                    audit.expire(connection, subject_of(key), position or 0)
        return found

    def _delete_unused_parts(self, before: datetime) -> bool:
        """A part is dated whenever a result names it, so only an old run that was spared can need an old one."""
        stale = parts.c.used_on < before.date() - timedelta(days=1)  # a run's parts may be from just before midnight
        found = False
        for customer_ids in self._lots(customers.c.id, sa.exists().where(parts.c.customer_id == customers.c.id, stale)):
            needed = set[str]()
            spared = (
                sa.select(*map(as_stored, (runs.c.result, graphs.c.nodes, graphs.c.edges)))
                .outerjoin_from(runs, graphs)
                .where(runs.c.customer_id.in_(customer_ids), runs.c.finished_at < before)
            )
            with self.database.read() as connection:
                for stored in filter(None, chain.from_iterable(connection.execute(spared).all())):
                    with suppress(MissingPart):  # erased meanwhile
                        unfold(connection, stored, needed)
                old = connection.scalars(sa.select(parts.c.digest).where(parts.c.customer_id.in_(customer_ids), stale))
                unused = sorted(set(old) - needed)
            for start in range(0, len(unused), _AT_ONCE):
                self._delete(parts.c.digest, unused[start : start + _AT_ONCE], stale)
            found |= bool(unused)
        return found

    def _end_empty_chains(self) -> bool:
        """Of a card chat, once nothing is left of it but the name that the chain goes by."""
        live = sa.exists().where(_NOT_EXPIRED, _HAS_CONTENT)
        paid = sa.exists().where(records.c.chain_id == chains.c.chain_id, runs.c.run_id == records.c.run_id)
        empty = (chains.c.subject.is_not(None), chains.c.customer_id.is_(None), ~live, ~paid)
        found = False
        for subjects in self._lots(chains.c.subject, *empty):
            found = True
            with self.database.write() as connection:
                theirs = sa.select(chains.c.subject).where(chains.c.subject.in_(subjects))
                connection.execute(theirs.with_for_update())  # and then looked at again, as one may have come back
                for key in connection.scalars(theirs.where(*empty)).all():
                    audit.erase(connection, subject_of(key))
        return found

    def _lots(self, key: sa.Column[Any], *conditions: sa.ColumnElement[bool]) -> Iterator[Sequence[Any]]:
        following = query = sa.select(key).where(*conditions).order_by(key).limit(_AT_ONCE)
        while True:
            with self.database.read() as connection:
                keys = connection.scalars(following).all()
            if not keys:
                return
            yield keys
            following = query.where(key > keys[-1])

    def _delete(self, key: sa.Column[Any], keys: Sequence[Any], *still: sa.ColumnElement[bool]) -> None:
        with self.database.write() as connection:
            connection.execute(key.table.delete().where(key.in_(keys), *still))


def _old_run(before: datetime) -> sa.ColumnElement[bool]:
    no_payment = ~_IS_PAYMENT | (runs.c.finished_at < utc_now() - PAYMENTS_KEPT)
    reused_since = sa.exists().where(replies.c.run_id == runs.c.run_id, _SAID, records.c.at >= before)
    return sa.and_(runs.c.finished_at < before, no_payment, ~reused_since, ~_is_standing_plan())


def _is_standing_plan() -> sa.ColumnElement[bool]:
    """The call list, and what a new plan says has changed, both read the plan that no later one has replaced."""
    later = plans.alias("later").c
    replaced = sa.exists().where(
        later.customer_id == plans.c.customer_id, later.run_id > plans.c.run_id, later.on.between(plans.c.on, today())
    )
    return sa.exists().where(plans.c.run_id == runs.c.run_id, ~replaced)
