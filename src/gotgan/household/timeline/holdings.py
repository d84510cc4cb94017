"""Property and leases. A property keeps its identity and its history of use, since the tax on its sale needs both."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from gotgan.base.figures import Source
from gotgan.household.model import Household, Loan, Property, Role
from gotgan.household.timeline import debts
from gotgan.household.timeline.calendar import Calendar
from gotgan.household.timeline.debts import Debt
from gotgan.law import InForce
from gotgan.law.holding import Holding, usual_building_share
from gotgan.law.property import (
    PROPERTY,
    REAL_ESTATE,
    RIGHTS,
    Home,
    Location,
    PropertyType,
    Way,
    is_a_second_home,
    whole_years,
)

OFFICIAL_TO_MARKET = 0.69  # 공시가격 현실화율 of apartments
USUAL_YEARS_HELD = 10
_SHORTEST_LONG_TERM = 8  # years for which a rental is registered
_LEASE_LOAN = re.compile("전세|전월세|임차|보증금|버팀목|jeonse", re.IGNORECASE)

_FARMLAND = re.compile(r"농지|과수원|전답|[논밭]($|[ \d(])|farm(?!house)|orchard|paddy", re.IGNORECASE)
# 한밭, 솔밭 and 과수원길 are places, so a name that also says what stands there is no field.
_SITE = re.compile("한밭|솔밭|[길로](?![가-힣])|대지|임야|주차장")
_BUILDING = re.compile(
    r"아파트|빌라|주택|집|상가|건물|빌딩|오피스텔|원룸|맨션|타운|창고|공장|\d ?(?:[차동호층]|단지)"
    r"|apartment|villa\b|house|home|flat|shop|building|tower",
    re.IGNORECASE,
)
_RIGHTS: dict[PropertyType, re.Pattern[str]] = {
    "presale_right": re.compile("분양권(?![가-힣])"),
    "member_right": re.compile("입주권(?![가-힣]| ?(?:예정|전환|대상))"),
}
_NO_HOME = re.compile("상가|오피스텔|지식산업|콘도|숙박|생숙|토지|택지")  # only a right to a home is taxed as one
_MIXED = re.compile("상가 ?(?:겸용 ?)?주택|점포 ?(?:겸용 ?)?주택|겸용 ?주택")
OFFICETEL = re.compile("오피스텔|officetel", re.IGNORECASE)
_URBAN = re.compile("아파트|오피스텔|apartment|officetel", re.IGNORECASE)

HOMES = ("housing", *RIGHTS)  # what counts as one, on buying or selling another
Kind = PropertyType | Literal["lease_deposit", "vehicle", "other"]


class Held(NamedTuple):
    """Values are in today's won and keep up with prices, unless named `_fixed`."""

    key: int  # its row in the household; negative for one that an event adds
    name: str
    kind: Kind
    shares: tuple[float, float]  # one's own and the spouse's
    market: float
    official: float
    bought_on: date | None = None
    cost_fixed: float | None = None  # the price paid
    expenses_fixed: float | None = None  # of buying it
    monthly_rent: float = 0
    deposit_fixed: float = 0  # a tenant's
    lived_in: bool = False
    years_lived_in: float = 0  # up to today, or to its purchase
    years_lived_in_guessed: bool = False
    regulated: bool | None = None
    pledged: bool = False  # to 주택연금
    kind_guessed: bool = False  # so it counts against another home's reliefs, but earns none of its own
    may_be_mixed: bool = False  # a 상가주택 by its name, and of no stated type
    # The rest are as in `Property`, and None where nobody said.
    location: Location | None = None
    regulated_when_bought: bool | None = None
    floor_area_m2: float | None = None
    way: Way | None = None
    givers_price_fixed: float | None = None
    givers_bought_on: date | None = None
    gift_tax_fixed: float | None = None
    married_on: date | None = None  # where it was one spouse's before, and the other had a home too
    years_farmed: int | None = None
    zoned_share: float | None = None
    idle: bool | None = None
    set_aside: bool | None = None
    depopulating: bool | None = None
    redevelopment: bool | None = None
    signed_on: date | None = None
    homes_when_signed: int | None = None
    rent_capped: bool | None = None
    registered: bool | None = None
    registered_on: date | None = None
    registered_until: date | None = None
    costs: float | None = None  # deductible, a year
    building_share: float | None = None
    floors: int | None = None
    officetel: bool = False
    studio_block: bool | None = None
    district: str | None = None
    urban: bool | None = None
    business_years: int | None = None

    @property
    def may_be_inherited(self) -> bool:
        """Whoever gives the price that they paid, and no more, bought it."""
        return self.way is None and self.cost_fixed is None

    @property
    def may_be_rural(self) -> bool:
        return self.location in (None, "provincial") and not self.is_a_flat

    @property
    def is_a_flat(self) -> bool:
        return bool(_URBAN.search(self.name))

    @property
    def acquired_as(self) -> PropertyType:
        """An officetel bears 취득세 as a shop does, even when it is lived in."""
        return "commercial" if self.officetel and self.kind == "housing" else self.kind  # type: ignore[return-value]

    @property
    def was_regulated(self) -> bool:
        return bool(self.regulated if self.regulated_when_bought is None else self.regulated_when_bought)

    def may_be_a_second_home(self, law: InForce) -> bool:
        """In a depopulating area, of which nobody said."""
        is_open = self.depopulating is None and self.kind == "housing" and self.location in (None, "provincial")
        return is_open and not self.set_aside and is_a_second_home(law.untraced, self.bought_on, self.official)

    def is_registered(self, day: date) -> bool:
        return bool(self.registered) and not self.lived_in and day <= (self.registered_until or day)

    def bought(self, today: date) -> date:
        return self.bought_on or date(today.year - USUAL_YEARS_HELD, 1, 1)


