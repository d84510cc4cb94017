"""Searches claim ages, the withdrawal order, severance and the home pension together.

A strategy is worth the spending that it sustains at the confidence. That quantile moves as the paths nearest to it
move, so candidates are screened on those few paths, and only the finalists are solved on all.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from gotgan.base.errors import BadInput
from gotgan.household.plan import WithdrawalOrder
from gotgan.retirement.answers.search import WON_STEP, mean_limit, most_spending, spending_estimate
from gotgan.retirement.changes import NO_CHANGES
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import ClaimGrid, Option, Strategy
from gotgan.retirement.timeline import pensions
from gotgan.retirement.timeline.resolve import already_pledged, earliest_pledge_age

Choice = dict[str, Any]
Space = dict[str, Sequence[Any]]

CLAIM_FIELDS = ("pension_start_age", "spouse_pension_start_age")
LATEST_HOME_PENSION_AGE = 85
_FINALISTS = 3
_REACH = 2  # values either side that are tried again, once a field has been swept
_HEADROOM = 5_000_000  # won a month: more than any home pension pays
_WORTH_A_CHANGE = 1_000  # won a month


def space_of(base: Projection) -> Space:
    """What is still open to choose, without the home. A condition that was stated stays as it is."""
    situation = base.situation
    space: Space = {}
    for person in situation.people:
        if person.pension.monthly and person.planned_claim_age >= person.age:
            space[f"{person.prefix}pension_start_age"] = [
                age
                for age in person.claim_ages
                if age >= person.age and pensions.start_age(situation, replace(person, claim_age=age)) == age
            ]
    if situation.facts.household.plan.law:
        space |= {f"{it.prefix}severance_as": ("lump_sum", "pension") for it in situation.people if it.severance}
        if situation.has_pension_accounts:
            space["withdrawal_order"] = get_args(WithdrawalOrder)
    return {field: values for field, values in space.items() if getattr(base.changes, field) is None and values}


def home_pension_ages(base: Projection) -> list[int]:
    situation, planned = base.situation, base.situation.facts.household.plan.home_pension
    settled = planned and (planned.monthly is not None or already_pledged(situation.facts, situation.people))
    settled = settled or any(it.kind == "home_pension" for it in base.changes.events)
    if settled or base.changes.housing_pension is False or base.changes.housing_pension_age:
        return []
    first = earliest_pledge_age(situation.facts, situation.people)
    if move := situation.happening("downsize"):
        first = max(first, situation.own.age + move.year)
    ages = range(first, min(max(LATEST_HOME_PENSION_AGE, first) + 1, situation.own.age + situation.years))
    return [
        it for it in ages if not Situation(situation.facts, base.changes.plus(housing_pension_age=it)).choices.problems
    ]


class Search:
    def __init__(self, base: Projection, confidence: float) -> None:
        self.base, self.confidence = base, confidence
        self.searched = 0
        self._confirmed: dict[Projection, int] = {}
        self._swept: set[str] = set()
        self._finalists = {base.changes: base}
        self._centre_on({})

    def best(self, space: Space, start: Choice, *, pairs: bool = True) -> tuple[Choice, ClaimGrid | None]:
        """Climbs one field at a time. With `pairs`, the claim ages, which interact most, are tried in every pair."""
        choice = self._climb(space, start)
        self._centre_on(choice)
        grid, claims = None, {field: space[field] for field in CLAIM_FIELDS if field in space}
        if claims and pairs:
            grid = self._grid(claims, choice)
            choice = max(self._scores.values(), key=lambda scored: scored[0])[1]
        self._climb(space, choice)
        ranked = sorted(self._scores.values(), key=lambda scored: -scored[0])
        finalists = [start, self._centre, *(choice for _, choice in ranked[:_FINALISTS])]
        winner = max(finalists, key=lambda it: (self.sustained(it), -len(it)))
        # A later home pension insures the poorest paths, which a mean over a block of them undervalues.
        while (age := winner.get("housing_pension_age", 0) + 1) in space.get("housing_pension_age", ()):
            if self.sustained(later := winner | {"housing_pension_age": age}) <= self.sustained(winner):
                break
            winner = later
        return winner if self.confirmed(winner) > self.confirmed(start) else start, grid

    def projection(self, choice: Choice) -> Projection:
        changes = self.base.changes.plus(**choice)
        if changes not in self._finalists:
            self._finalists[changes] = Projection(self.base.bench, changes)
        return self._finalists[changes]

    def sustained(self, choice: Choice) -> int:
        return spending_estimate(self.projection(choice), self.confidence).value

    def confirmed(self, choice: Choice) -> int:
        projection = self.projection(choice)
        if projection not in self._confirmed:
            self._confirmed[projection] = most_spending(projection, self.confidence).value or 0
        return self._confirmed[projection]

    def _centre_on(self, choice: Choice) -> None:
        self._centre = choice
        self._paths = spending_estimate(self.projection(choice), self.confidence).deciding_paths
        self._highest = 2 * self.sustained(choice) + _HEADROOM
        self._scores: dict[frozenset[Any], tuple[float, Choice]] = {}

    def _score(self, choice: Choice) -> float:
        choice = {field: value for field, value in choice.items() if value != self.base.situation[field]}
        key = frozenset(choice.items())
        if key not in self._scores:
            self.searched += 1
            try:
                candidate = Projection(self.base.bench, self.base.changes.plus(**choice))
                score = mean_limit(candidate, self._paths, self._highest) - _WORTH_A_CHANGE * len(choice)
            except BadInput:
                score = -self._highest
            self._scores[key] = score, choice
        return self._scores[key][0]

    def _climb(self, space: Space, choice: Choice) -> Choice:
        while True:
            before = choice
            for field, values in space.items():
                tried = self._worth_trying(field, values, choice.get(field, self.base.situation[field]))
                choice = max([choice, *(choice | {field: value} for value in tried)], key=self._score)
            if choice is before:
                return {field: value for field, value in choice.items() if value != self.base.situation[field]}

    def _worth_trying(self, field: str, values: Sequence[Any], present: Any) -> Sequence[Any]:
        if field in self._swept and present in values:
            place = values.index(present)
            return values[max(place - _REACH, 0) : place + _REACH + 1]
        self._swept.add(field)
        return values

    def _grid(self, claims: Space, choice: Choice) -> ClaimGrid:
        level = self.sustained(choice) - self._score(choice)
        cells = {
            ages: max(round((level + self._score(choice | dict(zip(claims, ages, strict=True)))) / WON_STEP), 0)
            for ages in itertools.product(*claims.values())
        }
        own, spouse = (tuple(claims.get(field, ())) for field in CLAIM_FIELDS)
        values, width = [cell * WON_STEP for cell in cells.values()], len(spouse) or 1
        return ClaimGrid(
            ages=own or (self.base.situation.own.claim_age,),
            spouse_ages=spouse,
            monthly_spending=tuple(tuple(values[at : at + width]) for at in range(0, len(values), width)),
        )


def search_strategy(base: Projection, confidence: float) -> Strategy:
    search, space = Search(base, confidence), space_of(base)
    home_ages = home_pension_ages(base)
    if base.situation.life.pledge and home_ages:
        space["housing_pension_age"], home_ages = home_ages, []
    best, grid = search.best(space, {})
    with_home = None
    if home_ages:
        found, _ = search.best({"housing_pension_age": home_ages, **space}, best, pairs=False)
        if "housing_pension_age" in found and search.confirmed(found) > search.confirmed(best):
            with_home = _option(search, found, "strategy.with_home")
    return Strategy(
        confidence=confidence,
        default=_option(search, {}, "strategy.default"),
        best=_option(
            search, best, "strategy.best" if best else "strategy.no_better" if space else "strategy.nothing_to_choose"
        ),
        with_home_pension=with_home,
        grid=grid,
        searched=search.searched,
    )


def _option(search: Search, choice: Choice, key: str) -> Option:
    projection, spending = search.projection(choice), search.confirmed(choice)
    gain, changes = spending - search.confirmed({}), NO_CHANGES.plus(**choice)
    if "housing_pension_age" in choice:
        changes = changes.plus(housing_pension=True)
    statement = wording.say(
        key,
        choices=wording.title(NO_CHANGES.plus(**choice)),
        confidence=wording.confidence(search.confidence),
        spending=wording.monthly(projection, "max_spending", spending),
        gain=wording.monthly(projection, "monthly_gain", gain),
    )
    defers = any(choice.get(field, 0) > (search.base.situation[field] or 0) for field in CLAIM_FIELDS)
    return Option(
        changes=changes,
        monthly_spending=spending,
        monthly_gain=gain,
        success_probability=projection.success,
        statement=wording.say("strategy.deferred", statement=statement)
        if defers and key == "strategy.best"
        else statement,
    )
