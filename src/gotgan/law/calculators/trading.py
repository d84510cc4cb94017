"""Selling and buying a property."""

from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.validation import Day, Flag, Whole, Won
from gotgan.law import acquisition, capital_gains
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Fields, Homes, Years, calculator, exactly, refuse
from gotgan.law.property import PropertyType

Area = Annotated[float, Field(strict=True, gt=0, le=100_000)]
Owners = Annotated[Whole, Field(ge=1, le=10)]


class GainsFields(Fields):
    sale_price: Won
    purchase_price: Won | None = None
    bought_on: Day
    expenses: Won = 0
    property_type: PropertyType = "housing"
    years_lived_in: Years = 0
    homes_in_household: Homes = 1
    regulated_area_when_bought: Flag = False
    regulated_area_when_sold: Flag = False
    new_home_bought_on: Day | None = None
    new_home_in_regulated_area: Flag | None = None
    owners: Owners = 1
    idle_land: Flag | None = None


class GainsTax(Amounts):
    """With no purchase price, only `at_most_won` is known, unless the sale is tax-free at any."""

    total_won: int | None = None
    income_tax_won: int | None = None
    local_income_tax_won: int | None = None
    taxable_gain_won: int | None = None
    long_holding_share: float | None = None
    tax_base_won: int | None = None
    at_most_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        if self.total_won is None:
            return ("without_purchase_price",)
        return ("result",) if self.total_won else ("nothing",)


@calculator(
    "capital-gains-tax",
    homes_in_household=2,
    years_lived_in=100,
    regulated_area_when_bought=True,
    regulated_area_when_sold=True,
)
def _gains_tax(law: InForce, asked: GainsFields) -> GainsTax:
    if asked.bought_on > law.day:
        refuse("bought_on", "after_on")
    sale = capital_gains.Sale(
        price=exactly(asked.sale_price),
        purchase_price=asked.purchase_price or 0,
        bought_on=asked.bought_on,
        sold_on=law.day,
        expenses=asked.expenses,
        kind=asked.property_type,
        years_lived_in=asked.years_lived_in,
        homes=max(asked.homes_in_household, 2 if asked.new_home_bought_on else 1),
        moving=_is_moving(law, asked),
        regulated_when_bought=asked.regulated_area_when_bought,
        regulated_when_sold=asked.regulated_area_when_sold,
        idle_land=bool(asked.idle_land) and asked.property_type in ("land", "farmland"),
    )
    owners = asked.owners
    each = capital_gains.gains_tax(law, sale, exactly(1) / owners)
    if asked.purchase_price is None and each.total:
        return GainsTax(at_most_won=each.total * owners)
    return GainsTax(
        total_won=each.total * owners,
        income_tax_won=each.income_tax * owners,
        local_income_tax_won=each.local_tax * owners,
        taxable_gain_won=round(each.taxable_gain * owners),
        long_holding_share=float(each.deduction_share),
        tax_base_won=round(each.base * owners),
    )


def _is_moving(law: InForce, asked: GainsFields) -> bool:
    if asked.new_home_bought_on is None or asked.homes_in_household > 2:
        return False
    if asked.new_home_bought_on > law.day:
        refuse("new_home_bought_on", "after_on")
    both = asked.regulated_area_when_sold and asked.new_home_in_regulated_area is not False
    return capital_gains.is_moving_house(law, asked.bought_on, asked.new_home_bought_on, law.day, both_regulated=both)


class AcquisitionFields(Fields):
    purchase_price: Won
    property_type: PropertyType = "housing"
    acquired_by: Literal["purchase", "gift", "inheritance"] = "purchase"
    floor_area_m2: Area | None = None
    homes_after_purchase: Homes = 1
    regulated_area: Flag = False
    temporary_second_home: Flag = False
    official_price: Won | None = None
    first_home: Flag = False
    giver_has_other_homes: Flag | None = None
    outside_capital_area: Flag | None = None


class AcquisitionTax(Amounts):
    total_won: int
    acquisition_tax_won: int
    local_education_tax_won: int
    rural_special_tax_won: int
    tax_rate: float


@calculator(
    "acquisition-tax",
    floor_area_m2=1000,
    regulated_area=True,
    giver_has_other_homes=True,
    homes_after_purchase=2,
    outside_capital_area=True,
)
def _acquisition_tax(law: InForce, asked: AcquisitionFields) -> AcquisitionTax:
    got = acquisition.Acquisition(
        price=exactly(asked.purchase_price),
        kind=asked.property_type,
        way=asked.acquired_by,
        homes=1 + bool(asked.giver_has_other_homes) if asked.acquired_by == "gift" else asked.homes_after_purchase,
        regulated=asked.regulated_area,
        moving=asked.temporary_second_home,
        floor_area_m2=asked.floor_area_m2 or 0,
        official_price=asked.official_price,
        first_home=asked.first_home,
        capital_area=not asked.outside_capital_area,
    )
    due = acquisition.acquisition_tax(law, got)
    return AcquisitionTax(
        total_won=due.total,
        acquisition_tax_won=due.acquisition_tax,
        local_education_tax_won=due.education_tax,
        rural_special_tax_won=due.rural_tax,
        tax_rate=float(due.rate),
    )


class BrokerFields(Fields):
    deal: Literal["sale", "lease"] = "sale"
    price: Won
    monthly_rent: Won = 0
    property_type: PropertyType = "housing"


class BrokerFee(Amounts):
    fee_won: int
    with_vat_won: int


@calculator("broker-fee")
def _broker_fee(law: InForce, asked: BrokerFields) -> BrokerFee:
    if asked.deal == "lease":
        due = acquisition.lease_fee(law, asked.price, asked.monthly_rent, asked.property_type)
    elif asked.monthly_rent:
        refuse("monthly_rent", "only_for_a_lease")
    else:
        due = acquisition.sale_fee(law, asked.price, asked.property_type)
    return BrokerFee(fee_won=due.fee, with_vat_won=due.total)
