"""재산세 and 종합부동산세 for one year, on what is owned on 1 June."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import PropertyType
from gotgan.law.scales import floor10, row_above, row_from, tiered


class Holding(NamedTuple):
    official: float  # 공시가격 of the whole
    kind: PropertyType = "housing"
    shares: tuple[float, ...] = (1,)  # one for each spouse
    years_held: int = 0
    last_year_official: float | None = None
    urban: bool = True
    lived_in: bool = True
    pledged: bool = False  # to 주택연금


class PropertyTax(NamedTuple):
    property_tax: int
    urban_levy: int
    education_tax: int
    base: float

    @property
    def total(self) -> int:
        return self.property_tax + self.urban_levy + self.education_tax


class ComprehensiveTax(NamedTuple):
    tax: int
    rural_tax: int
    base: float = 0
    property_tax_credit: float = 0
    credit_share: float = 0  # for age and years held

    @property
    def total(self) -> int:
        return self.tax + self.rural_tax


class HoldingTaxes(NamedTuple):
    """A household's, each with its surtaxes."""

    property_tax: int
    comprehensive_tax: int

    @property
    def total(self) -> int:
        return self.property_tax + self.comprehensive_tax


def holding_taxes(law: InForce, holdings: Sequence[Holding], ages: Sequence[int]) -> HoldingTaxes:
    """`ages` are the spouses', in the order of each holding's `shares`. Only housing counts as a home."""
    homes = [it for it in holdings if it.kind == "housing"]
    land = [it for it in holdings if it.kind == "land"]
    sole = len(homes) == 1
    on_homes = sum(
        comprehensive_tax(law, mine, age, sole_home=sole and mine[0][1] == 1, household_homes=len(homes)).total
        for owner, age in enumerate(ages)
        if (mine := _owned(homes, owner))
    )
    if sole and on_homes:  # spouses who share it may elect to be taxed as one owner
        owners = [age for owner, age in enumerate(ages) if _owned(homes, owner)]
        on_homes = min(on_homes, comprehensive_tax(law, [(homes[0], 1)], max(owners), sole_home=True).total)
    on_land = sum(_land_tax(law, mine).total for owner in range(len(ages)) if (mine := _owned(land, owner)))
    return HoldingTaxes(sum(property_tax(law, it, sole_home=sole).total for it in holdings), on_homes + on_land)


def _owned(holdings: Sequence[Holding], owner: int) -> list[tuple[Holding, float]]:
    return [(it, it.shares[owner]) for it in holdings if owner < len(it.shares) and it.shares[owner]]


def tax_base(law: InForce, held: Holding, *, sole_home: bool) -> float:
    """재산세 과세표준, on which health premiums rest too."""
    ratio = _ratio(law, held, sole_home=sole_home)
    base = held.official * ratio
    if held.kind != "housing" or held.last_year_official is None:
        return base
    return min(base, held.last_year_official * ratio + base * law["holding.base_rise"])


def _ratio(law: InForce, held: Holding, *, sole_home: bool) -> float:
    if held.kind != "housing":
        return law["holding.other_ratio"]
    return row_above(law["health.sole_home_tax_base"], held.official)[1] if sole_home else law["health.other_tax_base"]


def property_tax(law: InForce, held: Holding, *, sole_home: bool) -> PropertyTax:
    base = tax_base(law, held, sole_home=sole_home)
    due = standard = tiered(base, law[f"holding.{'home' if held.kind == 'housing' else held.kind}_scale"])
    if sole_home and held.kind == "housing" and base:
        if held.official <= law["holding.sole_home_price"]:
            due = tiered(base, law["holding.sole_home_scale"])
        if held.pledged:  # the better of the two reliefs, never both
            relieved = base * min(held.official, law["holding.pledged_price"]) / held.official
            due = min(due, standard - tiered(relieved, law["holding.home_scale"]) * law["holding.pledged_relief"])
    levy = base * law["holding.urban_levy"] if held.urban and held.kind != "farmland" else 0
    return PropertyTax(floor10(due), floor10(levy), floor10(floor10(due) * law["holding.education_share"]), base)


def comprehensive_tax(
    law: InForce,
    homes: Sequence[tuple[Holding, float]],
    age: int,
    *,
    sole_home: bool,
    household_homes: int | None = None,
    homes_counted: int | None = None,
    last_year_total: float | None = None,
) -> ComprehensiveTax:
    """One person's, on each (home, their share). `sole_home` is for the one owner of a household's only home.

    `last_year_total` is that year's 재산세 and 종부세 on the same homes, without surtaxes.
    """
    first, official = homes[0][0], sum(it.official * share for it, share in homes)
    deduction = law["holding.sole_home_deduction"][not first.lived_in] if sole_home else law["holding.deduction"]
    if official <= deduction:
        return ComprehensiveTax(0, 0)
    base = (official - deduction) * law["holding.ratio"]
    many = (homes_counted or len(homes)) >= law["holding.many_homes"]
    due = tiered(base, law["holding.many_homes_scale" if many else "holding.scale"])

    only_one = sole_home or household_homes == 1
    ratio, scale = _ratio(law, first, sole_home=only_one), law["holding.home_scale"]
    paid = sum(property_tax(law, it, sole_home=only_one).property_tax * share for it, share in homes)
    overlap = paid * (base * ratio * scale[-1][1]) / tiered(official * ratio, scale)
    credit = 0
    if sole_home:
        credit = (
            row_from(law["holding.age_credit"], age)[1] + row_from(law["holding.years_credit"], first.years_held)[1]
        )
        credit = min(credit, law["holding.most_credit"])
    due = max(due - overlap, 0) * (1 - credit)
    if last_year_total is not None:
        due = min(due, max(last_year_total * law["holding.burden_cap"] - paid, 0))
    return ComprehensiveTax(floor10(due), floor10(floor10(due) * law["holding.rural_share"]), base, overlap, credit)


def _land_tax(law: InForce, land: Sequence[tuple[Holding, float]]) -> ComprehensiveTax:
    base = sum(it.official * share for it, share in land) - law["holding.land_deduction"]
    if base <= 0:
        return ComprehensiveTax(0, 0)
    overlap = base * law["holding.other_ratio"] * law["holding.land_scale"][-1][1]
    due = floor10(tiered(base, law["holding.land_holding_scale"]) - overlap)
    return ComprehensiveTax(due, floor10(due * law["holding.rural_share"]), base, overlap)
