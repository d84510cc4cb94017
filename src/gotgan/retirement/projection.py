"""One situation, ready to be lived on the study's paths."""

from collections.abc import Callable, Iterable, Set
from copy import copy
from dataclasses import dataclass, field, replace
from functools import _lru_cache_wrapper, lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from propcache import cached_property  # that of functools has one lock for all instances

from gotgan.base.errors import BadInput
from gotgan.household.caches import kept_a_while
from gotgan.household.model import Household, Role
from gotgan.law import InForce, life_table
from gotgan.retirement import guardrails
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.bands import HALF_WIDTH
from gotgan.retirement.engine.kernel import EXACT, QUICK, Build
from gotgan.retirement.engine.layout import LEVELS, STATE, Terms, copied
from gotgan.retirement.engine.running import Draws, Ends, Loader, Runner
from gotgan.retirement.inputs.careers import resolve_careers
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import UNRECKONED, Facts, Today
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import CONFIDENCE, OLDEST_DRAWN_AGE, Situation
from gotgan.retirement.timeline import terms
from gotgan.retirement.timeline.law_rows import law_rows

P = ParamSpec("P")
T = TypeVar("T")

_NO_RAILS = np.empty((0, 3, LEVELS))
_FEWEST_ALIVE_ONE_IN = 100  # or a year has no percentiles
_PROJECTIONS_KEPT = 64
_ROUNDS_TO_INFER_PAY = 2


@dataclass(frozen=True)
class Bench:
    """What every projection of one study shares."""

    facts: Facts
    paths: int
    seed: int
    kernel: Loader
    _lives: dict[int, np.ndarray] = field(default_factory=dict)

    @cached_property
    def project(self) -> "_lru_cache_wrapper[Projection]":
        """Remembers the last few, since a report meets the same scenario more than once."""
        return lru_cache(_PROJECTIONS_KEPT)(partial(Projection, self))

    @cached_property
    def every_path(self) -> np.ndarray:
        return np.arange(self.paths, dtype=np.uint32)

    def drawn_last_years(self, person: int) -> np.ndarray:
        if person not in self._lives:
            member = self.facts.members[person]
            age = min(int(self.facts.ages[member.role][0]), OLDEST_DRAWN_AGE)
            mortality = life_table.mortality_ahead(self.facts.law, age, member.sex or "female")
            self._lives[person] = markets.last_years(
                mortality, self.facts.first_months / 12, person, self.paths, self.seed
            )
        return self._lives[person]


