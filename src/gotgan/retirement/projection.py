"""One situation, ready to be lived on the study's paths."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property  # that of functools has one lock for all instances

from gotgan.base.errors import BadInput
from gotgan.law import InForce, life_table
from gotgan.law.basic_pension import BasicPensionRules
from gotgan.law.health import HealthRules
from gotgan.law.tax import TaxRules
from gotgan.retirement.changes import Changes
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.kernel import Kernel
from gotgan.retirement.engine.layout import BLOCK, LANES, STATE, STATE_FIELDS, Rules
from gotgan.retirement.engine.paths import BUCKETS
from gotgan.retirement.inputs import schedule
from gotgan.retirement.inputs.facts import Facts
from gotgan.retirement.inputs.situation import resolve

_NO_WEALTH, _NO_LEDGER = np.empty((0, 0), np.float32), np.empty((0, 0, 0))
_PROJECTIONS_KEPT = 32
_OLDEST_AGE = 110  # the end of the life table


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
            age = min(int(self.facts.ages[member.role][0]), _OLDEST_AGE)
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

    @property
    def lasts(self) -> np.ndarray:
        return self.years_short == 0  # type: ignore[no-any-return]


class Projection:
    def __init__(self, bench: Bench, changes: Changes) -> None:
        self.bench, self.changes = bench, changes
        self.situation = situation = resolve(bench.facts, changes)
        if situation.choices.problems:
            raise BadInput(situation.choices.problems)
        self._last_years = np.full((2, bench.paths), -1, np.int8)
        for place, person in enumerate(situation.people):
            drawn = situation["lifespan"] == "life_table" and situation[f"{person.prefix}death_age"] is None
            self._last_years[place] = bench.drawn_last_years(place) if drawn else situation.last_years[place]
        self.years = int(self._last_years.max()) + 1
        self.terms, self._opening = schedule.lay_out(situation, max(self.years, situation.years))
        self._rules = _rules(bench.facts.law, bench.facts.household.plan.law, len(situation.people) > 1)
        self.spending_limits: dict[float, tuple[int, np.ndarray]] = {}  # what `answers.search` has found so far

    def run(
        self,
        chosen: np.ndarray | None = None,
        monthly_expense: np.ndarray | float | None = None,
        *,
        wealth: np.ndarray = _NO_WEALTH,
        ledger: np.ndarray = _NO_LEDGER,
    ) -> Ends:
        """Lives the chosen paths, or all. `wealth` and `ledger` are filled in if given."""
        bench = self.bench
        surprises = markets.surprises(self.situation.uncertainty, self.years, bench.paths, bench.seed)
        paths = bench.every_path if chosen is None else chosen
        return self._live(self.years, surprises, self._last_years, paths, monthly_expense, wealth, ledger)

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
        years = self.situation.years
        last_years = np.array([*self.situation.last_years, -1][:2], np.int8).reshape(2, 1)
        ledger = np.empty((1, years, STATE_FIELDS))
        calm = np.ones((years, 1, 2), np.float32)
        self._live(years, calm, last_years, np.zeros(1, np.uint32), None, _NO_WEALTH, ledger)
        return ledger.view(STATE)[0, :, 0]

    @property
    def depletion_age(self) -> int | None:
        funded = int(self.steady["years_funded"][-1])
        return self.situation.own.age + funded if funded < len(self.steady) else None

    @property
    def borrowed(self) -> np.ndarray:
        """In each year of the steady path, what has had to be borrowed while still at work."""
        owed: np.ndarray = np.maximum(-self.steady["savings"], 0) * self.terms["may_borrow"][: len(self.steady)]
        return owed

    def _live(
        self,
        years: int,
        surprises: np.ndarray,
        last_years: np.ndarray,
        chosen: np.ndarray,
        monthly_expense: np.ndarray | float | None,
        wealth: np.ndarray,
        ledger: np.ndarray,
    ) -> Ends:
        spending, ends = np.empty(len(chosen)), np.empty((3, len(chosen)))
        spending[:] = 12 * (self.situation["monthly_expense"] if monthly_expense is None else monthly_expense)
        fields = _aligned_scratch()
        opening, block = self._opening.view(np.float64), fields.reshape(-1).view(BLOCK)
        inputs = (self.terms[:years], self._rules, opening, surprises, last_years, chosen, spending)
        self.bench.kernel().live_paths(*inputs, block, fields, ends, wealth, ledger)
        return Ends(*ends)


def _aligned_scratch() -> np.ndarray:
    """Starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(STATE_FIELDS * LANES + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + STATE_FIELDS * LANES].reshape(STATE_FIELDS, LANES)


@lru_cache(64)
def _rules(law: InForce, apply: bool, couple: bool) -> Rules:
    return Rules(
        tax=law.rules("tax", TaxRules, exact=False),
        basic=law.rules("basic_pension", BasicPensionRules, exact=False),
        health=law.rules("health", HealthRules, exact=False),
        overlap_share=law.floats["national_pension.overlap_share"],
        apply=apply,
        couple=couple,
    )
