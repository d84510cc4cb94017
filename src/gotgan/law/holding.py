"""재산세 and 종합부동산세 for one year, on what is owned on 1 June."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import RIGHTS, Location, PropertyType
from gotgan.law.scales import floor10, row_above, row_from, tiered

# Where the building's part of the official price is not known apart. These are planning values.
SHOPS_BUILDING, MOST_BUILDING = 0.3, 0.7
_HOMES_BUILDING, _DEAREST_HOMES_BUILDING = 0.5, 100_000_000  # it goes by size and age, and not by the address


class Holding(NamedTuple):
    official: float  # 공시가격 of the whole
    kind: PropertyType = "housing"
    shares: tuple[float, ...] = (1,)  # one for each spouse
    years_held: int = 0
    last_year_official: float | None = None
    urban: bool = True
    lived_in: bool = True
    pledged: bool = False  # to 주택연금
    location: Location | None = None
    inherited: bool = False
    moving: bool = False  # bought to replace another, which is sold in time
    registered: bool = False  # as a long-term rental, and so 합산배제
    years_married: int | None = None  # for one that a spouse had before
    building_share: float | None = None  # of the official price
    floors: int = 0
    second_home: bool = False  # in a depopulating area, and so not counted against the first
    floor_area_m2: float | None = None  # taken as the national standard size
    officetel: bool = False
    studio_block: bool = False  # a 다가구주택 whose every unit is small
    district: str | None = None  # one owner's plots in the same one are taxed together
    beside_a_relatives: bool = False  # a relative in the same 세대 has a home, so this is no sole one


class PropertyTax(NamedTuple):
    property_tax: int
    urban_levy: int
    education_tax: int
    base: float
    fire_levy: int = 0  # 지역자원시설세

    @property
    def total(self) -> int:
        return self.property_tax + self.urban_levy + self.education_tax + self.fire_levy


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
    sole = only_home(law, homes)
    due = _on_homes(law, homes, ages, sole) if homes else 0
    if len(homes) < len(holdings):
        for owner in range(len(ages)):
            mine = _owned(holdings, owner)
            land = sum(it.official * share for it, share in mine if it.kind == "land")
            sites = sum((it.official - _building(it)) * share for it, share in mine if it.kind == "commercial")
            due += _land_tax(law, land, "land") + _land_tax(law, sites, "site")
    return HoldingTaxes(sum(property_tax(law, it, sole_home=it is sole, among=holdings).total for it in holdings), due)


def only_home(law: InForce, homes: Sequence[Holding]) -> Holding | None:
    """The one that 재산세 treats as the household's only home, if any (Decree art. 110-2)."""
    if not homes or homes[0].beside_a_relatives:
        return None
    if len(homes) == 1:
        return homes[0]
    years = law["holding.uncounted_years"]
    counted = [it for it in homes if not (it.inherited and it.years_held < years)]
    if len(counted) == 2 and any(it.second_home for it in counted):
        return max(counted, key=lambda it: it.official)
    if len(counted) > 1 and not (len(counted) == 2 and _married_within(counted, years)):
        return None
    return max(counted or homes, key=lambda it: it.official)


def _married_within(homes: Sequence[Holding], years: int) -> bool:
    return any(it.years_married is not None and it.years_married < years for it in homes)


def _on_homes(law: InForce, homes: Sequence[Holding], ages: Sequence[int], sole: Holding | None) -> int:
    if len(homes) == 1 and sole and homes[0].official <= law["holding.sole_home_deduction"][not homes[0].lived_in]:
        return 0
    taxed = [it for it in homes if not it.registered]
    # Registered rentals are never taxed, and leave the other home the only one if it is lived in.
    has_rivals = homes[0].beside_a_relatives or (len(taxed) < len(homes) and not any(it.lived_in for it in taxed))
    apart = len(taxed) > 1 and _married_within(taxed, law["holding.married_years"])
    due = 0
    for owner, age in enumerate(ages):
        if mine := _owned(taxed, owner):
            beside = _set_aside(law, [it for it, _ in mine]) if len(mine) > 1 else []
            mine.sort(key=lambda it: any(it[0] is other for other in beside))
            counted = len(mine) - len(beside)
            alone = counted == 1 and (apart or len(mine) == len(taxed)) and all(share == 1 for _, share in mine)
            due += comprehensive_tax(
                law, mine, age, sole_home=alone and not has_rivals, only=sole, counted=counted
            ).total
    if due and len(taxed) == 1 and not has_rivals:  # spouses who share it may elect to be taxed as one owner
        age = max(age for owner, age in enumerate(ages) if _owned(taxed, owner))
        due = min(due, comprehensive_tax(law, [(taxed[0], 1)], age, sole_home=True, only=sole).total)
    return due