class Projection:
    def __init__(self, bench: Bench, changes: Changes, side: int | None = None) -> None:
        """`side` takes what the events leave in doubt at its worst (0) or best (1)."""
        self.changes: Changes = changes
        situation = Situation(bench.facts, changes, side)
        self.situation: Situation = situation
        if situation.choices.problems:
            raise BadInput(situation.choices.problems)
        self._lay_on(bench, _Layout(situation, bench.kernel))

    def on(self, bench: Bench) -> "Projection":
        """The same plan on other draws."""
        other = object.__new__(Projection)
        other.changes, other.situation = self.changes, self.situation
        other._lay_on(bench, self._layout)
        return other

    def under(self, bench: Bench, reliefs: Set[str]) -> "Projection":
        """To be lived under a law that differs in those. Most are on property alone, and leave the rest as laid out."""
        situation = self.situation
        of_events = any(not reliefs.isdisjoint(it.law.read) for it in situation.life.happenings)
        if of_events or not situation.trace.lines_reading(reliefs) <= terms.OF_PROPERTY:
            return bench.project(self.changes)
        other = object.__new__(Projection)
        other.changes, other.situation = self.changes, situation.but(bench.facts, situation.people)
        other._lay_on(bench, self._layout.charged_again(other.situation))
        return other

    def _lay_on(self, bench: Bench, layout: "_Layout") -> None:
        self.bench, self._layout, self.terms, situation = bench, layout, layout.terms, self.situation
        self._last_years = np.full((2, bench.paths), -1, np.int8)
        self._quick = QUICK._replace(drawn_lives=situation["lifespan"] == "life_table")
        for place, person in enumerate(situation.people):
            drawn = situation["lifespan"] == "life_table" and situation[f"{person.prefix}death_age"] is None
            self._last_years[place] = bench.drawn_last_years(place) if drawn else situation.last_years[place]
        self.years = int(self._last_years.max()) + 1
        self.found: dict[tuple[Any, ...], Any] = {}  # by `once`

    def run(self, chosen: np.ndarray | None = None, monthly_expense: np.ndarray | float | None = None) -> Ends:
        """Lives the chosen paths, or all.

        Another `monthly_expense` is spent with no rule: what can be afforded is what would not have to be cut.
        """
        paths = self.bench.every_path if chosen is None else chosen
        if monthly_expense is None:
            return self._as_planned.ends(paths, self.situation["monthly_expense"])
        return self._at_any_spending.ends(paths, monthly_expense)

    def limits_of(self, chosen: np.ndarray, near: np.ndarray | float) -> np.ndarray:
        """The most that each of these paths could spend a month, sought from `near`."""
        return self._at_any_spending.limits(chosen, near)

    def runner(self, build: Build) -> Runner:
        """For the plan as it stands, on the study's draws."""
        return self._layout.runner(build, self.terms[: self.years], self.rails, self._draws)

    @cached_property
    def _as_planned(self) -> Runner:
        return self.runner(self._quick)

    @cached_property
    def _at_any_spending(self) -> Runner:
        return self._layout.runner(self._quick, self._in_step[: self.years], _NO_RAILS, self._draws)

    def with_all(self, others: Iterable[np.ndarray]) -> "Projection":
        """To screen changes together without laying them out: how each one's `floats` differ from these, added up.

        It is good only for `run` at a given spending and `limits_of`, and exact only where they touch different terms.
        """
        together = copy(self)
        added = np.frombuffer(sum((it - self.floats for it in others), self.floats), self.terms.dtype)
        together._at_any_spending = self._layout.runner(self._quick, added[: self.years], _NO_RAILS, self._draws)
        return together

    @cached_property
    def floats(self) -> np.ndarray:
        return np.frombuffer(self._in_step)

    def floats_claiming(self, person: Person, age: int, share: float) -> np.ndarray:
        """Roughly those of the plan in which that person's pension starts then, with that share put off."""
        situation, claiming = self.situation, replace(person, claim_age=age, deferred_share=share)
        people = tuple(claiming if it is person else it for it in situation.people)
        floats: np.ndarray = self._but_for_pensions + self._pensions_of(people)
        return floats

    @cached_property
    def _but_for_pensions(self) -> np.ndarray:
        floats: np.ndarray = self.floats - self._pensions_of(self.situation.people)
        return floats

    def _pensions_of(self, people: tuple[Person, ...]) -> np.ndarray:
        return terms.pensions_alone(self.situation.but(self.situation.facts, people), self._layout.laid)

    @cached_property
    def planned_spending(self) -> int:
        """A month. Where `living_cost` events set most of retirement, it is theirs and not `monthly_expense`."""
        years = self.situation.years
        if not self.situation.life.budgeting:
            return int(self.situation["monthly_expense"])
        replaced, instead = self.situation.life.living_cost[:, :years][:, self.terms["adapting"][:years] > 0]
        if not len(replaced) or replaced.mean() <= 0.5:
            return int(self.situation["monthly_expense"])
        return round(float(np.median(instead[replaced > 0] / replaced[replaced > 0])) / 12)

    @cached_property
    def _in_step(self) -> Terms:
        """For a search over spending, in which every year of retirement moves with `planned_spending`."""
        usual = self.situation["monthly_expense"]
        if self.planned_spending == usual and self.terms["planned_share"].any():
            return self.terms
        moved = copied(self.terms)
        moved["planned_share"] = np.maximum(moved["planned_share"], moved["adapting"])
        held = usual * self.terms["planned_share"] - self.planned_spending * moved["planned_share"]
        moved["other_living_cost"] += 12 * held
        return moved

    @cached_property
    def rails(self) -> np.ndarray:
        """The guardrails' table, or an empty one."""
        situation = self.situation
        if situation["spending_rule"] != "guardrails" or situation["spending_floor"] == 1:
            return _NO_RAILS
        chances = guardrails.Chances.around(situation.facts.household.plan.confidence or CONFIDENCE)
        fixed, surprises = self._layout.steady(_NO_RAILS), self._surprises(situation.years)
        return guardrails.rails(fixed, self.terms, surprises, situation["spending_floor"], chances)

    @property
    def law_read(self) -> InForce:
        """A trace of every parameter that this plan rests on."""
        situation = self.situation
        events = (it.law for it in situation.life.happenings)
        return situation.trace.whole(events, situation.calendar.law_years[situation.years])

    def wealth_percentiles(self) -> np.ndarray:
        """[each of `PERCENTILES`, year], among the paths on which someone is alive. The same run gives `ends`."""
        self.ends, bands, alive = self._as_planned.bands(self.bench.every_path, self.situation["monthly_expense"])
        # The steady path's amount stands for those that round as it does, so that a plan with no chance in it is exact.
        steady = self.steady["wealth"][: self.years]
        shared = bands[:, : len(steady)]
        np.copyto(shared, steady, where=abs(shared - steady) <= 1.01 * HALF_WIDTH * abs(shared))
        return bands[:, alive * _FEWEST_ALIVE_ONE_IN >= self.bench.paths]

    def lived(self) -> "Projection":
        """Itself, with the steady path and the `ends` in hand, which is all that wording asks of it."""
        _ = self.steady, self.ends
        return self

    @cached_property
    def ends(self) -> Ends:
        return self.run()

    @cached_property
    def order(self) -> np.ndarray:
        """The paths, from that which could spend the least."""
        as_planned = self._in_step is self.terms and not len(self.rails)
        ends = self.ends if as_planned else self.run(None, self.planned_spending)
        return ends.headroom.argsort().astype(np.uint32)

    @cached_property
    def success(self) -> float:
        return int(np.count_nonzero(self.ends.lasts)) / self.bench.paths

    @cached_property
    def steady(self) -> Any:
        """The STATE at the end of each year, on the path with no randomness."""
        return self._layout.steady(self.rails)

    @property
    def depletion_age(self) -> int | None:
        funded = int(self.steady["years_funded"][-1])
        return self.situation.own.age + funded if funded < len(self.steady) else None

    @property
    def home_pension(self) -> float:
        """A month, as it starts on the steady path, which decides whether it is 우대형."""
        if not (pledge := self.situation.life.pledge):
            return 0
        on_basic_pension = pledge.preferential and self.steady["basic_pension"][pledge.year : pledge.year + 1].any()
        return pledge.monthly + pledge.preferential * bool(on_basic_pension)

    @property
    def borrowed(self) -> np.ndarray:
        """In each year of the steady path, what has had to be borrowed while still at work."""
        owed: np.ndarray = np.maximum(-self.steady["savings"], 0) * self.terms["may_borrow"][: len(self.steady)]
        return owed

    @property
    def _draws(self) -> Draws:
        return Draws(self._surprises(self.years), self._last_years)

    def _surprises(self, years: int) -> np.ndarray:
        return markets.surprises(self.situation.uncertainty, years, self.bench.paths, self.bench.seed)


