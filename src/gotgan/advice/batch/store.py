"""What is left to do in a shard, and what a date's batch came to."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from gotgan.advice.batch.tables import results
from gotgan.base.figures import Record
from gotgan.household.tables import customers
from gotgan.storage.runs.model import Failure

_MOST_LISTED = 20


class Worse(Record):
    customer_id: int
    run_id: int
    previous_score: int
    score: int


class SetAside(Record):
    customer_id: int
    error: Failure


class BatchSummary(Record):
    on: date
    diagnosed: int = Field(description="For this date, in this batch or an earlier one")
    planned: int
    set_aside: int
    got_worse: int = Field(description="Since the latest earlier batch")
    largest_falls: list[Worse]
    first_set_aside: list[SetAside]


def id_range(connection: sa.Connection) -> tuple[int, int, int]:
    """The first and last customer id, and how many customers there are."""
    first, last, count = connection.execute(
        sa.select(sa.func.min(customers.c.id), sa.func.max(customers.c.id), sa.func.count())
    ).one()
    return first or 1, last or 0, count


def undiagnosed(connection: sa.Connection, on: date, first_id: int, last_id: int) -> list[tuple[int, int]]:
    """(customer, latest version) of those with no diagnosis of that version for the date."""
    done = sa.exists().where(
        results.c.customer_id == customers.c.id,
        results.c.on == on,
        results.c.household_version == customers.c.version,
        results.c.run_id.is_not(None),
    )
    query = sa.select(customers.c.id, customers.c.version).where(customers.c.id.between(first_id, last_id), ~done)
    return [(row.id, row.version) for row in connection.execute(query.order_by(customers.c.id))]


def versions(connection: sa.Connection, first_id: int, last_id: int) -> list[tuple[int, int]]:
    """(customer, latest version)."""
    query = sa.select(customers.c.id, customers.c.version).where(customers.c.id.between(first_id, last_id))
    return [(row.id, row.version) for row in connection.execute(query)]


def unplanned(connection: sa.Connection, on: date, first_id: int, last_id: int) -> list[int]:
    """Those diagnosed for the date, and not yet planned."""
    diagnosed = (results.c.customer_id.between(first_id, last_id), results.c.on == on, results.c.run_id.is_not(None))
    return list(connection.scalars(sa.select(results.c.customer_id).where(*diagnosed, results.c.plan_run_id.is_(None))))


def unreached(connection: sa.Connection, on: date, last_id: int) -> int:
    reached = sa.exists().where(results.c.customer_id == customers.c.id, results.c.on == on)
    return connection.scalar(sa.select(sa.func.count()).where(customers.c.id <= last_id, ~reached)) or 0


def previous_scores(connection: sa.Connection, on: date, first_id: int, last_id: int) -> dict[int, int]:
    scored = (results.c.customer_id.between(first_id, last_id), results.c.on < on, results.c.score.is_not(None))
    latest = sa.select(results.c.customer_id, sa.func.max(results.c.on).label("on")).where(*scored)
    each = latest.group_by(results.c.customer_id).subquery()
    same_row = sa.and_(results.c.customer_id == each.c.customer_id, results.c.on == each.c.on)
    rows = connection.execute(sa.select(results.c.customer_id, results.c.score).join(each, same_row))
    return {row.customer_id: row.score for row in rows}


def replace(connection: sa.Connection, on: date, rows: Sequence[dict[str, Any]]) -> None:
    outdated = results.c.customer_id.in_([row["customer_id"] for row in rows])
    connection.execute(results.delete().where(outdated, results.c.on == on))
    connection.execute(results.insert(), [dict.fromkeys(results.c.keys()) | row | {"on": on} for row in rows])


def note_plan(connection: sa.Connection, on: date, customer_id: int, **columns: Any) -> None:
    connection.execute(results.update().where(results.c.customer_id == customer_id, results.c.on == on), columns)


def dealt_with(connection: sa.Connection, on: date, *, planned: bool) -> int:
    finished = [sa.or_(results.c.plan_run_id.is_not(None), results.c.error.is_not(None))] if planned else []
    return connection.scalar(sa.select(sa.func.count()).where(results.c.on == on, *finished)) or 0


def summary(connection: sa.Connection, on: date) -> BatchSummary:
    fall = results.c.previous_score - results.c.score
    counted: dict[str, sa.ColumnElement[Any]] = {
        "diagnosed": results.c.run_id,
        "planned": results.c.plan_run_id,
        "set_aside": results.c.error,
        "got_worse": sa.case((fall > 0, 1)),
    }
    that_day = results.c.on == on
    counts = sa.select(*(sa.func.count(column).label(name) for name, column in counted.items())).where(that_day)
    totals = connection.execute(counts).mappings().one()
    listed = results.select().where(that_day).limit(_MOST_LISTED)
    falls = connection.execute(listed.where(fall > 0).order_by(fall.desc(), results.c.customer_id))
    failures = connection.execute(listed.where(results.c.error.is_not(None)).order_by(results.c.customer_id))
    return BatchSummary(
        on=on,
        **totals,
        largest_falls=[Worse.model_validate(row) for row in falls.mappings()],
        first_set_aside=[SetAside.model_validate(row) for row in failures.mappings()],
    )
