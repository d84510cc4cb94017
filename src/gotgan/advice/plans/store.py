"""The statements behind plans, decisions and the call list. Each joins the caller's transaction."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from gotgan.advice.plans.calls import spans
from gotgan.advice.plans.model import Draft, Status, Step
from gotgan.advice.plans.tables import calls, decisions, plans
from gotgan.base.figures import Record
from gotgan.household.tables import customers
from gotgan.storage.db import utc_now


class Decision(Record):
    action_id: str
    status: Status
    on: date
    decided_at: datetime
    made_version: int | None = None
    step: Step


class Latest(NamedTuple):
    run_id: int
    on: date


def latest(connection: sa.Connection, customer_id: int, until: date | None = None) -> Latest | None:
    """The plan of the latest date up to `until`; or, without that, the one given last."""
    query = sa.select(plans.c.run_id, plans.c.on).where(plans.c.customer_id == customer_id)
    if until:
        query = query.where(plans.c.on <= until).order_by(plans.c.on.desc())
    else:
        query = query.order_by(plans.c.given_at.desc())
    row = connection.execute(query.order_by(plans.c.run_id.desc()).limit(1)).first()
    return Latest(*row) if row else None


def recent(connection: sa.Connection, customer_id: int, count: int) -> Sequence[int]:
    """Run ids, of the plan given last first."""
    query = sa.select(plans.c.run_id).where(plans.c.customer_id == customer_id)
    return connection.scalars(query.order_by(plans.c.given_at.desc(), plans.c.run_id.desc()).limit(count)).all()


def add(connection: sa.Connection, run_id: int, customer_id: int, on: date) -> None:
    connection.execute(plans.insert(), {"run_id": run_id, "customer_id": customer_id, "on": on, "given_at": utc_now()})


def give_again(connection: sa.Connection, run_id: int) -> None:
    connection.execute(plans.update().where(plans.c.run_id == run_id).values(given_at=utc_now()))


def shown_last(connection: sa.Connection, customer_id: int) -> int | None:
    query = sa.select(plans.c.run_id).where(plans.c.customer_id == customer_id, plans.c.shown_at.is_not(None))
    run_id: int | None = connection.scalar(query.order_by(plans.c.shown_at.desc()).limit(1))
    return run_id


def show(connection: sa.Connection, run_id: int) -> None:
    connection.execute(plans.update().where(plans.c.run_id == run_id).values(shown_at=utc_now()))


def list_calls(connection: sa.Connection, run_id: int, customer_id: int, on: date, draft: Draft, today: date) -> None:
    """A plan for a later date leaves the calls of the months before it."""
    outdated = sa.or_(calls.c.month >= _month(on), calls.c.month < _month(min(on, today)))
    connection.execute(calls.delete().where(calls.c.customer_id == customer_id, outdated))
    whose = {"customer_id": customer_id, "run_id": run_id}
    rows = [
        whose
        | {"first_day": it.first_day, "last_day": it.last_day, "month": _month(it.first_day), "place": -it.at_stake}
        for it in spans(draft, on)
    ]
    if rows:
        connection.execute(calls.insert(), rows)


def decided(connection: sa.Connection, customer_id: int) -> list[Decision]:
    query = decisions.select().where(decisions.c.customer_id == customer_id).order_by(decisions.c.decided_at.desc())
    return [Decision.model_validate(row) for row in connection.execute(query).mappings()]


def forget(connection: sa.Connection, customer_id: int, action_id: str) -> None:
    """Never one that is done."""
    mine = (decisions.c.customer_id == customer_id, decisions.c.action_id == action_id)
    connection.execute(decisions.delete().where(*mine, decisions.c.status != Status.DONE.value))


def decide(connection: sa.Connection, customer_id: int, decision: Decision) -> None:
    """Raises `IntegrityError` if the action is done already."""
    forget(connection, customer_id, decision.action_id)
    step = decision.step.model_dump(mode="json", exclude_defaults=True)
    row = dict(decision) | {"customer_id": customer_id, "status": decision.status.value, "step": step}
    connection.execute(decisions.insert(), row)


def to_call(connection: sa.Connection, on: date, after: tuple[int, int] | None, limit: int) -> Sequence[Any]:
    query = (
        sa.select(calls.c.customer_id, calls.c.run_id, calls.c.place, customers.c.label, customers.c.external_id)
        .join(customers, customers.c.id == calls.c.customer_id)
        .where(calls.c.month == _month(on), calls.c.first_day <= on, calls.c.last_day >= on)
    )
    if after:
        place, customer_id = after
        query = query.where(calls.c.place >= place, sa.or_(calls.c.place > place, calls.c.customer_id > customer_id))
    return connection.execute(query.order_by(calls.c.place, calls.c.customer_id).limit(limit)).all()


def _month(day: date) -> int:
    return 12 * day.year + day.month - 1
