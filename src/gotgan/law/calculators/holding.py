"""Holding a property, and letting it."""

from datetime import date
from typing import Any, Literal

from gotgan.base.validation import Age, Area, Flag, Won
from gotgan.law import holding, rent
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Homes, calculator, exactly, refuse
from gotgan.law.home_pension import Dwelling
from gotgan.law.property import LandOrBuilding
from gotgan.law.scales import floor10, tiered


class PropertyTaxFields(Fields):
    official_price: Won
    last_year_official_price: Won | None = None
    property_type: LandOrBuilding = "housing"
    sole_home: Flag = True
    urban_area: Flag = True
    under_home_pension: Flag = False
    building_value: Won | None = None
    building_floors: Count | None = None
    other_plots_price: Won | None = None
    registered_rentals: Count | None = None
    floor_area_m2: Area | None = None
    dwelling: Dwelling | None = None
    studio_block: Flag | None = None
    outside_capital_area: Flag | None = None


class PropertyTax(Amounts):
    total_won: int
    property_tax_won: int
    urban_area_levy_won: int
    local_education_tax_won: int
    tax_base_won: int
    fire_levy_won: int | None = None
    before_fire_levy_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        return ("with_fire_levy" if self.fire_levy_won else "result",)


def _if_built(law: InForce, asked: PropertyTaxFields) -> object:
    is_shop = asked.property_type == "commercial"
    return asked.official_price * exactly(holding.MOST_BUILDING) if is_shop else None


def _if_registered(law: InForce, asked: PropertyTaxFields) -> object:
    return law["holding.rental_homes"] if asked.property_type == "housing" and not asked.sole_home else None


@calculator(
    "property-tax",
    sole_home=False,
    building_value=_if_built,
    building_floors=100,
    urban_area=lambda law, asked: False if asked.property_type == "land" or asked.outside_capital_area else None,
    other_plots_price=lambda law, asked: asked.official_price if asked.property_type == "land" else None,
    registered_rentals=_if_registered,
    floor_area_m2=1,
    outside_capital_area=True,
    dwelling="officetel",
    studio_block=lambda law, asked: asked.registered_rentals == 1 or None,
)
def _property_tax(law: InForce, asked: PropertyTaxFields) -> PropertyTax:
    built, price, rentals = asked.building_value, exactly(asked.official_price), asked.registered_rentals or 0
    if built is not None and built > asked.official_price:
        refuse("building_value", "more_than_the_whole")
    if (rentals or asked.studio_block) and asked.property_type != "housing":
        refuse("registered_rentals", "only_for_housing")
    if asked.other_plots_price and asked.property_type not in ("land", "commercial"):
        refuse("other_plots_price", "only_for_plots")
    usual = exactly(holding.usual_building_share(asked.property_type, asked.official_price))
    held = holding.Holding(
        price,
        asked.property_type,
        last_year_official=asked.last_year_official_price,
        urban=asked.urban_area,
        pledged=asked.under_home_pension,
        building_share=usual if built is None else built and built / price,
        floors=asked.building_floors or 0,
        registered=bool(rentals),
        location="provincial" if asked.outside_capital_area else None,
        floor_area_m2=asked.floor_area_m2,
        officetel=asked.dwelling == "officetel",
        studio_block=bool(asked.studio_block),
        district="its own",
    )
    among = [held] * max(rentals, 1) + [
        held._replace(official=asked.other_plots_price or 0, building_share=0, registered=False)
    ]
    due = holding.property_tax(law, held, sole_home=asked.sole_home and rentals < 2, among=among)
    return PropertyTax(
        total_won=due.total,
        property_tax_won=due.property_tax,
        urban_area_levy_won=due.urban_levy,
        local_education_tax_won=due.education_tax,
        tax_base_won=round(due.base),
        fire_levy_won=due.fire_levy or None,
        before_fire_levy_won=due.total - due.fire_levy if due.fire_levy else None,
    )


class ComprehensiveFields(Fields):
    """For one person. Several homes are taken as being of equal price, but for one that is set aside."""

    official_price: Won
    last_year_official_price: Won | None = None
    homes_owned_by_this_person: Homes = 1
    household_has_only_this_home: Flag | None = None
    age_on_june_1: Age = 0
    years_held: Count = 0
    lives_in_it: Flag | None = None
    set_aside_home_price: Won | None = None


class ComprehensiveTax(Amounts):
    total_won: int
    tax_won: int
    rural_special_tax_won: int
    tax_base_won: int
    property_tax_credit_won: int
    credit_share: float

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.total_won else ("nothing",)


def _if_set_aside(law: InForce, asked: ComprehensiveFields) -> object:
    return asked.official_price // 2 if asked.homes_owned_by_this_person == 2 else None


