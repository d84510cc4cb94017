"""양도소득세 on one sale."""

from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.validation import Area, Day, Flag, Rate, Whole, Won
from gotgan.law import acquisition, capital_gains
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Homes, Years, calculator, exactly, refuse
from gotgan.law.capital_gains import Gain, Giver, Relief, Sale
from gotgan.law.property import LAND, RIGHTS, Home, PropertyType, Way, whole_years

Owners = Annotated[Whole, Field(ge=1, le=10)]
OtherHome = Literal[
    "ordinary", "inherited", "marriage", "parent_care", "rural", "cheap_provincial", "registered_rental",
    "presale_right", "member_right", "depopulating",
]  # fmt: skip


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
    other_home: OtherHome | None = None
    other_home_since: Day | None = None
    official_price: Won | None = None
    registered_rental_home: Flag | None = None
    registered_on: Day | None = None
    rent_capped: Flag | None = None
    forced_move: Flag | None = None
    owners: Owners = 1
    idle_land: Flag | None = None
    years_farmed: Years | None = None
    share_of_gain_since_zoned: Rate | None = None
    farm_relief_used: Won | None = None
    acquired_by: Way | None = None
    givers_price: Won | None = None
    givers_bought_on: Day | None = None
    gift_tax_paid: Won | None = None
    debt_taken_over: Won | None = None
    registered_until: Day | None = None
    floor_area_m2: Area | None = None
    new_home_signed_on: Day | None = None
    redevelopment_area: Flag | None = None
    signed_before_the_surcharge: Flag | None = None
    years_held_at_expropriation: Count | None = None
    expropriation_relief_used: Won | None = None
    earlier_gains_this_year: Won = 0


class GainsTax(Amounts):
    """Where the cost or the years farmed are unknown, only bounds are, unless the tax is the same either way."""

    total_won: int | None = None
    income_tax_won: int | None = None
    local_income_tax_won: int | None = None
    taxable_gain_won: int | None = None
    long_holding_share: float | None = None
    tax_base_won: int | None = None
    farm_relief_won: int | None = None
    expropriation_relief_won: int | None = None
    rural_special_tax_won: int | None = None
    at_most_won: int | None = None
    if_farmed_won: int | None = None
    at_least_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        if self.if_farmed_won is not None:
            return ("without_years_farmed",)
        if self.total_won is None:
            return ("without_purchase_price" if self.at_least_won is None else "without_givers_price",)
        if self.farm_relief_won:
            return ("relieved",)
        if self.expropriation_relief_won:
            return ("expropriated",)
        return ("result",) if self.total_won else ("nothing",)


def _if_costs(law: InForce, asked: GainsFields) -> object:
    way, kind = asked.acquired_by or "purchase", asked.property_type
    has_no_broker = asked.debt_taken_over or asked.years_held_at_expropriation is not None
    fee = 0 if has_no_broker else acquisition.sale_fee(law, asked.sale_price, kind).total
    return acquisition.usual_costs(law, exactly(asked.purchase_price or 0), kind, way) + fee


def _if_excepted(law: InForce, asked: GainsFields) -> object:
    return "inherited" if asked.homes_in_household - bool(asked.new_home_bought_on) == 2 else None


def _if_farmed(law: InForce, asked: GainsFields) -> object:
    """Land may be a field. One that is called so has bounds instead."""
    years = law["homes_terms.farmed_years"]
    is_open = asked.idle_land is None and asked.property_type == "land"
    return years if is_open and whole_years(asked.bought_on, law.day) >= years else None


def _if_idle(law: InForce, asked: GainsFields) -> object:
    """A field that its owner never farmed is still not idle if it came from a parent who did."""
    sale = _sale(law, asked)
    if not sale.idle_land:
        return True
    return False if sale.way != "purchase" and asked.years_farmed is not None else None


def _if_signed_earlier(law: InForce, asked: GainsFields) -> object:
    return asked.new_home_bought_on and date(*law["gains.shorter_move_from"]) - timedelta(days=1)


def _if_rent_capped(law: InForce, asked: GainsFields) -> object:
    """The years lived in are asked for first."""
    let_for = whole_years(asked.bought_on, law.day) - asked.years_lived_in
    return ("years_lived_in" in asked.model_fields_set and let_for >= capital_gains.YEARS_OF_TWO_LEASES) or None


def _if_registered(law: InForce, asked: GainsFields) -> object:
    return asked.bought_on if asked.registered_rental_home else None


def _if_cheap(law: InForce, asked: GainsFields) -> object:
    cheap = law["gains.no_surcharge_price"][0]
    return cheap if asked.sale_price <= 2.5 * cheap else None  # a villa's may be 40% of its price