def _set_aside(law: InForce, homes: Sequence[Holding]) -> list[Holding]:
    """Taxed, but not counted against the main home (Act art. 8(4)). Only one provincial home may be."""
    by_price = sorted(homes, key=lambda it: it.official)
    aside = [it for it in by_price if _is_a_legacy(law, it)]
    left = [it for it in by_price if not _is_a_legacy(law, it)]
    cheap = (it for it in left if it.location == "provincial" and it.official <= law["holding.provincial_price"])
    new = (it for it in left if it.moving and it.years_held < law["holding.moving_years"])
    for candidates in (cheap, (it for it in left if it.second_home), new):
        if len(left) > 1 and (found := next(candidates, None)):
            aside.append(left.pop(left.index(found)))
    return aside if left else aside[:-1]


def _is_a_legacy(law: InForce, home: Holding) -> bool:
    if not home.inherited:
        return False
    price = law["holding.inherited_price"][home.location not in (None, "capital")]
    return bool(home.years_held < law["holding.inherited_years"] or home.official <= price)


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
        return 0 if held.kind in RIGHTS else law["holding.other_ratio"]
    return row_above(law["health.sole_home_tax_base"], held.official)[1] if sole_home else law["health.other_tax_base"]


def property_tax(law: InForce, held: Holding, *, sole_home: bool, among: Sequence[Holding] = ()) -> PropertyTax:
    """`among` is all that the owners have, with this one."""
    base = tax_base(law, held, sole_home=sole_home)
    if not base:
        return PropertyTax(0, 0, 0, 0)
    built, fire = base * _building(held) / held.official, 0
    levy = base * law["holding.urban_levy"] if held.urban and held.kind != "farmland" else 0
    if held.kind == "housing":
        due = _on_a_home(law, held, base, sole_home=sole_home)
        if held.registered:
            due, levy = _as_a_rental(law, held, among, due, levy)
    elif held.kind == "farmland":
        due = tiered(base, law["holding.farmland_scale"])
    else:
        due = _on_a_plot(law, held, among) + (built and tiered(built, law["holding.commercial_scale"]))
    if built:
        risk = row_from(law["holding.fire_risk"], held.floors)[1] if held.kind == "commercial" else 1
        fire = floor10(tiered(built, law["holding.fire_scale"]) * risk)
    due = floor10(due)
    return PropertyTax(due, floor10(levy), floor10(due * law["holding.education_share"]), base, fire)


def _on_a_home(law: InForce, held: Holding, base: float, *, sole_home: bool) -> float:
    due = standard = tiered(base, law["holding.home_scale"])
    if sole_home and held.official <= law["holding.sole_home_price"]:
        due = tiered(base, law["holding.sole_home_scale"])
    if sole_home and held.pledged:  # the better of the two reliefs, never both
        relieved = base * min(held.official, law["holding.pledged_price"]) / held.official
        due = min(due, standard - tiered(relieved, law["holding.home_scale"]) * law["holding.pledged_relief"])
    return due