@calculator(
    "comprehensive-property-tax",
    household_has_only_this_home=False,
    age_on_june_1=100,
    years_held=100,
    set_aside_home_price=_if_set_aside,
)
def _comprehensive_tax(law: InForce, asked: ComprehensiveFields) -> ComprehensiveTax:
    aside, age, whole = asked.set_aside_home_price or 0, asked.age_on_june_1, exactly(asked.official_price)
    if aside and aside >= whole:
        refuse("set_aside_home_price", "more_than_the_whole")
    count = max(asked.homes_owned_by_this_person - bool(aside), 1)
    if asked.household_has_only_this_home and count > 1:
        refuse("household_has_only_this_home", "several_homes")
    sole = count == 1 and asked.household_has_only_this_home is not False
    prices, before = [(whole - aside) / count] * count + [aside] * bool(aside), asked.last_year_official_price
    homes = [
        holding.Holding(
            it,
            years_held=asked.years_held,
            last_year_official=None if before is None else it * before / max(whole, 1),
            lived_in=asked.lives_in_it is not False,
        )
        for it in prices
    ]

    def taxes(law: InForce, homes: list[holding.Holding], age: int, cap: float | None = None) -> tuple[Any, int]:
        only, owned = homes[0] if sole and not aside else None, [(it, exactly(1)) for it in homes]
        due = holding.comprehensive_tax(law, owned, age, sole_home=sole, only=only, counted=count, last_year_total=cap)
        return due, due.tax + sum(holding.property_tax(law, it, sole_home=it is only).property_tax for it in homes)

    last_year = None
    if before:
        were = [it._replace(official=it.last_year_official or 0, years_held=max(it.years_held - 1, 0)) for it in homes]
        _, last_year = taxes(law.on(date(law.day.year - 1, 6, 1)), were, max(age - 1, 0))
    due, _ = taxes(law, homes, age, last_year)
    return ComprehensiveTax(
        total_won=due.total,
        tax_won=due.tax,
        rural_special_tax_won=due.rural_tax,
        tax_base_won=round(due.base),
        property_tax_credit_won=round(due.property_tax_credit),
        credit_share=float(due.credit_share),
    )


class RentFields(Fields):
    yearly_rent: Won
    homes_of_couple: Homes = 2
    deposits: Won = 0
    official_price: Won | None = None
    property_type: LandOrBuilding = "housing"
    registered_rental_home: Flag = False
    other_comprehensive_income: Won = 0
    deductible_costs: Won | None = None
    small_rental_relief: Literal["none", "short", "long"] | None = None
    homes_let: Homes | None = None


class RentTax(Amounts):
    """Taxed apart where that is allowed. `on_the_scale_won` is what declaring it with other income would add."""

    total_won: int
    income_tax_won: int
    local_income_tax_won: int
    rental_income_won: int
    on_the_scale_won: int | None = None
    rural_special_tax_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        cheaper = self.on_the_scale_won is not None and self.on_the_scale_won < self.total_won
        return (
            "result" if self.total_won else "nothing",
            *["rural"] * bool(self.rural_special_tax_won),
            *["cheaper"] * cheaper,
        )


def _if_costs(law: InForce, asked: RentFields) -> object:
    apart = asked.property_type == "housing" and asked.yearly_rent <= law["rent.apart_limit"]
    return None if apart else asked.yearly_rent // 2


@calculator(
    "rental-income-tax",
    homes_of_couple=1,
    official_price=10**10,
    deductible_costs=_if_costs,
    small_rental_relief=lambda law, asked: "long" if asked.registered_rental_home else None,
)
def _rent_tax(law: InForce, asked: RentFields) -> RentTax:
    price, other, relieved = asked.official_price or 0, asked.other_comprehensive_income, asked.small_rental_relief
    is_relieved = relieved in ("short", "long")
    if is_relieved and asked.property_type != "housing":
        refuse("small_rental_relief", "only_for_housing")
    let = rent.Letting(exactly(asked.yearly_rent), asked.deposits, price, asked.property_type)
    let = let._replace(registered=asked.registered_rental_home, costs=asked.deductible_costs or 0)
    got = rent.receipts(law, [let, *[rent.Letting(official=price)] * (asked.homes_of_couple - 1)])
    income = rent.rental_income(law, got, other)
    relief = rent.small_rental_relief(law, asked.homes_let or 1, long_term=relieved == "long") if is_relieved else 0

    def on_the_scale(net: float) -> tuple[float, float]:
        """(What it adds, the relief on its share of the whole tax)."""
        base = other - law["tax.basic_deduction"]
        whole = tiered(base + net, law["tax.scale"])
        return whole - tiered(base, law["tax.scale"]), whole * relief * net / max(other + net, 1)

    def in_all(added: float, off: float) -> tuple[int, int, int]:
        due = floor10(added - off)
        return due, floor10(due * law["tax.local_share"]), floor10(off * law["rent.rural_share"]) if off else 0

    apart = rent.tax_apart(law, income)
    due, local, rural = in_all(*on_the_scale(income.on_scale)) if income.on_scale else in_all(apart, apart * relief)
    return RentTax(
        total_won=due + local + rural,
        income_tax_won=due,
        local_income_tax_won=local,
        rental_income_won=round(income.total),
        on_the_scale_won=sum(in_all(*on_the_scale(rent.after_costs(law, got)[0]))) if income.apart else None,
        rural_special_tax_won=rural or None,
    )
