"""Where a value stands among households of the same age. The two surveys are never spliced."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from gotgan.base.figures import Source, Unit
from gotgan.health.measure import Measure, say
from gotgan.health.policy import HealthPolicy, MeanAndMedian, ObservedQuartiles, SurveyRow

_UPPER_QUARTILE_OF_NORMAL = Decimal("0.67449")

R = TypeVar("R", bound=SurveyRow)


@dataclass(frozen=True, slots=True)
class Peers:
    """A household's own value beside its age group's quartiles."""

    own: Measure
    p25: Measure
    median: Measure
    p75: Measure
    estimated: bool

    @property
    def quarter(self) -> int:
        """1 is the lowest quarter. A value on a quartile is in the middle half."""
        value = self.own.value
        return 1 if value < self.p25.value else 4 if value > self.p75.value else 2 if value <= self.median.value else 3


def peers_of(own: Measure | None, age: int | None, year: int, policy: HealthPolicy) -> Peers | None:
    if own is None or age is None:
        return None
    estimated = age < policy.klosa_from_age
    row = _row(policy.household_finance, own.name, age) if estimated else _row(policy.klosa, own.name, age)
    if row is None:
        return None
    rises = tuple((since, rate) for since, rate in policy.inflation.items() if (row.price_year or year) < since <= year)
    return Peers(own, *_quartiles(row, rises, own.unit), estimated)


@lru_cache(maxsize=256)
def _quartiles(
    row: ObservedQuartiles | MeanAndMedian, price_rises: tuple[tuple[int, Decimal], ...], unit: Unit
) -> tuple[Measure, Measure, Measure]:
    if isinstance(row, ObservedQuartiles):
        survey, values = "klosa", (row.p25, row.p50, row.p75)
    else:
        survey, values = "household_finance", _lognormal_quartiles(row.mean, row.median)
    prices = math.prod((1 + rate for _, rate in price_rises), start=Decimal(1))
    group = say.text(f"survey.{survey}", youngest=row.from_age, oldest=row.to_age)
    if row.price_year:
        group = say.text("survey.at_prices", survey=group, year=max(dict(price_rises), default=row.price_year))

    def quartile(name: str, value: Decimal) -> Measure:
        note = say.text("survey.estimated", survey=group) if survey != "klosa" and name != "median" else group
        source = Source.parameter(f"peers.{survey}.{row.measure}.{name}", note)
        return Measure(f"peer_{row.measure}_{name}", value * prices, unit, source)

    p25, median, p75 = map(quartile, ("p25", "median", "p75"), values)
    return p25, median, p75


def _row(rows: Sequence[R], measure: str, age: int) -> R | None:
    return next((row for row in rows if row.measure == measure and row.from_age <= age <= row.to_age), None)


def _lognormal_quartiles(mean: Decimal, median: Decimal) -> tuple[Decimal, Decimal, Decimal]:
    """The survey publishes no quartiles by age. A lognormal has mean ÷ median = exp(σ² ÷ 2), which fixes them."""
    spread = (_UPPER_QUARTILE_OF_NORMAL * (2 * (mean / median).ln()).sqrt()).exp()
    return median / spread, median, median * spread
