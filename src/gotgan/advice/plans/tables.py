"""A plan is a run. These hold what became of its actions, and the months in which its customer should be called."""

import sqlalchemy as sa

from gotgan.storage.db import Document, Instant, RowId, table


def _customer(**options: bool) -> sa.Column[int]:
    return sa.Column("customer_id", RowId, sa.ForeignKey("customers.id", ondelete="CASCADE"), **options)  # type: ignore[arg-type]


def _run(**options: bool) -> sa.Column[int]:
    return sa.Column("run_id", RowId, sa.ForeignKey("analysis_runs.run_id", ondelete="CASCADE"), **options)  # type: ignore[arg-type]


plans = table(
    "action_plans",
    _run(primary_key=True, autoincrement=False),
    _customer(nullable=False),
    sa.Column("on", sa.Date, nullable=False),
    sa.Column("given_at", Instant, nullable=False),  # last, since a stored plan is given again
    sa.Column("shown_at", Instant),  # last; a batch makes plans that nobody has seen
    sa.Index(None, "customer_id", "on"),
)

decisions = table(
    "action_decisions",
    _customer(primary_key=True),
    sa.Column("action_id", sa.String(64), primary_key=True),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("on", sa.Date, nullable=False),
    sa.Column("decided_at", Instant, nullable=False),
    sa.Column("made_version", sa.Integer),  # of the household, where doing it changed that
    sa.Column("step", Document, nullable=False),
)

# A span lies within one month, so that a day's list is the head of one range of the index.
calls = table(
    "plan_calls",
    _customer(primary_key=True),
    sa.Column("first_day", sa.Date, primary_key=True),
    sa.Column("last_day", sa.Date, nullable=False),
    sa.Column("month", sa.Integer, nullable=False),
    sa.Column("place", sa.BigInteger, nullable=False),  # what is at stake, negated: the most pressing is the least
    _run(nullable=False, index=True),
    sa.Index("ix_plan_calls_ranking", "month", "place", "customer_id", "first_day", "last_day"),
)
