"""One situation, ready to be lived on the study's paths."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property  # that of functools has one lock for all instances

from gotgan.base.errors import BadInput
from gotgan.household.caches import kept_a_while
from gotgan.household.model import Household
from gotgan.law import InForce, life_table
from gotgan.retirement import guardrails
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.kernel import Kernel
from gotgan.retirement.engine.layout import BLOCK, ENDS, LANES, STATE, STATE_FIELDS
from gotgan.retirement.engine.paths import BUCKETS
from gotgan.retirement.inputs.facts import Facts, Today
from gotgan.retirement.inputs.situation import CONFIDENCE, OLDEST_DRAWN_AGE, Situation
from gotgan.retirement.timeline import terms
from gotgan.retirement.timeline.law_rows import law_rows

_NO_WEALTH, _NO_LEDGER = np.empty((0, 0), np.float32), np.empty((0, 0, 0))
_NO_RAILS = np.empty((0, 3, guardrails.LEVELS))
_PROJECTIONS_KEPT = 32


@dataclass(frozen=True)
class Bench:
    """What every projection of one study shares."""

    facts: Facts
    paths: int
    seed: int
    kernel: Callable[[], Kernel]
    _lives: dict[int, np.ndarray] = field(default_factory=dict)

    @cached_property
    def project(self) -> Callable[[Changes], "Projection"]:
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


class Ends(NamedTuple):
    """For each path."""

    years_funded: np.ndarray
    years_short: np.ndarray
    total_shortfall: np.ndarray
    lowest_level: np.ndarray  # of spending under a rule, as a share of that planned
    years_cut: np.ndarray

    @property
    def lasts(self) -> np.ndarray:
        return self.years_short == 0  # type: ignore[no-any-return]


class Projection:
    def __init__(self, bench: Bench, changes: Changes, side: int | None = None) -> None:
        """`side` takes what the events leave in doubt at its worst (0) or best (1)."""
        self.bench, self.changes = bench, changes
        self.situation = situation = Situation(bench.facts, changes, side)
        if situation.choices.problems:
            raise BadInput(situation.choices.problems)
        self._last_years = np.full((2, bench.paths), -1, np.int8)
        for place, person in enumerate(situation.people):
            drawn = situation["lifespan"] == "life_table" and situation[f"{person.prefix}death_age"] is None
            self._last_years[place] = bench.drawn_last_years(place) if drawn else situation.last_years[place]
        self.years = int(self._last_years.max()) + 1
        self._layout = _Layout(situation, bench.kernel)
        self.terms = self._layout.terms
        self.columns: dict[str, np.ndarray] = {}  # once `narration.years` has made them
        self.spending_limits: dict[float, tuple[int, np.ndarray]] = {}  # what `answers.search` has found so far

    def run(
        self,
        chosen: np.ndarray | None = None,
        monthly_expense: np.ndarray | float | None = None,
        *,
        wealth: np.ndarray = _NO_WEALTH,
        ledger: np.ndarray = _NO_LEDGER,
    ) -> Ends:
        """Lives the chosen paths, or all. `wealth` and `ledger` are filled in if given.

        Another `monthly_expense` is spent with no rule: what can be afforded is what would not have to be cut.
        """
        paths = self.bench.every_path if chosen is None else chosen
        if monthly_expense is None:
            layout, monthly_expense, rails = self._layout, self.situation["monthly_expense"], self.rails
        else:
            layout, rails = self._in_step, _NO_RAILS
        surprises = self._surprises(self.years)
        return layout.live(self.years, surprises, self._last_years, paths, monthly_expense, rails, wealth, ledger)

    def with_both(self, one: "Projection", other: "Projection") -> "Projection":
        """To screen two changes together without laying them out: each one's difference from this plan, added up.

        It is good only for `run` at a given spending, and exact only where they touch different terms.
        """
        both = copy(self)
        both._in_step = copy(self._in_step)
        first, second, neither = (it._in_step.terms.view(np.float64) for it in (one, other, self))
        both._in_step.terms = (first + (second - neither)).view(self.terms.dtype)
        return both

    @cached_property
    def planned_spending(self) -> int:
        """A month. Where `living_cost` events set most of retirement, it is theirs and not `monthly_expense`."""
        years = self.situation.years
        replaced, instead = self.situation.life.living_cost[:, :years][:, self.terms["adapting"][:years] > 0]
        if not len(replaced) or replaced.mean() <= 0.5:
            return int(self.situation["monthly_expense"])
        return round(float(np.median(instead[replaced > 0] / replaced[replaced > 0])) / 12)

    @cached_property
    def _in_step(self) -> "_Layout":
        """For a search over spending, in which every year of retirement moves with `planned_spending`."""
        usual, layout = self.situation["monthly_expense"], self._layout
        if self.planned_spending != usual or not self.terms["planned_share"].any():
            layout = copy(layout)
            moved = layout.terms = self.terms.copy()
            moved["planned_share"] = np.maximum(moved["planned_share"], moved["adapting"])
            held = usual * self.terms["planned_share"] - self.planned_spending * moved["planned_share"]
            moved["other_living_cost"] += 12 * held
        return layout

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

    def wealth_percentiles(self, shares: tuple[float, ...]) -> np.ndarray:
        """[share, year], among the paths on which someone is alive. The same run gives `ends`."""
        wealth, found = np.empty((self.years, self.bench.paths), np.float32), np.empty((len(shares), self.years))
        self.ends = self.run(wealth=wealth)
        buckets = np.zeros(BUCKETS, np.int32), np.empty(BUCKETS, np.float32)
        return found[
            :, : self.bench.kernel().percentiles(wealth, wealth.view(np.int32), np.array(shares), *buckets, found)
        ]

    @cached_property
    def ends(self) -> Ends:
        return self.run()

    @property
    def success(self) -> float:
        return float(self.ends.lasts.mean())

    @cached_property
    def steady(self) -> Any:
        """The STATE at the end of each year, on the path with no randomness."""
        return self._layout.steady(self.rails)

    @property
    def depletion_age(self) -> int | None:
        funded = int(self.steady["years_funded"][-1])
        return self.situation.own.age + funded if funded < len(self.steady) else None

    @property
    def borrowed(self) -> np.ndarray:
        """In each year of the steady path, what has had to be borrowed while still at work."""
        owed: np.ndarray = np.maximum(-self.steady["savings"], 0) * self.terms["may_borrow"][: len(self.steady)]
        return owed

    def _surprises(self, years: int) -> np.ndarray:
        return markets.surprises(self.situation.uncertainty, years, self.bench.paths, self.bench.seed)


class _Layout:
    """A situation as the kernel takes it."""

    def __init__(self, situation: Situation, kernel: Callable[[], Kernel]) -> None:
        self._situation, self._kernel = situation, kernel
        self.terms, self._opening = terms.lay_out(situation, situation.horizon)
        lawful = situation.facts.household.plan.law
        self.law = law_rows(situation.trace, situation.calendar, situation.horizon, apply=lawful)

    def steady(self, rails: np.ndarray) -> Any:
        situation, years = self._situation, self._situation.years
        last_years = np.array([*situation.last_years, -1][:2], np.int8).reshape(2, 1)
        ledger, calm = np.empty((1, years, STATE_FIELDS)), np.ones((years, 1, 2), np.float32)
        self.live(
            years,
            calm,
            last_years,
            np.zeros(1, np.uint32),
            situation["monthly_expense"] or 0,
            rails,
            _NO_WEALTH,
            ledger,
        )
        return ledger.view(STATE)[0, :, 0]

    def live(
        self,
        years: int,
        surprises: np.ndarray,
        last_years: np.ndarray,
        chosen: np.ndarray,
        monthly_expense: np.ndarray | float,
        rails: np.ndarray,
        wealth: np.ndarray,
        ledger: np.ndarray,
    ) -> Ends:
        spending, ends = np.empty(len(chosen)), np.empty((len(ENDS), len(chosen)))
        spending[:] = 12 * monthly_expense
        fields = _aligned_scratch()
        opening, block = self._opening.view(np.float64), fields.reshape(-1).view(BLOCK)
        rule = rails, float(self._situation["spending_floor"] or 0)
        inputs = (self.terms[:years], *self.law, *rule, opening, surprises, last_years, chosen, spending)
        self._kernel().live_paths(*inputs, block, fields, ends, wealth, ledger)
        return Ends(*ends)


def bench_for(household: Household, law: InForce, paths: int, seed: int, kernel: Callable[[], Kernel]) -> Bench:
    return Bench(_reckoned(household, law, kernel), paths, seed, kernel)


@kept_a_while
def _reckoned(household: Household, law: InForce, kernel: Callable[[], Kernel]) -> Facts:
    """Lives today's year once, to learn what today's saving and recorded spending already allow for."""
    facts, today = Facts(household, law), Today()
    situation = Situation(facts, NO_CHANGES)
    if any(it.earns for it in situation.people) or household.plan.monthly_expense is None:
        today = _today(situation, _Layout(situation, kernel))
    facts.today = today
    facts.lives.clear()
    return facts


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


def _aligned_scratch() -> np.ndarray:
    """Starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(STATE_FIELDS * LANES + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + STATE_FIELDS * LANES].reshape(STATE_FIELDS, LANES)
