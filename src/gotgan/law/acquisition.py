"""What it costs to come by a property: 취득세 with its surtaxes, and the broker's fee."""

import math
from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import RIGHTS, Farmer, Home, PropertyType, Way, is_within, whole_years
from gotgan.law.scales import floor10, rounded, row_from

_TO_KEEP = ("home", "tiny", "established", "returning")

_RATE_STEP = Fraction(1, 10_000)


class Acquisition(NamedTuple):
    price: float
    kind: PropertyType = "housing"
    way: Way = "purchase"
    homes: int = 1  # the household's afterwards; for a gift, the giver's before it
    regulated: bool = False
    moving: bool = False  # 일시적 2주택: the old home will be sold in time
    floor_area_m2: float | None = None  # taken as within the national standard size, and not tiny
    official_price: float | None = None
    capital_area: bool = True
    redevelopment: bool = False  # in a 정비구역
    lived_in: bool = True
    first_home: bool = False  # 생애최초, for which only the two spouses' homes count
    apartment: bool = True
    newborn: bool = False  # a child's birth is within the years allowed, and has earned no relief yet
    sole_home: bool | None = None  # of the household within three months; by `homes` if None
    depopulating: bool = False  # in a 인구감소지역, and in another district than any home kept
    local_relief: bool = False  # an ordinance doubles that relief
    farmer: Farmer = "none"
    debt: float = 0  # 부담부증여: taken over with a gift, and accepted as paid for
    recipients_homes: int = 1  # afterwards, for that part


class AcquisitionTax(NamedTuple):
    acquisition_tax: int
    education_tax: int
    rural_tax: int
    rate: float
    relief: int = 0  # already taken off `acquisition_tax`

    @property
    def total(self) -> int:
        return self.acquisition_tax + self.education_tax + self.rural_tax


class BrokerFee(NamedTuple):
    fee: int
    vat: int

    @property
    def total(self) -> int:
        return self.fee + self.vat


def acquisition_tax(law: InForce, got: Acquisition) -> AcquisitionTax:
    if got.way != "gift" or not (debt := min(got.debt, got.price)):
        return _on(law, got, got.price)
    # Each part bears the rate that the whole would.
    bought = _on(law, got._replace(way="purchase", homes=got.recipients_homes), debt)
    given = _on(law, got, got.price - debt)
    rate = (bought.rate * debt + given.rate * (got.price - debt)) / got.price
    taxes = (bought[0] + given[0], bought[1] + given[1], bought[2] + given[2])
    return AcquisitionTax(*taxes, rate, bought.relief + given.relief)


def clawed_back(law: InForce, got: Acquisition, bought_on: date, day: date, *, parted: bool) -> int:
    """Of its relief, on being sold or given (`parted`), or else let. `law` is that of the purchase."""

    def too_soon(relief: str) -> bool:
        return whole_years(bought_on, day) < law["acquisition.years_to_keep"][_TO_KEEP.index(relief)]

    left = got
    if too_soon("home"):
        left = left._replace(first_home=False, newborn=False, depopulating=got.depopulating and not parted)
    if too_soon("tiny"):
        left = left._replace(lived_in=False)
    if got.farmer != "none" and too_soon(got.farmer):
        left = left._replace(farmer="none")
    more = acquisition_tax(law, left).total - acquisition_tax(law, got).total
    return floor10(more * (1 + law["acquisition.clawback_interest"] * (day - bought_on).days)) if more > 0 else 0


def is_newborn(law: InForce, born: date, day: date) -> bool:
    """Whether a home bought on that day may have the relief for that birth."""
    before, after = law["acquisition.newborn_years"]
    in_time = is_within(after, born, day) if born <= day else is_within(before, day, born)
    return in_time and born >= date(*law["acquisition.newborn_from"])


def may_be_paid_for_by_kin(law: InForce, value: float, debt: float) -> bool:
    """From a spouse, parent or child, a debt too far under the value is no price (art. 7(11) and (12))."""
    amount, share = law["acquisition.kin_price_gap"]
    return bool(value - debt < min(amount, share * value))


def is_counted(law: InForce, home: Home, day: date) -> bool:
    """Whether a home that a buyer has raises the rate on the next (Decree art. 28-4)."""
    if home.inherited_within(law["acquisition.inherited_years"], day):
        return False
    if home.kind in RIGHTS or home.officetel:
        is_cheap = home.officetel and home.costs_at_most(law["acquisition.cheap_home"])
        return not is_cheap and (home.acquired_on or date.max) >= date(*law["acquisition.presale_counts_from"])
    return home.redevelopment or not home.costs_at_most(_cheap(law, home.location in (None, "capital")))


def usual_costs(law: InForce, price: float, kind: PropertyType, way: Way = "purchase") -> int:
    """Of coming by a property at today's ordinary rates, for an owner who does not say what they were."""
    if kind in RIGHTS:
        return 0
    fee = sale_fee(law, price, kind).total if way == "purchase" else 0
    return acquisition_tax(law, Acquisition(price, kind, way)).total + fee


def _cheap(law: InForce, capital_area: bool) -> float:
    price: float = law["acquisition.cheap_home" if capital_area else "acquisition.cheap_provincial_home"]
    return price