def once(work: Callable[Concatenate[Projection, P], T]) -> Callable[Concatenate[Projection, P], T]:
    """Keeps the answer with the projection, for as long as that lives. It is shared, so it must not be changed."""

    @wraps(work)
    def kept(projection: Projection, /, *arguments: P.args, **named: P.kwargs) -> T:
        if (key := (work, *arguments, *named.items())) not in projection.found:
            projection.found[key] = work(projection, *arguments, **named)
        return projection.found[key]  # type: ignore[no-any-return]

    return kept


class _Layout:
    """A situation as the kernel takes it."""

    def __init__(self, situation: Situation, kernel: Loader) -> None:
        self._situation, self._kernel = situation, kernel
        self.laid = terms.lay_out(situation, situation.horizon)
        self.terms = self.laid.terms
        lawful = situation.facts.household.plan.law
        self.law = law_rows(situation.trace, situation.calendar, situation.horizon, apply=lawful)

    def charged_again(self, situation: Situation) -> "_Layout":
        other = copy(self)
        other._situation, other.terms = situation, copied(self.terms)
        terms.charge_for_property(situation, other.terms, self.laid.prices)
        return other

    def steady(self, rails: np.ndarray) -> Any:
        situation, years = self._situation, self._situation.years
        calm = Draws(np.ones((1, years, 2), np.float32), np.array([*situation.last_years, -1][:2]).reshape(2, 1))
        runner = self.runner(EXACT, self.terms[:years], rails, calm)
        return np.frombuffer(runner.ledger(np.zeros(1, np.uint32), situation["monthly_expense"] or 0), STATE)

    def runner(self, build: Build, terms: Terms, rails: np.ndarray, draws: Draws) -> Runner:
        build, floor = build._replace(tiers=self.law.tiers), self._situation["spending_floor"] or 0
        return Runner(self._kernel, build, terms, self.law.rows, self.laid.opening, rails, floor, draws)