@calculator(
    "capital-gains-tax",
    homes_in_household=2,
    years_lived_in=100,
    regulated_area_when_bought=True,
    regulated_area_when_sold=True,
    other_home=_if_excepted,
    official_price=_if_cheap,
    rent_capped=_if_rent_capped,
    forced_move=True,
    registered_on=_if_registered,
    years_farmed=_if_farmed,
    share_of_gain_since_zoned=1,
    floor_area_m2=1000,
    new_home_signed_on=_if_signed_earlier,
    redevelopment_area=True,
    signed_before_the_surcharge=True,
    idle_land=_if_idle,
    expenses=_if_costs,
)
def _gains_tax(law: InForce, asked: GainsFields) -> GainsTax:
    _check(law, asked)
    sale, owners = _sale(law, asked), asked.owners
    part = exactly(1) / owners
    if asked.debt_taken_over is not None:
        part *= min(exactly(asked.debt_taken_over) / max(asked.sale_price, 1), 1)
    earlier = [Gain(exactly(asked.earlier_gains_this_year), 0, 0)] * bool(asked.earlier_gains_this_year)
    used: dict[Relief, float] = {
        "farm": asked.farm_relief_used or 0,
        "expropriation": asked.expropriation_relief_used or 0,
    }

    def tax(it: Sale) -> capital_gains.GainsTax:
        return capital_gains.gains_tax(law, it, part, earlier, used)

    each = tax(sale)
    if asked.purchase_price is None and each.total:
        return GainsTax(at_most_won=each.total * owners)
    if sale.giver and asked.givers_price is None and (least := tax(sale._replace(giver=None)).total) < each.total:
        return GainsTax(at_most_won=each.total * owners, at_least_won=least * owners)
    if sale.kind == "farmland" and asked.years_farmed is None and not asked.idle_land and each.total:
        farmed = tax(capital_gains.farmed_or_not(law, sale, asked.idle_land)[0])
        if farmed.total < each.total:
            return GainsTax(at_most_won=each.total * owners, if_farmed_won=farmed.total * owners)
    is_taken = each.gain.relief == "expropriation" and each.relief > 0
    return GainsTax(
        total_won=each.total * owners,
        income_tax_won=each.income_tax * owners,
        local_income_tax_won=each.local_tax * owners,
        taxable_gain_won=round(each.taxable_gain * owners),
        long_holding_share=float(each.deduction_share),
        tax_base_won=round(each.base * owners),
        farm_relief_won=None if is_taken else each.relief * owners or None,
        expropriation_relief_won=each.relief * owners if is_taken else None,
        rural_special_tax_won=each.rural_tax * owners if is_taken else None,
    )


def _check(law: InForce, asked: GainsFields) -> None:
    if asked.property_type == "member_right":
        refuse("property_type", "member_right")
    for field in ("bought_on", "new_home_bought_on", "other_home_since", "givers_bought_on", "registered_on"):
        if (getattr(asked, field) or law.day) > law.day:
            refuse(field, "after_on")
    if asked.other_home in ("marriage", "parent_care", *RIGHTS, "depopulating") and not asked.other_home_since:
        refuse("other_home_since", "needed_with", other="other_home")
    if asked.givers_price is not None and not asked.givers_bought_on:
        refuse("givers_bought_on", "needed_with", other="givers_price")
    if asked.givers_price is not None and asked.acquired_by not in (None, "gift"):
        refuse("givers_price", "only_for_a_gift")
    if asked.years_farmed and asked.property_type not in LAND:
        refuse("years_farmed", "only_for_land")
    if asked.acquired_by != "inheritance" and (asked.years_farmed or 0) > whole_years(asked.bought_on, law.day) + 1:
        refuse("years_farmed", "longer_than_held")
    if not asked.acquired_by and (asked.years_held_at_expropriation or 0) > whole_years(asked.bought_on, law.day):
        refuse("years_held_at_expropriation", "longer_than_held")


def _sale(law: InForce, asked: GainsFields) -> Sale:
    way = asked.acquired_by or ("purchase" if asked.givers_price is None else "gift")
    giver = Giver(asked.givers_price or 0, asked.givers_bought_on or asked.bought_on, asked.gift_tax_paid or 0)
    sale = Sale(
        price=exactly(asked.sale_price),
        purchase_price=asked.purchase_price or 0,
        bought_on=asked.bought_on,
        sold_on=law.day,
        expenses=asked.expenses,
        kind="farmland" if asked.years_farmed else asked.property_type,
        years_lived_in=asked.years_lived_in,
        others=_others(asked),
        regulated_when_bought=asked.regulated_area_when_bought,
        regulated_when_sold=asked.regulated_area_when_sold,
        years_farmed=asked.years_farmed or 0,
        zoned_share=exactly(asked.share_of_gain_since_zoned or 0),
        way=way,
        giver=giver if way == "gift" else None,
        official=asked.official_price,
        registered=bool(asked.registered_rental_home or asked.registered_on),
        registered_on=asked.registered_on,
        rent_capped=bool(asked.rent_capped),
        registered_until=asked.registered_until,
        floor_area_m2=asked.floor_area_m2,
        forced_move=bool(asked.forced_move),
        redevelopment=bool(asked.redevelopment_area),
        signed_in_grace=bool(asked.signed_before_the_surcharge),
        years_at_notice=asked.years_held_at_expropriation,
    )
    idle = asked.idle_land
    if idle is None:
        idle = sale.kind == "farmland" and capital_gains.is_idle_farmland(law, sale)
    return sale._replace(idle_land=idle and sale.kind in LAND)


def _others(asked: GainsFields) -> tuple[Home, ...]:
    """`other_home` is one of them, or all but a new one where they are registered or cheap."""
    since, kind, others = asked.other_home_since, asked.other_home, []
    if asked.new_home_bought_on:
        regulated = asked.new_home_in_regulated_area is not False
        others.append(Home(asked.new_home_bought_on, regulated=regulated, signed_on=asked.new_home_signed_on))
    described = {
        "inherited": Home(since, way="inheritance"),
        "marriage": Home(merged_on=since),
        "parent_care": Home(merged_on=since),
        "rural": Home(since, official=0, location="provincial", set_aside=True),
        "depopulating": Home(since, location="provincial", depopulating=True),
        "cheap_provincial": Home(since, official=0, location="provincial"),
        "registered_rental": Home(since, registered=True),
        "presale_right": Home(since, "presale_right"),
        "member_right": Home(since, "member_right"),
    }
    if kind in described:
        others.append(described[kind])
    elif since:
        others.append(Home(since, regulated=asked.new_home_in_regulated_area is not False))
    rest = others[-1]._replace(acquired_on=None) if kind in ("registered_rental", "cheap_provincial") else Home()
    return (*others, *[rest] * (asked.homes_in_household - 1 - len(others)))