def _as_a_rental(law: InForce, held: Holding, among: Sequence[Holding], due: float, levy: float) -> tuple[float, float]:
    """(Tax, urban levy) after the relief on a landlord's two or more flats, or on a block of studios."""
    if not held.studio_block:
        owners = [owner for owner, share in enumerate(held.shares) if share]
        flats = max(sum(it.registered for it, _ in _owned(among, owner)) for owner in owners)
        most = law["holding.rental_price"][held.officetel][held.location in (None, "capital")]
        if flats < law["holding.rental_homes"] or held.official > most:
            return due, levy
    area = 1 if held.studio_block else held.floor_area_m2 or law["acquisition.small_home_area"]
    _, off, off_the_levy = row_above(law["holding.rental_relief"], area)
    if off == 1:
        free, most_off = law["holding.least_payment"]
        off = off_the_levy = most_off if due + levy > free else 1
    return due * (1 - off), levy * (1 - off_the_levy)


def _on_a_plot(law: InForce, held: Holding, among: Sequence[Holding]) -> float:
    """Its part of the tax on all that each owner has of that class in its district (Act art. 113)."""
    scale, ratio = law[f"holding.{'land' if held.kind == 'land' else 'site'}_scale"], law["holding.other_ratio"]
    pool = [it for it in among if held.district and (it.kind, it.district) == (held.kind, held.district)] or [held]
    site, due = held.official - _building(held), 0 * held.official
    for owner, share in enumerate(held.shares):
        if site and share:
            whole = sum((it.official - _building(it)) * part for it, part in _owned(pool, owner))
            due += tiered(whole * ratio, scale) * (site * share) / whole
    return due


def usual_building_share(kind: PropertyType, official: float) -> float:
    return SHOPS_BUILDING if kind == "commercial" else min(_HOMES_BUILDING, _DEAREST_HOMES_BUILDING / max(official, 1))


def _building(held: Holding) -> float:
    """A home's bears only the fire levy."""
    if held.kind not in ("housing", "commercial"):
        return 0
    known = held.building_share
    return held.official * (usual_building_share(held.kind, held.official) if known is None else known)


def comprehensive_tax(
    law: InForce,
    homes: Sequence[tuple[Holding, float]],
    age: int,
    *,
    sole_home: bool,
    only: Holding | None = None,
    counted: int | None = None,
    last_year_total: float | None = None,
) -> ComprehensiveTax:
    """One person's, on each (home, their share). `sole_home` is for the one owner of a household's only home.

    That one comes first, and any others are set aside. `only` is the home that 재산세 treats as the only one.
    `last_year_total` is that year's 재산세 and 종부세 on the same homes, without surtaxes.
    """
    first, official = homes[0][0], sum(it.official * share for it, share in homes)
    deduction = law["holding.sole_home_deduction"][not first.lived_in] if sole_home else law["holding.deduction"]
    if official <= deduction:
        return ComprehensiveTax(0, 0)
    base = (official - deduction) * law["holding.ratio"]
    many = (counted or len(homes)) >= law["holding.many_homes"]
    due = tiered(base, law["holding.many_homes_scale" if many else "holding.scale"])

    ratio = sum(_ratio(law, it, sole_home=it is only) * it.official * share for it, share in homes) / official
    paid = sum(property_tax(law, it, sole_home=it is only).property_tax * share for it, share in homes)
    scale = law["holding.home_scale"]
    overlap = paid * (base * ratio * scale[-1][1]) / tiered(official * ratio, scale)
    credit = 0
    if sole_home:
        credit = (
            row_from(law["holding.age_credit"], age)[1] + row_from(law["holding.years_credit"], first.years_held)[1]
        )
        credit = min(credit, law["holding.most_credit"]) * (first.official / official)
    due = max(due - overlap, 0) * (1 - credit)
    if last_year_total is not None:
        due = min(due, max(last_year_total * law["holding.burden_cap"] - paid, 0))
    return ComprehensiveTax(floor10(due), floor10(floor10(due) * law["holding.rural_share"]), base, overlap, credit)


def _land_tax(law: InForce, official: float, pool: str) -> int:
    """With its surtax, on one person's 종합합산 (`land`) or 별도합산 (`site`)."""
    if not official or (base := official - law[f"holding.{pool}_deduction"]) <= 0:
        return 0
    overlap = base * law["holding.other_ratio"] * law[f"holding.{pool}_scale"][-1][1]
    due = floor10(tiered(base, law[f"holding.{pool}_holding_scale"]) - overlap)
    return due + floor10(due * law["holding.rural_share"])
