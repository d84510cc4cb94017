"""Buying a property, and the broker's fee."""

from typing import Literal

from gotgan.base.validation import Area, Flag, Won
from gotgan.law import acquisition
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Homes, calculator, exactly, refuse
from gotgan.law.property import Farmer, LandOrBuilding, Way


class AcquisitionFields(Fields):
    purchase_price: Won
    property_type: LandOrBuilding = "housing"
    acquired_by: Way = "purchase"
    floor_area_m2: Area | None = None
    homes_after_purchase: Homes = 1
    regulated_area: Flag = False
    temporary_second_home: Flag = False
    official_price: Won | None = None
    first_home: Flag = False
    giver_has_other_homes: Flag | None = None
    outside_capital_area: Flag | None = None
    uncounted_homes: Count | None = None
    debt_taken_over: Won | None = None
    debt_counts_as_paid: Flag | None = None
    redevelopment_area: Flag | None = None
    is_apartment: Flag | None = None
    is_officetel: Flag = False
    newborn: Flag = False
    depopulating_area: Flag = False
    local_relief: Flag | None = None
    farmer: Farmer | None = None


class AcquisitionTax(Amounts):
    total_won: int
    acquisition_tax_won: int
    local_education_tax_won: int
    rural_special_tax_won: int
    tax_rate: float
    relief_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        return ("result", *["relieved"] * bool(self.relief_won))


def _is_paid_for(law: InForce, asked: AcquisitionFields) -> bool:
    if asked.debt_counts_as_paid is not None or not asked.debt_taken_over:
        return bool(asked.debt_counts_as_paid)
    return acquisition.may_be_paid_for_by_kin(law, asked.purchase_price, asked.debt_taken_over)


def _if_uncounted(law: InForce, asked: AcquisitionFields) -> object:
    return 1 if asked.homes_after_purchase > 1 and not asked.temporary_second_home else None


def _if_sized(law: InForce, asked: AcquisitionFields) -> object:
    """A cheap home gains more by being tiny than it loses by being large."""
    may_be_tiny = asked.acquired_by == "purchase" and asked.homes_after_purchase == 1
    return 1 if may_be_tiny and acquisition.is_tiny(law, asked.purchase_price, 1) else 1000


def _if_known_to_be_sole(law: InForce, asked: AcquisitionFields) -> object:
    return ("homes_after_purchase" in asked.model_fields_set and asked.homes_after_purchase == 1) or None


@calculator(
    "acquisition-tax",
    floor_area_m2=_if_sized,
    regulated_area=True,
    giver_has_other_homes=True,
    homes_after_purchase=2,
    outside_capital_area=True,
    uncounted_homes=_if_uncounted,
    redevelopment_area=True,
    first_home=_if_known_to_be_sole,
    newborn=_if_known_to_be_sole,
    is_apartment=False,
    depopulating_area=lambda law, asked: asked.outside_capital_area or None,
    local_relief=True,
    farmer="established",
    debt_counts_as_paid=lambda law, asked: not _is_paid_for(law, asked),
)
def _acquisition_tax(law: InForce, asked: AcquisitionFields) -> AcquisitionTax:
    if asked.debt_taken_over and asked.acquired_by != "gift":
        refuse("debt_taken_over", "only_for_a_gift")
    if (asked.uncounted_homes or 0) >= asked.homes_after_purchase:
        refuse("uncounted_homes", "fewer_than_the_homes")
    homes = asked.homes_after_purchase - (asked.uncounted_homes or 0)
    by_way = {"purchase": homes, "gift": 1 + bool(asked.giver_has_other_homes)}
    got = acquisition.Acquisition(
        price=exactly(asked.purchase_price),
        kind="commercial" if asked.is_officetel else asked.property_type,
        way=asked.acquired_by,
        homes=by_way.get(asked.acquired_by, asked.homes_after_purchase),
        regulated=asked.regulated_area,
        moving=asked.temporary_second_home,
        floor_area_m2=asked.floor_area_m2,
        official_price=asked.official_price,
        capital_area=not (asked.outside_capital_area or asked.depopulating_area),
        redevelopment=bool(asked.redevelopment_area),
        first_home=asked.first_home,
        apartment=asked.is_apartment is not False,
        newborn=asked.newborn,
        sole_home=asked.homes_after_purchase == 1,
        depopulating=asked.depopulating_area,
        local_relief=bool(asked.local_relief),
        farmer=asked.farmer or "none",
        debt=(asked.debt_taken_over or 0) * _is_paid_for(law, asked),
        recipients_homes=homes,
    )
    due = acquisition.acquisition_tax(law, got)
    return AcquisitionTax(
        total_won=due.total,
        acquisition_tax_won=due.acquisition_tax,
        local_education_tax_won=due.education_tax,
        rural_special_tax_won=due.rural_tax,
        tax_rate=float(due.rate),
        relief_won=due.relief or None,
    )


class BrokerFields(Fields):
    deal: Literal["sale", "lease"] = "sale"
    price: Won
    monthly_rent: Won = 0
    property_type: LandOrBuilding = "housing"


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
