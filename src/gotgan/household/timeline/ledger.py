"""Replays events in order. Each checks itself against its year's holdings, changes them, and posts what moves."""

import heapq
import itertools
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, NoReturn, Self, TypeVar

import numpy as np

from gotgan.base.errors import Problem
from gotgan.base.figures import Phrasebook, Source, Unit, display
from gotgan.base.messages import Text
from gotgan.base.privacy.storing import mask_label
from gotgan.household.events import Event, Flow
from gotgan.household.model import Household, Role
from gotgan.household.timeline.calendar import MAX_YEARS, Calendar
from gotgan.household.timeline.debts import Debt
from gotgan.household.timeline.holdings import Held, Holdings
from gotgan.household.timeline.postings import (
    Borrowing,
    Column,
    Given,
    Guess,
    Happening,
    Insured,
    Note,
    Planned,
    Pledge,
    Posting,
    Quantity,
    Realised,
    Standing,
)
from gotgan.law import InForce
from gotgan.law.acquisition import Acquisition
from gotgan.law.capital_gains import Sale

_say = Phrasebook(__file__)

T = TypeVar("T")
Row = TypeVar("Row", Held, Debt)
Case = TypeVar("Case", Sale, Acquisition)
WORTH_SAYING, WORTH_ASKING = 100_000, 500_000
_YEARS = np.arange(MAX_YEARS)


def _named(rows: Sequence[Row], name: str) -> list[Row]:
    """Spacing and case aside, and allowing for the masking of stored names."""
    return [it for it in rows if it.name == name] or [it for it in rows if it.name and _plain(it.name) == _plain(name)]


def _plain(name: str) -> str:
    return "".join(mask_label(unicodedata.normalize("NFC", name)).casefold().split())


class _CannotHappen(Exception):
    def __init__(self, cause: Text) -> None:
        self.cause = cause