class Holdings(NamedTuple):
    """What the household has in one year."""

    properties: tuple[Held, ...]
    monthly_rent: float  # that it pays
    relatives_homes: int = 0  # in its 세대

    def of_kind(self, *kinds: str) -> list[Held]:
        return [it for it in self.properties if it.kind in kinds]

    @property
    def home(self) -> Held | None:
        return next((it for it in self.properties if it.lived_in), None)

    @property
    def lease_deposit(self) -> float:
        return sum(it.market for it in self.of_kind("lease_deposit"))

    @property
    def is_housed(self) -> bool:
        return bool(self.home or self.lease_deposit or self.monthly_rent)


def shares_of(who: str) -> tuple[float, float]:
    return (1, 0) if who == Role.SELF else (0, 1)


def as_home(held: Held, prices: float) -> Home:
    return Home(
        acquired_on=held.bought_on,
        kind=held.kind,  # type: ignore[arg-type]
        way=held.way or "purchase",
        official=held.official * prices or None,
        location=held.location,
        regulated=held.was_regulated,
        merged_on=held.married_on,
        registered=bool(held.registered) and not held.lived_in,
        set_aside=bool(held.set_aside),
        officetel=held.officetel,
        depopulating=bool(held.depopulating),
        redevelopment=bool(held.redevelopment),
        signed_on=held.signed_on,
    )


def as_holding(law: InForce, held: Held, today: date, day: date, prices: float = 1, *, moving: bool = False) -> Holding:
    """For the taxes on holding it, on that day."""
    built = held.building_share
    return Holding(
        official=held.official * prices,
        kind=held.kind,  # type: ignore[arg-type]
        shares=held.shares,
        years_held=whole_years(held.bought(today), day),
        lived_in=held.lived_in,
        pledged=held.pledged,
        location=held.location,
        inherited=held.way == "inheritance",
        moving=moving,
        registered=held.is_registered(day),
        years_married=whole_years(held.married_on, day) if held.married_on else None,
        building_share=usual_building_share(held.kind, held.official) if built is None else built,  # type: ignore[arg-type]
        floors=held.floors or 0,
        urban=held.urban is not False,
        second_home=bool(held.depopulating) and is_a_second_home(law, held.bought_on, held.official * prices),
        floor_area_m2=held.floor_area_m2,
        officetel=held.officetel,
        studio_block=bool(held.studio_block),
        district=held.district,
    )


def may_be_registered(law: InForce, held: Held) -> bool:
    """A let home that was cheap enough, of which nobody said."""
    if held.kind != "housing" or held.key < 0 or held.registered is not None or held.lived_in:
        return False
    then = min(held.official, (held.cost_fixed or held.market) * OFFICIAL_TO_MARKET)
    return bool((held.monthly_rent or held.deposit_fixed) and then <= law["rent.registered_price"])


def earliest_deregistration(law: InForce, held: Held) -> date:
    """When its term has run, which ends a flat's of itself."""
    if held.registered_on is None:
        return law.day
    return max(held.registered_on + relativedelta(years=_SHORTEST_LONG_TERM), law.day)


def kind_of(row: Property) -> Kind | None:
    """As stated, or as its name says. None for real estate that could be anything."""
    if row.kind == "home":
        return row.type or "housing"
    right = next((kind for kind, word in _RIGHTS.items() if word.search(row.name)), None)
    if right and row.kind in ("real_estate", "other") and not (row.type or _NO_HOME.search(row.name)):
        return right
    if row.kind != "real_estate":
        return row.kind
    is_built_on = not row.type and _BUILDING.search(row.name)
    is_a_field = row.years_farmed or (_FARMLAND.search(row.name) and not (is_built_on or _SITE.search(row.name)))
    return "farmland" if is_a_field and row.type in (None, "land") else row.type