def _on(law: InForce, got: Acquisition, part: float) -> AcquisitionTax:
    rate, education, rural = _rates(law, got)
    due = part * rate
    relief = min(max(_reliefs(law, got, due), default=0), due)  # only the best one is given
    left = part - relief / rate  # both surtaxes shrink with the tax
    is_small = got.kind == "housing" and (got.floor_area_m2 or 0) <= law["acquisition.small_home_area"]
    if is_small or (relief and got.kind == "farmland" and got.farmer == "established"):
        rural = 0
    on_relief = relief * law["acquisition.rural_share_of_relief"] if relief and rural and got.kind == "housing" else 0
    taxes = floor10(left * rate), floor10(left * education), floor10(left * rural + on_relief)
    return AcquisitionTax(*taxes, rate, floor10(due) - taxes[0])


def _reliefs(law: InForce, got: Acquisition, due: float) -> Iterator[float]:
    """지방세특례제한법. A gift, even with a debt, earns none on a home."""
    if got.kind == "farmland" and got.farmer != "none":
        yield due * law[f"acquisition.{got.farmer}_farmer"]
    if got.kind != "housing" or got.way != "purchase" or got.debt:
        return
    if _is_a_first_home(law, got):
        area, *prices = law["acquisition.small_first_home"]
        is_small = not got.apartment and (got.floor_area_m2 or math.inf) <= area
        higher = got.depopulating or (is_small and got.price <= prices[got.capital_area])
        yield law["acquisition.first_home"][1 + higher]
    if got.lived_in and (got.homes == 1 if got.sole_home is None else got.sole_home):
        if got.newborn and got.price <= law["acquisition.newborn"][0]:
            yield law["acquisition.newborn"][1]
        if is_tiny(law, got.price, got.floor_area_m2 or math.inf):
            yield due
    if got.depopulating and got.homes <= 2 and got.price <= law["acquisition.depopulating_price"]:
        share, most = law["acquisition.depopulating"]
        yield min(due * share, most) * (1 + got.local_relief)


def is_tiny(law: InForce, price: float, floor_area_m2: float) -> bool:
    """서민주택. The relief is recorded as read only of a home that it fits."""
    area, under = law.untraced["acquisition.tiny_home"]
    return bool(floor_area_m2 <= area and price < under and law["acquisition.tiny_home"])


def _is_a_first_home(law: InForce, got: Acquisition) -> bool:
    return got.first_home and got.lived_in and not got.debt and got.price <= law["acquisition.first_home"][0]


def _rates(law: InForce, got: Acquisition) -> tuple[float, ...]:
    housing, official = got.kind == "housing", got.price if got.official_price is None else got.official_price
    name = "farmland" if got.kind == "farmland" else "other_property"
    if got.way == "inheritance":
        name = "inherited_farmland" if got.kind == "farmland" else "inherited"
        name = "inherited_by_a_farmer" if got.kind == "farmland" and got.farmer == "established" else name
        name = "inherited_only_home" if housing and got.homes == 1 else name
    elif got.way == "gift":
        if housing and got.regulated and got.homes > 1 and official >= law["acquisition.given_dear_from"]:
            return tuple(law["acquisition.several_homes"][-1][1:])
        name = "given"
    elif housing:
        return _on_buying_a_home(law, got, official)
    return tuple(law[f"acquisition.{name}"])


def _on_buying_a_home(law: InForce, got: Acquisition, official: float) -> tuple[float, ...]:
    counted = got.homes - (not got.regulated)
    further = got.homes > 1 and not (got.moving and got.homes == 2)
    if further and (got.redevelopment or official > _cheap(law, got.capital_area)) and not _is_a_first_home(law, got):
        surcharges = law["acquisition.several_homes"]
        if counted >= surcharges[0][0]:
            return row_from(surcharges, counted)[1:]
    (low_price, low), *_, (high_price, high) = law["acquisition.home_rate"]
    rate = low + (high - low) * (min(max(got.price, low_price), high_price) - low_price) / (high_price - low_price)
    rate = rounded(rate, _RATE_STEP)
    return rate, rate * law["acquisition.home_education_share"], law["acquisition.home_rural_rate"]


def sale_fee(law: InForce, price: float, kind: PropertyType = "housing") -> BrokerFee:
    """The most that a broker may charge each side."""
    return _fee(law, price, "acquisition.sale_fee", kind)


def officetel_fee(law: InForce, price: float) -> BrokerFee:
    """On the sale of one that is fitted to live in."""
    return _with_vat(law, price * law["acquisition.officetel_fee"])


def lease_fee(law: InForce, deposit: float, monthly_rent: float = 0, kind: PropertyType = "housing") -> BrokerFee:
    months, small, fewer_months = law["acquisition.lease_value"]
    value = deposit + monthly_rent * months
    return _fee(law, value if value >= small else deposit + monthly_rent * fewer_months, "acquisition.lease_fee", kind)


def _fee(law: InForce, value: float, table: str, kind: PropertyType) -> BrokerFee:
    rate, most = row_from(law[table], value)[1:] if kind == "housing" else (law["acquisition.other_fee"], 0)
    return _with_vat(law, min(value * rate, most) if most else value * rate)


def _with_vat(law: InForce, fee: float) -> BrokerFee:
    return BrokerFee(floor10(fee), floor10(floor10(fee) * law["acquisition.fee_vat"]))
