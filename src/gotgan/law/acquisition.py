"""What it costs to come by a property: 취득세 with its surtaxes, and the broker's fee."""

from fractions import Fraction
from typing import Literal, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import PropertyType
from gotgan.law.scales import floor10, rounded, row_from

_RATE_STEP = Fraction(1, 10_000)


class Acquisition(NamedTuple):
    price: float
    kind: PropertyType = "housing"
    way: Literal["purchase", "gift", "inheritance"] = "purchase"
    homes: int = 1  # the household's afterwards; for a gift, the giver's before it
    regulated: bool = False
    moving: bool = False  # 일시적 2주택: the old home will be sold in time
    floor_area_m2: float = 0
    official_price: float | None = None
    first_home: bool = False  # 생애최초
    capital_area: bool = True


class AcquisitionTax(NamedTuple):
    acquisition_tax: int
    education_tax: int
    rural_tax: int
    rate: float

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
    rate, education, rural = _rates(law, got)
    if got.kind == "housing" and got.floor_area_m2 <= law["acquisition.small_home_area"]:
        rural = 0
    charged = got.price
    if got.first_home and (got.kind, got.way, got.homes) == ("housing", "purchase", 1):
        dearest, relief = law["acquisition.first_home"]
        charged = max(charged - relief / rate, 0) if got.price <= dearest else charged
    return AcquisitionTax(floor10(charged * rate), floor10(charged * education), floor10(got.price * rural), rate)


def _rates(law: InForce, got: Acquisition) -> tuple[float, ...]:
    housing, official = got.kind == "housing", got.price if got.official_price is None else got.official_price
    name = "farmland" if got.kind == "farmland" else "other_property"
    if got.way == "inheritance":
        name = "inherited_farmland" if got.kind == "farmland" else "inherited"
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
    if (
        further
        and official > law["acquisition.cheap_home" if got.capital_area else "acquisition.cheap_provincial_home"]
    ):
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


def lease_fee(law: InForce, deposit: float, monthly_rent: float = 0, kind: PropertyType = "housing") -> BrokerFee:
    months, small, fewer_months = law["acquisition.lease_value"]
    value = deposit + monthly_rent * months
    return _fee(law, value if value >= small else deposit + monthly_rent * fewer_months, "acquisition.lease_fee", kind)


def _fee(law: InForce, value: float, table: str, kind: PropertyType) -> BrokerFee:
    rate, most = row_from(law[table], value)[1:] if kind == "housing" else (law["acquisition.other_fee"], 0)
    fee = floor10(min(value * rate, most) if most else value * rate)
    return BrokerFee(fee, floor10(fee * law["acquisition.fee_vat"]))
