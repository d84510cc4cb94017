"""Looks records up for an auditor."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json

from gotgan.storage.audit.links import Subject, subject_key, subject_of
from gotgan.storage.audit.tables import chains, records, replies
from gotgan.storage.runs.tables import runs

_SAME_PLACE = sa.and_(replies.c.chain_id == records.c.chain_id, replies.c.position == records.c.position)
_REPLIES = (
    sa.select(replies.c.reference, chains.c.subject, records.c.at, replies.c.content)
    .select_from(chains.join(records).join(replies, _SAME_PLACE))
    .where(replies.c.reference.is_not(None))
)
# A chat's run is found through its reply, and a child through its parent.
_REPORTS = (
    sa.select(runs.c.run_id, runs.c.kind, chains.c.subject, records.c.at)
    .select_from(chains.join(records).join(runs, runs.c.run_id == records.c.run_id))
    .where(runs.c.parent_id.is_(None), ~sa.exists().where(replies.c.run_id == runs.c.run_id))
)
_MOST_REPLIES_OF_A_RUN = 50


class RecordedReply(NamedTuple):
    reference: str
    subject: Subject
    at: datetime
    content: dict[str, Any]


class RecordedReport(NamedTuple):
    run_id: int
    kind: str
    subject: Subject
    at: datetime


def replies_with(connection: sa.Connection, **equal_to: object) -> list[RecordedReply]:
    """By `reference`, `run_id` or `proposal_id`, oldest first."""
    query = _REPLIES.where(*(replies.c[name] == value for name, value in equal_to.items()))
    return [_reply(row) for row in connection.execute(query.order_by(records.c.at).limit(_MOST_REPLIES_OF_A_RUN))]


def shown_to(
    connection: sa.Connection, subjects: Sequence[Subject], since: datetime | None, before: datetime | None, limit: int
) -> list[RecordedReply | RecordedReport]:
    """Newest first."""
    theirs: list[sa.ColumnElement[bool]] = [chains.c.subject.in_(map(subject_key, subjects))]
    theirs += [records.c.at >= since] if since else []
    theirs += [records.c.at < before] if before else []
    said, reported = (
        connection.execute(query.where(*theirs).order_by(records.c.at.desc()).limit(limit)).all()
        for query in (_REPLIES, _REPORTS)
    )
    found: list[RecordedReply | RecordedReport] = [*map(_reply, said)]
    found += [RecordedReport(it.run_id, it.kind, subject_of(it.subject), it.at) for it in reported]
    return sorted(found, key=lambda it: it.at, reverse=True)[:limit]


def _reply(row: sa.Row[Any, Any, Any, Any]) -> RecordedReply:
    return RecordedReply(row.reference, subject_of(row.subject), row.at, from_json(row.content))
