"""What the taxes on land and buildings have in common."""

from datetime import date, timedelta
from typing import Final, Literal, NamedTuple

from gotgan.law.book import InForce

LandOrBuilding = Literal["housing", "land", "farmland", "commercial"]
PropertyType = Literal["housing", "land", "farmland", "commercial", "presale_right", "member_right"]
Location = Literal[
    "capital", "metropolitan", "provincial"
]  # 수도권; 광역시 and 세종 but for their 군, 읍 and 면; the rest
Way = Literal["purchase", "gift", "inheritance"]
Farmer = Literal["none", "established", "returning"]  # 자경농민 of two years or more; 귀농인 within three

LAND: Final = ("land", "farmland")
REAL_ESTATE: Final = ("housing", "land", "farmland", "commercial")
RIGHTS: Final = ("presale_right", "member_right")  # 분양권 and 조합원입주권, to a home not yet built
PROPERTY: Final = (*REAL_ESTATE, *RIGHTS)


class Home(NamedTuple):
    """A home or the right to one, as the rules that count a household's homes see it. What is unknown earns nothing."""

    acquired_on: date | None = None
    kind: PropertyType = "housing"
    way: Way = "purchase"
    official: float | None = None
    location: Location | None = None
    regulated: bool = False
    merged_on: date | None = None  # the marriage, or the parent's moving in, that brought it into the household
    registered: bool = False  # as a long-term rental, within the limits on its price and rent
    set_aside: bool = False  # 농어촌주택 and the like
    officetel: bool = False
    depopulating: bool = False  # in a 인구감소지역
    redevelopment: bool = False  # in a 정비구역, where being cheap earns nothing
    signed_on: date | None = None  # the contract, with its deposit, where that came before a change in the law

    def costs_at_most(self, official: float) -> bool:
        return self.official is not None and self.official <= official

    def inherited_within(self, years: int, day: date) -> bool:
        return self.way == "inheritance" and self.acquired_on is not None and is_within(years, self.acquired_on, day)


def is_a_second_home(law: InForce, bought_on: date | None, official: float | None) -> bool:
    """Whether one in a depopulating area leaves the first home the only one, for the taxes on holding and selling."""
    first, last = (date(*it) for it in law["gains.second_home_days"])
    return bool(bought_on and first <= bought_on <= last and (official or 0) <= law["gains.second_home_price"])


def whole_years(first_day: date, last_day: date) -> int:
    """Both days count, so a year is complete on the eve of its anniversary."""
    after = last_day + timedelta(days=1)
    return after.year - first_day.year - ((after.month, after.day) < (first_day.month, first_day.day))


def is_within(years: int, since: date, day: date) -> bool:
    """Such a period starts on the day after, and so ends on the anniversary."""
    return whole_years(since, day - timedelta(days=2)) < years
