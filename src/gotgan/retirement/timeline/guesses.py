"""Facts about what is held that nobody gave, each asked for only if it moves this household's yearly taxes."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.model import age_on
from gotgan.household.timeline.holdings import Held, Holdings, earliest_deregistration, may_be_registered
from gotgan.household.timeline.ledger import WORTH_SAYING
from gotgan.law import InForce
from gotgan.law.holding import MOST_BUILDING
from gotgan.law.property import REAL_ESTATE, RIGHTS
from gotgan.retirement.inputs.choices import worth_now
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.inputs.trace import UNUSED
from gotgan.retirement.timeline import estates

_HIGH_COSTS = 0.5  # of the rent
_TALL = 11
_YEARS_WITH_A_RELATIVE = 5
_OLDEST_WITH_YOUNG_PARENTS = 45  # a parent of 65 who is taken in is another 세대
_MOST_ASKED_ABOUT = 5  # properties, the dearest first
# Each tax is worked out again only for the facts that bear on it.
_BEARING = {
    "holding": {
        "building_share", "floors", "way", "location", "registered", "married_on",
        "floor_area_m2", "studio_block", "district", "urban", "depopulating", "registered_until",
    },
    "rent": {"costs", "floor_area_m2", "registered", "registered_until"},
}  # fmt: skip


def note_guesses(situation: Situation) -> None:
    """A guess is priced as the mean change, in the years that it changes anything."""
    household, opening = situation.facts.household, situation.life.opening
    for right in situation.life.holdings[situation.years - 1].of_kind(*RIGHTS):
        situation.choices.assume(f"properties[{right.key}]", right.kind, ask=True, name=(right.name, Unit.WORDS))
    if not household.plan.law:
        return
    owned = sorted(opening.of_kind(*REAL_ESTATE), key=lambda it: -it.market)
    several = any(len(held.of_kind("housing")) > 1 for _, held in situation.spans)
    asked: set[str] = set()

    def note(key: str, place: str, about: list[Held], moved: np.ndarray, *, ask: bool = True) -> None:
        if moved.any() and (stake := moved[moved > 0].mean()) >= WORTH_SAYING:
            amount, name = (round(stake, -4), Unit.WON), ", ".join(it.name for it in about)
            ask = ask and not (place in asked or situation.life.has_asked(place))
            asked.add(place)
            situation.choices.weigh(place, key, worth_now(moved), ask=ask, name=(name, Unit.WORDS), stake=amount)

    def weigh(key: str, place: str, about: list[Held], facts: dict[str, Any]) -> None:
        other = {it.key: facts for it in about}
        rules = [rule for rule, bears in _BEARING.items() if bears & facts.keys()]
        moved = sum(_taxes(situation, rule, other) - _taxes(situation, rule, {}) for rule in rules)
        note(key, place, about, np.abs(moved))

    for held in owned[:_MOST_ASKED_ABOUT]:
        for key, field, facts in _about(situation, held, several=several):
            weigh(key, f"properties[{held.key}].{field}", [held], facts)
    homes = opening.of_kind("housing")
    rentals = [it for it in homes if several and may_be_registered(situation.facts.law, it)]
    places = [f"properties[{it.key}].registered_rental" for it in rentals]
    if len(rentals) > 1 and asked.isdisjoint(places):  # one relief needs two of them
        weigh("not_registered", places[0], rentals, {"registered": True})
    if household.married_on is None and sorted(it.shares for it in homes) == [(0, 1), (1, 0)]:
        weigh("married_long", "married_on", homes, {"married_on": situation.facts.on})
    for kind in ("land", "commercial"):
        plots = [it for it in owned if it.kind == kind]
        if len(plots) > 1 and (unplaced := [it for it in plots if it.district is None]):
            district = next((it.district for it in plots if it.district), "any")
            weigh("plots_apart", f"properties[{unplaced[0].key}].district", unplaced, {"district": district})
    if household.relatives_homes is None:
        homes, stake = _with_a_relatives_home(situation)
        while_there = np.full(_YEARS_WITH_A_RELATIVE, max(stake, 0))
        note("no_relatives_home", "relatives_homes", homes, while_there, ask=_may_live_with_an_owner(situation))


def _with_a_relatives_home(situation: Situation) -> tuple[list[Held], float]:
    """(The homes, the most that it adds). This is priced for every owner, so only as each set of holdings begins."""
    law, calendar, found = situation.facts.law.untraced, situation.calendar, [(list[Held](), 0.0)]
    for span, held in situation.spans:
        if span.start < situation.years and (homes := held.of_kind("housing")):
            taken, shared = (held._replace(relatives_homes=it) for it in (0, 1))
            more = estates.holding_tax_in(law, calendar, shared, span.start)
            found.append((homes, more - estates.holding_tax_in(law, calendar, taken, span.start)))
    return max(found, key=lambda it: it[1])


def _may_live_with_an_owner(situation: Situation) -> bool:
    """A grown child, or a parent who is not yet old."""
    children, facts = situation.facts.household.children, situation.facts
    if children is None or min(it.age for it in situation.people) < _OLDEST_WITH_YOUNG_PARENTS:
        return True
    adult = facts.law.untraced["transfers.adult_age"]
    return any(it.birth_date is None or age_on(it.birth_date, facts.on) >= adult for it in children)


def _about(situation: Situation, held: Held, *, several: bool) -> Iterator[tuple[str, str, dict[str, Any]]]:
    law, region = situation.facts.law, situation.facts.household.region
    is_out_of_town = held.kind == "land" or held.location == "provincial" or region == "rural"
    if held.urban is None and held.kind in ("housing", "land") and held.may_be_rural and is_out_of_town:
        yield "urban_area", "urban_area", {"urban": False}
    if held.kind == "commercial" and held.building_share is None:
        yield "building_value", "building_value", {"building_share": MOST_BUILDING, "floors": held.floors or _TALL}
    elif held.kind == "commercial" and held.floors is None:
        yield "building_floors", "building_floors", {"floors": _TALL}
    if held.monthly_rent and held.costs is None and any(it[0] == held.key for it in situation.landlords[0][0][2]):
        yield "interest_as_costs", "deductible_costs", {"costs": 0}
    elif held.monthly_rent and held.costs is None:
        yield "deductible_costs", "deductible_costs", {"costs": 12 * held.monthly_rent * _HIGH_COSTS}
    if several and held.may_be_a_second_home(law):
        yield "not_depopulating", "depopulating_area", {"depopulating": True}
    if held.kind != "housing" or not several or held.lived_in:
        return
    if held.may_be_inherited:
        since = held.bought_on or situation.facts.on
        yield "not_inherited", "acquired_by", {"way": "inheritance", "bought_on": since}
    if held.location is None:
        yield "not_provincial", "location", {"location": "provincial"}
    if may_be_registered(law, held):
        yield "not_registered", "registered_rental", {"registered": True}
    if held.registered and held.studio_block is None and _may_be_a_block(law, held):
        yield "no_studio_block", "studio_block", {"studio_block": True}
    if held.registered and held.registered_until is None:
        yield "stays_registered", "registered_until", {"registered_until": earliest_deregistration(law, held)}
    if held.registered and held.floor_area_m2 is None:
        yield "small_rental", "floor_area_m2", {"floor_area_m2": law["acquisition.small_home_area"] + 1}
    if (held.registered or held.deposit_fixed) and held.floor_area_m2 is None:
        yield "not_tiny", "floor_area_m2", {"floor_area_m2": 1}


def _may_be_a_block(law: InForce, held: Held) -> bool:
    is_one_unit = held.is_a_flat or (held.floor_area_m2 or math.inf) <= law["acquisition.small_home_area"]
    return not is_one_unit


def _taxes(situation: Situation, rule: str, facts: dict[int, dict[str, Any]]) -> np.ndarray:
    """By year, with other facts about the properties of those keys."""
    years: tuple[Holdings, ...] = ()
    for span, held in situation.spans:
        changed = tuple(it._replace(**facts.get(it.key, {})) for it in held.properties)
        years += (held._replace(properties=changed),) * (span.stop - span.start)
    years, calendar, worked_out = years[: situation.years], situation.calendar, situation.trace.worked_out
    if rule == "holding":
        due: np.ndarray = worked_out(UNUSED, estates.holding_taxes, calendar, years).sum(axis=0)
        return due
    return worked_out(UNUSED, estates.rent_taxes, calendar, years, *situation.landlords)
