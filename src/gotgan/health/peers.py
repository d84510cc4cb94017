"""Where a value stands among households of the same age. The two surveys are never spliced."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from gotgan.base.figures import Source, Unit
from gotgan.health.measure import Measure, say
from gotgan.health.policy import HealthPolicy, MeanAndMedian, ObservedQuartiles, SurveyRow
from gotgan.household.model import Household, age_on

_UPPER_QUARTILE_OF_NORMAL = Decimal("0.67449")

_GROWN = 19

R = TypeVar("R", bound=SurveyRow)


@dataclass(frozen=True, slots=True)
class Peers:
    """A household's own value beside its age group's quartiles."""

    own: Measure
    p25: Measure
    median: Measure
    p75: Measure
    estimated: bool
    alone: bool  # the quartiles are of people who live alone

    @property
    def quarter(self) -> int:
        """1 is the lowest quarter. A value on a quartile is in the middle half."""
        value = self.own.value
        return 1 if value < self.p25.value else 4 if value > self.p75.value else 2 if value <= self.median.value else 3


def lives_alone(household: Household, on: date) -> bool:
    """A grown child is taken to live elsewhere."""
    at_home = any(not it.birth_date or age_on(it.birth_date, on) < _GROWN for it in household.children or ())
    return household.spouse_known and len(household.members or ()) == 1 and not at_home


def peers_of(
    own: Measure | None, age: int | None, year: int, policy: HealthPolicy, *, alone: bool = False
) -> Peers | None:
    """Where too few who live alone were surveyed, all households' amounts are divided by the root of their size."""
    if own is None or age is None:
        return None
    estimated, size = age < policy.klosa_from_age, None
    row: ObservedQuartiles | MeanAndMedian | None
    if not (alone and (row := _row(policy.klosa, own.name, age, alone=True))):
        row = _row(policy.household_finance, own.name, age) if estimated else _row(policy.klosa, own.name, age)
        if alone and row and row.price_year:
            size = next((it for since, it in sorted(policy.household_size.items(), reverse=True) if since <= age), None)
    if row is None:
        return None
    rises = tuple((since, rate) for since, rate in policy.inflation.items() if (row.price_year or year) < since <= year)
    of_the_alone = bool(size) or (isinstance(row, ObservedQuartiles) and row.alone)
    return Peers(own, *_quartiles(row, rises, own.unit, size), estimated or bool(size), of_the_alone)


@lru_cache(maxsize=256)
def _quartiles(
    row: ObservedQuartiles | MeanAndMedian,
    price_rises: tuple[tuple[int, Decimal], ...],
    unit: Unit,
    size: Decimal | None,
) -> tuple[Measure, Measure, Measure]:
    if isinstance(row, ObservedQuartiles):
        survey, values = "klosa", (row.p25, row.p50, row.p75)
    else:
        survey, values = "household_finance", _lognormal_quartiles(row.mean, row.median)
    prices = math.prod((1 + rate for _, rate in price_rises), start=Decimal(1))
    group = say.text(f"survey.{survey}", youngest=row.from_age, oldest=row.to_age)
    if size:
        prices, group = prices / size.sqrt(), say.text("survey.for_one", survey=group)
    elif isinstance(row, ObservedQuartiles) and row.alone:
        group = say.text("survey.alone", survey=group)
    if row.price_year:
        group = say.text("survey.at_prices", survey=group, year=max(dict(price_rises), default=row.price_year))

    def quartile(name: str, value: Decimal) -> Measure:
        note = say.text("survey.estimated", survey=group) if survey != "klosa" and name != "median" else group
        source = Source.parameter(f"peers.{survey}.{row.measure}.{name}", note)
        return Measure(f"peer_{row.measure}_{name}", value * prices, unit, source)

    p25, median, p75 = map(quartile, ("p25", "median", "p75"), values)
    return p25, median, p75


def _row(rows: Sequence[R], measure: str, age: int, *, alone: bool = False) -> R | None:
    of_the_age = (row for row in rows if row.measure == measure and row.from_age <= age <= row.to_age)
    return next((row for row in of_the_age if (isinstance(row, ObservedQuartiles) and row.alone) == alone), None)


def _lognormal_quartiles(mean: Decimal, median: Decimal) -> tuple[Decimal, Decimal, Decimal]:
    """The survey publishes no quartiles by age. A lognormal has mean ÷ median = exp(σ² ÷ 2), which fixes them."""
    spread = (_UPPER_QUARTILE_OF_NORMAL * (2 * (mean / median).ln()).sqrt()).exp()
    return median / spread, median, median * spread