def opening(household: Household, calendar: Calendar) -> tuple[Holdings, tuple[Debt, ...]]:
    rows = list(enumerate(household.properties or ()))
    homes = [place for place, it in rows if it.kind == "home"]
    home = max(homes, key=lambda place: _market_value(rows[place][1]), default=None)
    held = tuple(_held(place, it, calendar, lived_in=place == home) for place, it in rows)
    if married_on := household.married_on:
        own = [it for it in held if it.kind in HOMES and 1 in it.shares and it.bought(calendar.on) <= married_on]
        if len({it.shares for it in own}) > 1:
            held = tuple(it._replace(married_on=married_on) if it in own else it for it in held)
    holdings = Holdings(held, household.monthly_rent or 0, household.relatives_homes or 0)
    return holdings, tuple(_debts(household, holdings, calendar))


def _market_value(row: Property) -> float:
    share = OFFICIAL_TO_MARKET if row.kind in ("home", "real_estate") else 1
    return row.market_value or round((row.official_value or 0) / share)


def _held(place: int, row: Property, calendar: Calendar, *, lived_in: bool) -> Held:
    stated = kind_of(row)
    kind = stated or "housing"
    market, couple = _market_value(row), len(calendar.births) > 1
    official = row.official_value or market * (OFFICIAL_TO_MARKET if kind in REAL_ESTATE else 1)
    held = Held(
        key=place,
        name=row.name,
        kind=kind,
        shares=(0.5, 0.5) if row.joint and couple else shares_of(row.owner if couple else Role.SELF),
        market=market,
        official=official,
        bought_on=row.bought_on,
        cost_fixed=row.purchase_price,
        monthly_rent=row.monthly_rent_income or 0,
        deposit_fixed=row.tenant_deposit or 0,
        lived_in=lived_in,
        years_lived_in_guessed=row.years_lived_in is None,
        regulated=row.regulated,
        kind_guessed=stated is None,
        may_be_mixed=row.type is None and bool(_MIXED.search(row.name)),
        expenses_fixed=row.expenses,
        location=row.location or ("capital" if row.regulated else "provincial" if row.depopulating_area else None),
        regulated_when_bought=row.regulated_when_bought,
        floor_area_m2=row.floor_area_m2,
        way=row.acquired_by or (None if row.givers_price is None else "gift"),
        givers_price_fixed=row.givers_price,
        givers_bought_on=row.givers_bought_on,
        gift_tax_fixed=row.gift_tax_paid,
        years_farmed=row.years_farmed,
        zoned_share=row.share_of_gain_since_zoned,
        idle=row.idle,
        set_aside=row.second_home_relief,
        depopulating=row.depopulating_area,
        redevelopment=row.redevelopment_area,
        signed_on=row.signed_on,
        homes_when_signed=row.homes_when_signed,
        rent_capped=row.rent_capped,
        registered=True if row.registered_on or row.registered_until else row.registered_rental,
        registered_on=row.registered_on,
        registered_until=row.registered_until,
        costs=row.deductible_costs,
        building_share=None if row.building_value is None else min(row.building_value / max(official, 1), 1),
        floors=row.building_floors,
        officetel=row.dwelling == "officetel" if row.dwelling else bool(OFFICETEL.search(row.name)),
        studio_block=row.studio_block,
        district=row.district and "".join(row.district.split()),
        urban=row.urban_area,
        business_years=row.business_years,
    )
    ever_since = max(whole_years(held.bought(calendar.on), calendar.on), 0) * lived_in
    return held._replace(years_lived_in=ever_since if row.years_lived_in is None else row.years_lived_in)


def _debts(household: Household, holdings: Holdings, calendar: Calendar) -> Iterator[Debt]:
    for place, loan in enumerate(household.loans or ()):
        if loan.balance != 0:
            security = security_of(loan, holdings)
            key, renewed = (security.key, security.kind == "lease_deposit") if security else (None, False)
            yield debts.standing(loan, Source.row("loans", place), calendar, key, renewed=renewed)


def security_of(loan: Loan, holdings: Holdings) -> Held | None:
    """The one named, or else the deposit for a 전세 loan and the home for a mortgage."""
    if loan.secured_on:
        return next((it for it in holdings.properties if it.name == loan.secured_on), None)
    if _LEASE_LOAN.search(loan.name) and (deposits := holdings.of_kind("lease_deposit")):
        return max(deposits, key=lambda it: it.market)
    if loan.kind != "mortgage":
        return None
    owned = holdings.of_kind(*PROPERTY)
    return next((it for it in owned if it.name in loan.name), holdings.home or next(iter(owned), None))
