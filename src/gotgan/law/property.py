"""What the taxes on land and buildings have in common."""

from datetime import date, timedelta
from typing import Final, Literal

PropertyType = Literal["housing", "land", "farmland", "commercial"]
REAL_ESTATE: Final = ("housing", "land", "commercial")  # the types that a household tells apart


def whole_years(first_day: date, last_day: date) -> int:
    """Both days count, so a year is complete on the eve of its anniversary."""
    after = last_day + timedelta(days=1)
    return after.year - first_day.year - ((after.month, after.day) < (first_day.month, first_day.day))
