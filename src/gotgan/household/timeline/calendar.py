"""The years of a plan. Each runs from one's own birthday to the next, so the first may be short."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from dateutil.relativedelta import relativedelta
from propcache import cached_property

from gotgan.household.model import Role, age_on

MAX_YEARS = 122
_BY_INFLATION = ("inflation", "law_prices", "opening_prices")


@dataclass(frozen=True)
class Calendar:
    on: date
    births: tuple[date, ...]  # one's own, then the spouse's
    inflation: float = 0

    @cached_property
    def _next_birthday(self) -> date:
        return self.births[0] + relativedelta(years=age_on(self.births[0], self.on) + 1)

    @cached_property
    def first_months(self) -> int:
        return min(max(round((self._next_birthday - self.on).days / 365.25 * 12), 1), 12)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.concatenate([[self.first_months / 12], np.ones(MAX_YEARS - 1)])

    @cached_property
    def first_month_of(self) -> np.ndarray:
        """For each year, counted from `on`."""
        return np.concatenate([[0], self.first_months + 12 * np.arange(MAX_YEARS - 1)])

    @cached_property
    def _middle_of_second(self) -> date:
        return self._next_birthday + relativedelta(months=6)

    @cached_property
    def ages(self) -> dict[str, np.ndarray]:
        """By role: today's age, and then the age in the middle of each later year."""
        later = np.arange(MAX_YEARS - 1)
        return {
            role: np.concatenate([[age_on(born, self.on)], age_on(born, self._middle_of_second) + later])
            for role, born in zip(Role, self.births, strict=False)
        }

    @cached_property
    def law_years(self) -> list[int]:
        """Whose law each year follows: today's, and then that of its middle."""
        return [self.on.year, *range(self._middle_of_second.year, self._middle_of_second.year + MAX_YEARS - 1)]

    @cached_property
    def law_prices(self) -> list[float]:
        """The level to which each of those years' indexed amounts has grown."""
        return [(1 + self.inflation) ** (year - self.on.year) for year in self.law_years]

    @cached_property
    def opening_prices(self) -> np.ndarray:
        """Expected as each year opens, which is when its events happen."""
        prices: np.ndarray = (1 + self.inflation) ** (self.first_month_of / 12)
        return prices

    def at(self, inflation: float) -> "Calendar":
        """The same years, with what has been worked out about them, under another inflation."""
        other = replace(self, inflation=inflation)
        vars(other).update({name: it for name, it in vars(self).items() if name not in _BY_INFLATION})
        return other

    def birth(self, who: str) -> date:
        return self.births[who != Role.SELF]

    def day(self, year: int) -> date:
        """On which that year opens. Later ones are whole years apart, since a relief can turn on a day."""
        first = self._next_birthday
        day = min(first.day, 28) if first.month == 2 else first.day
        return date(first.year + year - 1, first.month, day) if year else self.on

    def year_at(self, who: str, age: int) -> int:
        """The first year in which that person is that old."""
        return int(self.ages[who].searchsorted(age))

    def months_until(self, day: date) -> int:
        return (day.year - self.on.year) * 12 + day.month - self.on.month

    @property
    def month_just_over(self) -> date:
        """A day in the month whose end is nearest."""
        return self.on - relativedelta(days=15)

    def months_through(self, month: str) -> int:
        return 12 * (int(month[:4]) - self.month_just_over.year) + int(month[5:]) - self.month_just_over.month

    def share_before(self, months: float) -> np.ndarray:
        """The part of each year that lies within so many months from now."""
        share: np.ndarray = ((months - self.first_month_of) / (12 * self.lengths)).clip(0, 1)
        return share
