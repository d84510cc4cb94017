"""When a plan is a reason to call its customer, and how pressing a one."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.model import CALL_WITHIN, Draft, Late, Step, WonKind

NOTICE_MONTHS = 2  # before the month in which it is due
FRESH_MONTHS = 13  # after which a plan is too old to call on
_LEAST_AT_STAKE = 100_000
_AT_RISK_SHARE = 0.01


class Cause(NamedTuple):
    first_day: date
    last_day: date
    at_stake: int
    step: Step | None  # None for a worse outlook


class Span(NamedTuple):
    first_day: date
    last_day: date
    at_stake: int


def causes(draft: Draft) -> Iterator[Cause]:
    if draft.worse:
        yield Cause(draft.worse.on, draft.worse.on + CALL_WITHIN, 12 * draft.worse.won, None)
    for step in draft.steps:
        weight = {WonKind.A_MONTH: 12, WonKind.ONCE: 1, WonKind.AT_RISK: _AT_RISK_SHARE}[step.won_kind]
        at_stake = step.lapses or round((step.won or 0) * weight)
        if step.due is None or step.late is Late.NOTHING or at_stake < _LEAST_AT_STAKE:
            continue
        first = step.due + relativedelta(months=-NOTICE_MONTHS, day=1)
        # What is lost month by month goes on being lost until somebody says that it is done.
        yield Cause(first, date.max if step.late is Late.MONTHLY_LOSS else step.due, at_stake, step)
        if step.opens and step.opens < first and step.won_kind is WonKind.A_MONTH and not step.lapses:  # money waits
            yield Cause(step.opens.replace(day=1), min(step.opens + CALL_WITHIN, first - timedelta(1)), at_stake, step)


def spans(draft: Draft, on: date) -> Iterator[Span]:
    """Amounts of different kinds never add up, so a span is as pressing as its weightiest cause."""
    months = [on + relativedelta(months=count, day=1) for count in range(FRESH_MONTHS + 1)]
    found = list(causes(draft))
    edges = {day for it in found for day in (it.first_day, min(it.last_day, months[-1]) + timedelta(1))}
    for first, after in pairwise(sorted({*months, *(it for it in edges if months[0] < it < months[-1])})):
        if at_stake := max((it.at_stake for it in found if it.first_day <= first <= it.last_day), default=0):
            yield Span(first, after - timedelta(1), at_stake)
