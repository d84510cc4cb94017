"""What a rule is shown, and how it writes an action down."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.model import Step
from gotgan.advice.plans.statements import InStatements
from gotgan.base.figures import Unit
from gotgan.health.diagnosis import Diagnosis
from gotgan.household.model import LIQUID_KINDS, Account
from gotgan.household.timeline.postings import Happening
from gotgan.retirement.changes import NO_CHANGES
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration.wording import about
from gotgan.retirement.projection import Projection

AHEAD_MONTHS = 36  # how far off a date may be and still be worth knowing
DECIDE_AHEAD_MONTHS = 240  # a choice further off would hide a gap that can be closed now

_SATURDAY = 5


@dataclass
class Case:
    """`plan` holds the actions chosen so far, so that a later one is judged, and dated, beside them."""

    plan: Projection
    health: Diagnosis | None
    seen: InStatements
    secure: bool
    closed: Collection[str] = ()  # the ids of actions done or declined

    def __post_init__(self) -> None:
        self.situation, self.facts = self.plan.situation, self.plan.bench.facts
        self.household, self.law, self.on = self.facts.household, self.facts.law, self.facts.on
        self.people, self.own, self.life = self.situation.people, self.situation.own, self.situation.life

    @property
    def today(self) -> Projection:
        """The household's own plan, with no action."""
        return self.plan.bench.project(NO_CHANGES)

    def birthday(self, person: Person, age: int) -> date:
        return person.member.born(self.household.as_of) + relativedelta(years=age)

    def is_near(self, day: date, months: int = AHEAD_MONTHS) -> bool:
        return self.on <= day <= self.on + relativedelta(months=months)

    def yearly(self, month: int, day: int) -> date:
        """The next such day, today included."""
        return next(it for year in (0, 1) if (it := date(self.on.year + year, month, day)) >= self.on)

    def fired(self, rule_code: str) -> tuple[str, ...]:
        """The rows behind a health finding, or none if there is no such finding."""
        findings = self.health.findings if self.health else ()
        return tuple(row.ref for it in findings if it.rule_code == rule_code for row in it.evidence[:4])

    def happenings(self, *kinds: str, months: int = AHEAD_MONTHS) -> Iterator[tuple[Happening, date]]:
        """Events of these kinds that are near, each with the first day of its year."""
        for it in self.life.happenings:
            day = self.situation.calendar.day(it.year)
            if it.planned.event.kind in kinds and not it.begun and self.is_near(day, months):
                yield it, day

    def accounts(self, kinds: Iterable[str]) -> dict[str, Account]:
        """By their rows."""
        return {f"accounts/{place}": it for place, it in self.facts.accounts.items() if it.kind in kinds}

    @cached_property
    def monthly_outgoings(self) -> float:
        seen = self.facts.observed.spending
        return (
            float(seen.won) if seen else self.situation.usual_expense + sum(it.first_payment for it in self.facts.debts)
        )

    @property
    def spent_this_year(self) -> float:
        """On events, the actions' among them."""
        return -sum(min(it.cash, 0) for it in self.life.happenings if it.year == 0)

    def spare_cash(self, reserve_months: int) -> float:
        """In the bank, beyond that reserve and what this year's events take."""
        held = sum(it.balance or 0 for it in self.accounts(LIQUID_KINDS).values() if not is_for_a_home(it))
        return max(held - self.spent_this_year - reserve_months * self.monthly_outgoings, 0)

    def step(self, code: str, person: Person | None = None, /, *, of: object = "", **fields: Any) -> Step:
        """`of` tells it from others with the same code: a loan's name, or a year."""
        parts = [code, "spouse" * bool(person and person.prefix)]
        parts.append(str(of) if isinstance(of, int) or not of else hashlib.sha256(str(of).encode()).hexdigest()[:6])
        if person:
            fields["rows"] = (self.situation.choices.row_of(person.role).ref, *fields.get("rows", ()))
        if fields.get("opens") and fields["opens"] <= self.on:
            fields["opens"] = None
        if fields.get("won") is not None:
            fields["won"] = about(fields["won"]) or None
        who = person.role.value if person else "household"
        return Step(id="-".join(filter(None, parts)), code=code, who=who, **fields)


Rule = Callable[[Case], Iterable[Step]]
Choice = Callable[[Case, Person], Iterable[Step]]  # alternatives, each with its `changes`


def is_for_a_home(account: Account) -> bool:
    """Closing a 청약 account gives up its place in the queue."""
    return "청약" in account.name


def won(amount: float) -> tuple[int, Unit]:
    return about(amount), Unit.WON


def words(*names: str) -> tuple[str, Unit]:
    return ", ".join(names), Unit.WORDS


def month_end(day: date, months_later: int = 0) -> date:
    return day + relativedelta(months=months_later, day=31)


def filing_day(day: date) -> date:
    """A last day on a weekend moves to Monday. One on a holiday moves too, but the earlier day is never wrong."""
    return day + timedelta(days=7 - day.weekday()) if day.weekday() >= _SATURDAY else day