class Ledger:
    """`side` is 0 or 1 to take whatever is in doubt at its worst or its best."""

    now: Happening

    def __init__(
        self,
        household: Household,
        law: InForce,
        calendar: Calendar,
        opening: tuple[Holdings, tuple[Debt, ...]],
        people: dict[str, Standing],
        years: int,
        side: int | None = None,
    ) -> None:
        self.household, self.calendar, self.people, self.years = household, calendar, people, years
        self.lawful, self._law, self._side = household.plan.law, law, side
        self.opening = opening[0]
        self.holdings, self.debts = [opening[0]] * MAX_YEARS, list(opening[1])
        self.pay = {who: (it.working_years > _YEARS) * 1.0 for who, it in people.items()}  # as a share of today's
        self.living_cost = np.zeros((2, MAX_YEARS))  # [the share of the year that it replaces, the amount]
        self.budgeting: list[tuple[np.ndarray, Happening]] = []  # the events behind that, with their years
        self.paying: list[tuple[np.ndarray, Happening]] = []  # and those behind `pay`
        self.insured: dict[str, list[Insured]] = {who: [] for who in people}
        self.volunteering: dict[str, set[int]] = {who: set() for who in people}  # in which years
        self.back_paid = dict.fromkeys(people, 0)
        self.gains: tuple[list[Realised], list[Realised]] = ([], [])  # so far, by owner
        self.births_claimed: set[date] = set()  # for the relief on buying a home
        self.relieved: dict[int, tuple[Acquisition, date]] = {}  # purchases that had a relief, by key
        self.pledge: Pledge | None = None
        self.gifts: list[Given] = []
        self.borrowings: list[Borrowing] = []
        self.postings: list[Posting] = []
        self.happenings: list[Happening] = []
        self.notes: list[Note] = []
        self.problems: list[Problem] = []
        self.in_doubt: str | None = None  # what makes the outlook a range
        self._queue: list[tuple[int, int, int, Happening, Callable[[Any], None]]] = []
        self._order = itertools.count()

    def replay(self, events: Iterable[Planned], *, only_begun: bool = False) -> Self:
        self._only_begun = only_begun
        for planned in events:
            self.now = Happening(planned, 0, 0, self._law)
            self._trying(Ledger._enter)
        self.happenings = [entry[3] for entry in sorted(self._queue)]
        while self._queue:
            *_, self.now, step = heapq.heappop(self._queue)
            self._trying(step)
        self._rank_notes()
        return self

    def total(self, column: Column, who: str | None = None) -> np.ndarray:
        posted = (it.amounts for it in self.postings if it.column == column and who in (None, it.who))
        return sum(posted, np.zeros(MAX_YEARS))

    # What an event may ask

    @property
    def event(self) -> Event:
        return self.now.planned.event

    @property
    def law(self) -> InForce:
        """In that year's won."""
        return self.now.law

    @property
    def law_at_todays_prices(self) -> InForce:
        return self.now.law.in_year(self.now.law.day.year)

    @property
    def prices(self) -> float:
        return float(self.calendar.opening_prices[self.now.year])

    @property
    def day(self) -> date:
        return self.calendar.day(self.now.year)

    @property
    def held(self) -> Holdings:
        return self.holdings[self.now.year]

    def age(self, who: str | None = None) -> int:
        return int(self.calendar.ages[who or self.event.who][self.now.year])

    def span(self) -> np.ndarray:
        """The share of each year that the event covers. A length counted from now is exact to the month."""
        event, start = self.event, self.now.year
        end: int | None = MAX_YEARS
        if isinstance(event, Flow):
            if event.years and not (event.age or event.year or start):
                return self.calendar.share_before(12 * event.years)
            if event.until_month:
                covered = self.calendar.share_before(self.calendar.months_through(event.until_month))
                return np.where(start <= _YEARS, covered, 0.0)
            end = self._year_of(event.until_age, event.until_year)
            if event.years:
                end = start + event.years - self.now.years_ago
        span: np.ndarray = ((start <= _YEARS) & ((MAX_YEARS if end is None else end) > _YEARS)) * 1.0
        return span

    def first_years(self, count: int) -> np.ndarray:
        return (count > _YEARS) * 1.0

    def property_named(self, name: str, *kinds: str) -> Held:
        found = _named(self.held.properties, name)
        earlier = (self.opening, *self.holdings[: self.now.year])
        if not found and any(_named(held.properties, name) for held in set(earlier)):
            self.refuse("gone", name=name)
        held = self._only(found, name, "no_property", [it.name for it in self.held.of_kind(*kinds)])
        if held.kind not in kinds:
            self.refuse("not_that_kind", name=name)
        self.touch(held)
        return held

    def debt_named(self, name: str) -> Debt:
        names = [it.name for it in self.debts if it.name and it.owed[self.now.year]]
        found = _named(self.debts, name)
        owed = [it for it in found if it.owed[self.now.year]]
        if found and not owed:
            self.refuse("nothing_owed", name=name)
        return self._only(owed, name, "no_loan", names)

    def leaves_within(self, held: Held, years: int) -> bool:
        """Whether a later event parts with it in so many years."""
        soon = (it for it in self.happenings if self.now.year <= it.year <= self.now.year + years)
        names = filter(None, (it.planned.event.parts_with() for it in soon))
        return any(held in _named(self.held.properties, name) for name in names)

    def debts_on(self, *held: Held) -> list[Debt]:
        keys = {it.key for it in held}
        return [it for it in self.debts if it.secured_on in keys and it.owed[self.now.year]]

    def has_had_a_home(self) -> bool:
        return any(held.of_kind("housing") for held in {self.opening, *self.holdings[: self.now.year + 1]})

    def has_asked(self, place: str) -> bool:
        return any(it.ask and it.place == place for it in self.notes)

    def weigh(self, name: str, case: Case, rule: Callable[[InForce, Case], float], guesses: Sequence[Guess]) -> Case:
        """Names each guess that moves the tax, with the tax the other way. Returns the case on this `side`."""
        tax = partial(rule, self.law.untraced)
        due, cases = tax(case) if guesses else 0, [case]
        for guess in guesses:
            taxes = [tax(case._replace(**way)) for way in guess.ways]
            least, most = min(due, *taxes), max(due, *taxes)
            if (stake := (most - least) / self.prices) < WORTH_SAYING:
                continue
            amounts = {"least": least, "most": most} if len(taxes) > 1 else {"taken": due, "tax": taxes[0]}
            shown: dict[str, Quantity] = {key: (round(it / self.prices), Unit.WON) for key, it in amounts.items()}
            ask = guess.ranged or (guess.ask and stake >= WORTH_ASKING)
            shown |= {"name": (name, Unit.WORDS), "stake": (round(stake, -4), Unit.WON), **guess.shown}
            self.notes.append(Note(guess.place, _say, guess.key, ask, shown, (guess.ranged, stake)))
            if guess.ranged:
                self.in_doubt = self.in_doubt or ("purchase_price" if guess.key == "purchase_price" else "sale_facts")
                cases += [it._replace(**way) for it in cases for way in guess.ways]
        return case if self._side is None else (max, min)[self._side](cases, key=tax)

    # What an event may do

    def post(self, column: Column, amounts: np.ndarray) -> None:
        self.postings.append(Posting(self.event.who, column, amounts, self.now))

    def post_monthly(self, column: Column, monthly: float) -> None:
        self.post(column, 12 * monthly * self.span())

    def receive(self, amount: float) -> None:
        self._post_sum("cash", amount, amount)

    def receive_fixed(self, amount: float) -> None:
        self._post_sum("cash_fixed", amount, amount / self.prices)

    def pay_tax(self, amount_fixed: float) -> None:
        self._post_sum("tax", amount_fixed / self.prices, -amount_fixed / self.prices)
        self.now.tax += amount_fixed / self.prices

    def pay_fee(self, amount_fixed: float) -> None:
        self._post_sum("fees", amount_fixed / self.prices, -amount_fixed / self.prices)
        self.now.fees += amount_fixed / self.prices

    def hold(self, *changed: Held, without: Iterable[Held] = (), monthly_rent: float | None = None) -> None:
        """From this year on. A property takes the place of the one with its key."""
        properties = {it.key: it for it in (*self.held.properties, *changed)}
        for gone in without:
            del properties[gone.key]
        rent = self.held.monthly_rent if monthly_rent is None else monthly_rent
        held = self.held._replace(properties=tuple(properties.values()), monthly_rent=rent)
        self.holdings[self.now.year :] = [held] * (MAX_YEARS - self.now.year)

    def new_key(self) -> int:
        return -1 - next(self._order)

    def swap(self, debt: Debt, changed: Debt) -> None:
        self.debts = [changed if it is debt else it for it in self.debts]
        self.now.rows.append(debt.source)

    def touch(self, held: Held) -> None:
        if held.key >= 0:
            self.now.rows.append(Source.row("properties", held.key))

    def at_its_end(self, step: Callable[[Any], None]) -> None:
        """Holdings change by whole years, so the end is the nearest opening of one."""
        if len(over := np.flatnonzero((self.span() < 0.5) & (self.now.year < _YEARS))):
            ending = replace(self.now, year=int(over[0]), years_ago=0)
            heapq.heappush(self._queue, (ending.year, -1, next(self._order), ending, step))

    def assume(self, key: str, place: str | None = None, *, ask: bool = False, **quantities: Quantity) -> None:
        """The words are under `assume.` and `ask.`, in the event's catalogue or in the one beside this file."""
        words = self._catalogue(f"assume.{key}")
        self.notes.append(Note(place or self.now.planned.place, words, key, ask, quantities))

    def refuse(self, key: str, **arguments: Text | str | int | Quantity) -> NoReturn:
        shown = {name: display(*it) if type(it) is tuple else it for name, it in arguments.items()}
        raise _CannotHappen(self._catalogue(f"refuse.{key}").text(f"refuse.{key}", **shown))  # type: ignore[arg-type]

    def _rank_notes(self) -> None:
        """A reader may see only the first questions. Each fact is asked for once, where most hangs on it."""
        asked = set()
        self.notes.sort(key=lambda it: it.weight, reverse=True)
        for position, note in enumerate(self.notes):
            if note.ask and note.weight[1]:
                self.notes[position] = note._replace(ask=note.place not in asked)
                asked.add(note.place)

    def _catalogue(self, key: str) -> Phrasebook:
        return self.event.words() if key in self.event.words().text else _say

    def _post_sum(self, column: Column, amount: float, cash: float) -> None:
        if amount:
            self.post(column, np.where(self.now.year == _YEARS, amount, 0.0))
            self.now.cash += cash

    def _only(self, found: list[T], name: str, missing: str, names: list[str]) -> T:
        if not found:
            self.refuse(missing if names else f"{missing}_at_all", name=name, names=", ".join(names))
        if len(found) > 1:
            self.refuse("same_name", name=name)
        return found[0]

    def _year_of(self, age: int | None, year: int | None) -> int | None:
        """Negative for one that has passed."""
        who = self.event.who
        if year is not None:
            age = year - self.calendar.birth(who).year
        if age is None:
            return None
        since = age - int(self.calendar.ages[who][0])
        if year is not None and year < self.calendar.on.year:
            return min(since, -1)
        return since if since < 0 else self.calendar.year_at(who, age)

    def _enter(self) -> None:
        planned, event = self.now.planned, self.event
        if event.who not in self.people:
            self.refuse("no_spouse")
        start = self._year_of(event.age, event.year) or 0
        if event.at == "retirement":
            start = self.people[event.who].working_years
        if planned.asked and start < 0:
            self.refuse("in_the_past", age=(self.age(), Unit.AGE))
        if start >= self.years:
            if planned.asked:
                self.refuse("after_the_plan", age=(self.age(Role.SELF) + self.years - 1, Unit.AGE))
            return self.assume("after_the_plan", "plan.events")
        if self._only_begun and start >= 0 and not planned.begun:
            return None
        year = max(start, 0)
        law = self._law.in_year(self.calendar.law_years[year], self.calendar.inflation).recording()
        self.now = Happening(planned, year, year - start, law)
        if isinstance(event, Flow) and not self.span().any():
            return self.refuse("ends_first") if planned.asked else self.assume("past_events", "plan.events")
        if self.now.begun and not event.carries_on:
            return self.assume("past_events", "plan.events")
        return heapq.heappush(
            self._queue, (start - planned.begun, event.turn, next(self._order), self.now, event.happen)
        )

    def _trying(self, step: Callable[[Any], None]) -> None:
        planned = self.now.planned
        try:
            step(self)
        except _CannotHappen as refusal:
            cause = refusal.cause
            if "events[" in planned.place:
                what = planned.event.describe(planned.source).text
                cause = _say.text("cannot_happen", event=what, cause=cause)
            self.problems.append(Problem(cause, Text.verbatim(planned.place)))
