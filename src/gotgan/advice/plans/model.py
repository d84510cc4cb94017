"""A plan as it is stored: dates and numbers, with no words. `wording` makes an `ActionPlan` of it."""

from datetime import date, timedelta
from enum import StrEnum
from operator import not_
from typing import Any, Literal

from pydantic import Field

from gotgan.base.figures import Record, Unit
from gotgan.retirement.changes import Changes

RUN_KIND = "ACTION_PLAN"
LEADING = 4  # actions, on the first page
CALL_WITHIN = timedelta(days=31)

Who = Literal["self", "spouse", "household"]


class WonKind(StrEnum):
    A_MONTH = "a_month"
    ONCE = "once"
    AT_RISK = "at_risk"


class Late(StrEnum):
    """What missing the date does."""

    FORFEIT = "forfeit"
    MONTHLY_LOSS = "monthly_loss"
    PENALTY = "penalty"
    DEARER = "dearer"
    NOTHING = "nothing"


class Status(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    DONE = "done"
    DECLINED = "declined"


class Terms(Record):
    """What an action is, worded or not."""

    id: str = Field(description="The same in every plan that has this action. A yearly one has a new id each year")
    code: str
    who: Who
    opens: date | None = None
    due: date | None = None
    late: Late = Field(Late.NOTHING, description="What missing `due` does")
    won: int | None = Field(None, description="Null where no figure can be given. Different kinds never add up")
    won_kind: WonKind = WonKind.ONCE
    to_check: bool = Field(False, description="The data cannot confirm that it applies")
    changes: Changes | None = Field(None, description="Null where the plan counts on it already, or it is not modelled")
    monthly_gain: int | None = Field(None, description="What it adds, beside the others, to what is affordable")


class Step(Terms):
    variant: str = ""  # of its messages
    values: dict[str, tuple[Any, Unit]] = Field(default_factory=dict)
    law: tuple[str, ...] = ()  # parameters. A message names one by the last part of its name
    lapses: int | None = None  # what missing it costs, where that is not `won`
    rows: tuple[str, ...] = ()  # of the household, as a `Source` refers to them

    def value(self, name: str) -> Any:
        return self.values[name][0]

    def is_soon(self, on: date) -> bool:
        return self.opens is None or self.opens <= on + timedelta(days=366)


class Standing(Record):
    monthly_spending: int = Field(description="The `max_spending` solver's answer, or 0 where it has none")
    success_probability: float = Field(description="At the planned living cost")
    depletion_age: int | None = Field(description="On the path with no randomness; null if the money lasts")
    spouse_depletion_age: int | None = Field(None, description="Where that falls after one's own life")
    bequest: int = Field(description="After tax, in today's won, and without what is given in life")
    unfunded: int = Field(0, description="Living cost left unmet once savings run out, which `bequest` ignores")
    changes: Changes


class Remedy(Record):
    """One more change that, with all the actions, reaches the confidence."""

    code: Literal["SPEND_LESS", "WORK_LONGER", "SAVE_MORE", "HOME_PENSION", "SELL_PROPERTY", "DOWNSIZE"]
    amount: int = Field(description="Won a month, years, or the age at which to draw on property")
    changes: Changes


class Causes(Record):
    """Of the change in `monthly_spending`, which they add up to."""

    time: int = 0
    data: int = 0
    actions: int = 0
    law: int = 0
    engine: int = Field(0, description="A later Gotgan reckons the same household differently", exclude_if=not_)


class Since(Record):
    run_id: int
    on: date
    monthly_expense: int
    monthly_spending: int
    success_probability: float
    depletion_age: int | None
    causes: Causes


class Worse(Record):
    """A fall in the outlook. Later plans carry it for a month, so that making one does not hide it."""

    on: date
    margin: int  # affordable less planned living cost, before the fall
    depletion_age: int | None
    won: int  # a month, by which that margin has fallen


class Basis(Record):
    """With the household version, all that a plan's actions and figures depend on."""

    on: date
    law: str
    health_policy: str
    paths: int
    seed: int
    closed: tuple[str, ...] = ()  # actions done or declined


class Draft(Record):
    monthly_expense: int
    confidence: float
    retirement_ages: dict[Who, int] = Field(default_factory=dict)  # of those still at work
    plan_to_age: int | None  # null where lifespans are drawn
    housing: Literal["keeps", "leases"] | None = None  # for life, with no event that changes it
    unknown: str | None  # what makes the figures provisional
    if_savings_pay: float | None = None  # the chance with the first death's tax, where the verdict turns on that
    grade: str | None
    dangers: tuple[str, ...]  # health rules
    warnings: int
    before: Standing
    together: Standing
    steps: tuple[Step, ...]
    remedies: tuple[Remedy, ...] = ()
    since: Since | None = None
    worse: Worse | None = None

    @property
    def margin(self) -> int:
        return self.before.monthly_spending - self.monthly_expense

    def compact(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
