"""What the household says of its property, as the single rules take it, so that they agree with its plan."""

from datetime import date
from typing import Any

from gotgan.household.model import Household
from gotgan.household.timeline.calendar import Calendar
from gotgan.household.timeline.holdings import HOMES, Held, Holdings, as_holding, opening
from gotgan.law import InForce
from gotgan.law.holding import Holding
from gotgan.law.property import REAL_ESTATE, RIGHTS, is_a_second_home


def as_taxed(household: Household, law: InForce) -> dict[int, Holding]:
    """For `law.holding`, by the row of each property."""
    owned, shared = _holdings(household, law.day).of_kind(*REAL_ESTATE), bool(household.relatives_homes)
    return {it.key: as_holding(law, it, law.day, law.day)._replace(beside_a_relatives=shared) for it in owned}


def gains_fields(household: Household, place: int, law: InForce) -> dict[str, Any]:
    """Those of `capital-gains-tax` that the household decides, beyond the prices and the day of purchase."""
    owned = _holdings(household, law.day)
    held, row = owned.properties[place], (household.properties or ())[place]
    fields: dict[str, Any] = {
        "property_type": None if held.kind_guessed else held.kind,
        "expenses": row.expenses,
        "acquired_by": held.way,
        "givers_price": row.givers_price if row.givers_bought_on else None,
        "givers_bought_on": row.givers_bought_on,
        "gift_tax_paid": row.gift_tax_paid,
        "years_farmed": row.years_farmed,
        "share_of_gain_since_zoned": row.share_of_gain_since_zoned,
        "idle_land": row.idle,
    }
    if held.kind == "housing":
        others = [it for it in owned.of_kind(*HOMES) if it is not held]
        fields |= _about(held, others, law) | {
            "homes_in_household": 1 + len(others) + owned.relatives_homes,
            "regulated_area_when_sold": held.regulated,
            "regulated_area_when_bought": row.regulated_when_bought,
            "official_price": row.official_value,
            "rent_capped": held.rent_capped,
            "registered_rental_home": held.registered,
            "registered_on": held.registered_on,
            "registered_until": held.registered_until,
            "floor_area_m2": held.floor_area_m2 if held.registered_on else None,
            "redevelopment_area": held.redevelopment,
        }
    return {name: value for name, value in fields.items() if value is not None}


def _holdings(household: Household, day: date) -> Holdings:
    births = tuple(it.born(household.as_of) for it in household.members or ()) or (day,)
    return opening(household.model_copy(update={"loans": None}), Calendar(day, births))[0]


def _about(sold: Held, others: list[Held], law: InForce) -> dict[str, Any]:
    """The calculator has room for the new home of a move, and for one kind of other."""
    fields: dict[str, Any] = {}
    kinds = {it: _kind_of_other(sold, it, law) for it in others}
    if ordinary := [it for it in others if not kinds[it] and it.bought_on]:
        newest = max(ordinary, key=lambda it: it.bought(law.day))
        fields |= {"new_home_bought_on": newest.bought_on, "new_home_signed_on": newest.signed_on}
        fields["new_home_in_regulated_area"] = None if newest.regulated is None else newest.was_regulated
        others = [it for it in others if it is not newest]
    for other in others:
        kind = kinds[other]
        # These two stand for all the rest, so one alone must not be named.
        if kind and (kind not in ("registered_rental", "cheap_provincial") or all(kinds[it] == kind for it in others)):
            since = other.married_on if kind == "marriage" else other.bought_on
            return fields | {"other_home": kind, "other_home_since": since}
    return fields


def _kind_of_other(sold: Held, other: Held, law: InForce) -> str | None:
    kinds = {
        other.kind: other.kind in RIGHTS and other.bought_on,
        "registered_rental": other.is_registered(law.day),
        "marriage": sold.married_on and other.married_on and sold.shares != other.shares,
        "inherited": other.way == "inheritance",
        "rural": other.set_aside,
        "depopulating": other.depopulating and is_a_second_home(law, other.bought_on, other.official),
        "cheap_provincial": other.location == "provincial" and other.official <= law["gains.no_surcharge_price"][1],
    }
    return next((kind for kind, holds in kinds.items() if holds), None)