def bench_for(household: Household, law: InForce, paths: int, seed: int, kernel: Loader) -> Bench:
    return Bench(_reckoned(household, law, kernel), paths, seed, kernel)


@kept_a_while
def _reckoned(household: Household, law: InForce, kernel: Loader) -> Facts:
    """Lives today's year once, to learn what today's saving and recorded spending already allow for."""
    facts, today = Facts(household, law), Today()
    situation = Situation(facts, NO_CHANGES)
    unstated = [it.role for it in situation.people if it.earns and it.gross is None]
    if unstated and facts.observed.income:
        # The pay is what 기초연금 leaves of the recorded income, while 기초연금 and 건강보험료 depend on the pay.
        facts.trial_pay = dict.fromkeys(unstated, 0)
        for _ in range(_ROUNDS_TO_INFER_PAY):
            facts.trial_pay = _implied_pay(facts, kernel)
        situation = Situation(facts, NO_CHANGES)
    if any(it.earns for it in situation.people) or household.plan.monthly_expense is None:
        today = _today(situation, _Layout(situation, kernel))
    facts.today, facts.trial_pay = today, {}
    facts.lives.clear()
    return facts


def _implied_pay(facts: Facts, kernel: Loader) -> dict[Role, float]:
    trial = Situation(facts, NO_CHANGES)
    facts.today = _today(trial, _Layout(trial, kernel))
    careers = resolve_careers(facts, Choices(facts.household, NO_CHANGES), facts.law)
    facts.today = UNRECKONED
    return {it.role: it.gross for it in careers if it.gross}


def _today(situation: Situation, layout: _Layout) -> Today:
    now, rules = layout.steady(_NO_RAILS)[0], layout.law.shape
    credits = sum(layout.terms[it.part]["tax_credit"][0] for it in situation.people)  # which are saved on top
    costs = now["costs"] + now["health_premium"] + now["property_tax"]
    income = now["living_cost"] + now["loan_payments"] + costs - now["need"] - credits
    # Interest pays its own tax, and a withdrawal is no part of a working budget.
    on_interest = rules.apply * now["taxed_interest"] * rules.tax.financial_rate * (1 + rules.tax.local_share)
    taxes = sum(now[it.part]["income_tax"] for it in situation.people) - on_interest + layout.terms["rent_tax"][0]
    taxes += sum(layout.terms[it.part]["severance_stream_tax_fixed"][0] for it in situation.people)
    spare = income - costs - max(taxes, 0) - 12 * sum(it.first_payment for it in situation.facts.debts)
    return Today(*map(float, (income, spare, now["health_premium"], now["property_tax"], now["costs"])))
