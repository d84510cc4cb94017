"""취득세 in a plan, on what the household buys and on what it gives."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from gotgan.base.figures import Unit
from gotgan.household.timeline.holdings import HOMES, Held, as_home
from gotgan.household.timeline.ledger import Ledger
from gotgan.household.timeline.postings import Guess
from gotgan.law import InForce, acquisition
from gotgan.law.acquisition import Acquisition
from gotgan.law.property import Farmer

_ANY_LARGE_AREA, _ANY_TINY_AREA = 1_000, 1
_OLDEST_NEW_PARENT = 50  # the younger spouse, with a child of under five
_NO_APARTMENT = re.compile(r"빌라|다세대|연립|도시형|villa\b", re.IGNORECASE)


class Buyer(NamedTuple):
    """What only the event knows, and None where it does not say."""

    lives_in_it: bool = True
    first_home: bool | None = None
    apartment: bool | None = None
    newborn: bool | None = None
    local_relief: bool | None = None
    farmer: Farmer | None = None
    right: Held | None = None  # the 분양권 that it completes
    can_be_told: bool = True  # or else a guess is named but not asked


def on_buying(life: Ledger, held: Held, buyer: Buyer) -> float:
    """In the year's won, before it is held."""
    got = Acquisition(held.cost_fixed or 0, held.acquired_as, farmer=buyer.farmer or "none")
    if got.kind != "housing":
        return _bought(life, held, got, _about_farming(life, held, buyer))
    right, others, birth = buyer.right, _counted(life, buyer.right), _unclaimed_birth(life)
    homes = len(others) + life.held.relatives_homes + 1
    if right and right.homes_when_signed is not None:
        homes = right.homes_when_signed + 1
    kept = [it for it in life.held.of_kind("housing") if not life.leaves_within(it, 0)]
    got = got._replace(
        homes=homes if _bears_surcharges(life, right) else 1,
        regulated=right.was_regulated if right else bool(held.regulated),
        moving=homes == 2 and not life.held.relatives_homes and all(_goes_in_time(life, it, held) for it in others),
        floor_area_m2=held.floor_area_m2,
        official_price=held.official * life.prices,
        capital_area=held.location in (None, "capital"),
        redevelopment=bool(held.redevelopment),
        lived_in=buyer.lives_in_it,
        first_home=bool(buyer.first_home),
        apartment=not _NO_APARTMENT.search(held.name) if buyer.apartment is None else buyer.apartment,
        newborn=bool(birth) if buyer.newborn is None else buyer.newborn,
        sole_home=not (kept or life.held.relatives_homes),
        depopulating=bool(held.depopulating),
        local_relief=bool(buyer.local_relief),
    )
    if birth and got.newborn and got.lived_in and got.sole_home:
        life.births_claimed.add(birth)
    guesses = (*_about_the_count(life, got, others, right), *_about_the_home(life, held, got, buyer))
    return _bought(life, held, got, guesses)


def _bought(life: Ledger, held: Held, got: Acquisition, guesses: Iterable[Guess]) -> float:
    due = acquisition.acquisition_tax(life.law, life.weigh(held.name, got, _total, list(guesses)))
    if due.relief:
        life.relieved[held.key] = got, life.day
    return due.total


def claw_back(life: Ledger, held: Held, *, parted: bool) -> None:
    """Repays the relief on a purchase of the plan that is sold or given (`parted`), or left or let, too soon."""
    if held.key not in life.relieved:
        return
    got, bought_on = life.relieved[held.key]
    law = life.law.in_year(bought_on.year, life.calendar.inflation)
    if due := acquisition.clawed_back(law, got, bought_on, life.day, parted=parted):
        del life.relieved[held.key]
        life.pay_tax(due)
        life.assume("relief_repaid", name=(held.name, Unit.WORDS), repaid=(round(due / life.prices), Unit.WON))


def _counted(life: Ledger, right: Held | None) -> list[Held]:
    """The homes that raise the rate: for one built under a right, those held when that was got (Decree art. 28-4)."""
    owned, day, today = life.held.of_kind(*HOMES), life.day, life.calendar.on
    if right and right.bought_on:
        day = right.bought_on
        owned = [it for it in life.opening.of_kind(*HOMES) if it.key != right.key and it.bought(today) <= day]
    return [it for it in owned if acquisition.is_counted(life.law, as_home(it, life.prices), day)]


def _bears_surcharges(life: Ledger, right: Held | None) -> bool:
    """A right from before they began completes at the ordinary rate."""
    return right is None or (right.bought_on or date.max) >= date(*life.law["acquisition.presale_counts_from"])


def _goes_in_time(life: Ledger, old: Held, new: Held) -> bool:
    if all(it.key != old.key for it in life.held.properties):
        return True
    is_lately = (new.signed_on or life.day) >= date(*life.law["acquisition.shorter_move_from"])
    return life.leaves_within(old, life.law["gains.moving_years"][bool(is_lately and new.regulated and old.regulated)])


def _unclaimed_birth(life: Ledger) -> date | None:
    births = {it.birth_date for it in life.household.children or () if it.birth_date} - life.births_claimed
    return min((it for it in births if acquisition.is_newborn(life.law.untraced, it, life.day)), default=None)


def _about_farming(life: Ledger, held: Held, buyer: Buyer) -> list[Guess]:
    is_open = held.kind == "farmland" and buyer.farmer is None
    return [Guess("no_farmer", f"{life.now.planned.place}.farmer", [{"farmer": "established"}])] * is_open


def _about_the_count(life: Ledger, got: Acquisition, others: list[Held], right: Held | None) -> Iterator[Guess]:
    law, one_more = life.law, {"homes": got.homes + 1, "moving": False}
    if not _bears_surcharges(life, right):
        return
    if right and right.homes_when_signed is not None:
        others, one_more = [], {}
    elif right:
        sold_since = one_more | {"moving": got.homes == 1}
        yield Guess("homes_when_signed", f"properties[{right.key}].homes_when_signed", [sold_since])
    if right and right.regulated and right.regulated_when_bought is None:
        yield Guess("signed_regulated", f"properties[{right.key}].regulated_when_bought", [{"regulated": False}])
    if life.household.relatives_homes is None:
        yield Guess("relatives_counted", "relatives_homes", [one_more | {"sole_home": False}])
    for other in (it for it in others if it.key >= 0):
        fewer, name = [{"homes": got.homes - 1}], {"other": (other.name, Unit.WORDS)}
        home = as_home(other, life.prices)
        if other.location is None and not acquisition.is_counted(law, home._replace(location="provincial"), life.day):
            yield Guess("counted_if_capital", f"properties[{other.key}].location", fewer, shown=name)
        heirloom = home._replace(way="inheritance", acquired_on=other.bought_on or life.calendar.on)
        if other.may_be_inherited and not other.lived_in and not acquisition.is_counted(law, heirloom, life.day):
            yield Guess("counted_unless_inherited", f"properties[{other.key}].acquired_by", fewer, shown=name)
    for other in life.held.of_kind("housing") if one_more else ():
        home, name = as_home(other, life.prices), {"other": (other.name, Unit.WORDS)}
        counts = [acquisition.is_counted(law, home._replace(redevelopment=it), life.day) for it in (False, True)]
        if other.key >= 0 and other.redevelopment is None and counts == [False, True]:
            yield Guess("cheap_other", f"properties[{other.key}].redevelopment_area", [one_more], shown=name)


def _about_the_home(life: Ledger, held: Held, got: Acquisition, buyer: Buyer) -> Iterator[Guess]:
    def guess(key: str, field: str, **way: object) -> Guess:
        place = life.now.planned.place
        return Guess(key, f"{place}.{field}" if buyer.can_be_told else place, [way], ask=buyer.can_be_told)

    if held.floor_area_m2 is None:
        yield guess("small_home", "floor_area_m2", floor_area_m2=_ANY_LARGE_AREA)
    if held.floor_area_m2 is None and acquisition.is_tiny(life.law.untraced, got.price, _ANY_TINY_AREA):
        yield guess("not_tiny", "floor_area_m2", floor_area_m2=_ANY_TINY_AREA)
    if buyer.first_home is None and buyer.can_be_told and not life.has_had_a_home():
        yield guess("not_first_home", "first_home", first_home=True)
    if buyer.apartment is None and got.first_home and got.apartment:
        yield guess("an_apartment", "apartment", apartment=False, floor_area_m2=held.floor_area_m2 or _ANY_TINY_AREA)
    if buyer.newborn is None and min(map(life.age, life.people)) < _OLDEST_NEW_PARENT:
        yield guess("no_newborn", "newborn", newborn=True)
    if got.homes > 1 and held.location is None and buyer.can_be_told:
        yield guess("in_the_capital", "location", capital_area=False)
    if got.homes > 1 and held.redevelopment is None:
        yield guess("cheap_home", "redevelopment_area", redevelopment=True)
    is_outside_cities = held.location is None and life.household.region in ("city", "rural") and not held.regulated
    if held.depopulating is None and (held.location == "provincial" or is_outside_cities):
        yield guess("not_depopulating", "depopulating_area", depopulating=True)
    if held.depopulating and buyer.local_relief is None:
        yield guess("no_local_relief", "local_relief", local_relief=True)


def on_giving(
    life: Ledger, held: Held, debt_fixed: float, *, kin: bool, paid: bool | None, homes: int | None, farms: bool | None
) -> float:
    """The recipient's, who has so many `homes` already, and whose taking over the debt may count as having `paid`."""
    value, place = held.market * life.prices, life.now.planned.place
    usually = bool(debt_fixed) and (not kin or acquisition.may_be_paid_for_by_kin(life.law, value, debt_fixed))
    others = (as_home(it, life.prices) for it in life.held.of_kind(*HOMES) if it.key != held.key)
    counted = [it for it in others if acquisition.is_counted(life.law, it, life.day)]
    got = Acquisition(
        value,
        held.acquired_as,
        "gift",
        # Only lineal kin are spared the surcharge on a sole home.
        homes=1 + len(counted) + life.held.relatives_homes + (not kin),
        regulated=bool(held.regulated),
        floor_area_m2=held.floor_area_m2,
        official_price=held.official * life.prices,
        capital_area=held.location in (None, "capital"),
        redevelopment=bool(held.redevelopment),
        debt=debt_fixed if (usually if paid is None else paid) else 0,
        recipients_homes=1 + (homes or 0),
        farmer="established" if farms else "none",
    )

    def guesses() -> Iterator[Guess]:
        row = f"properties[{held.key}]" if held.key >= 0 else place
        if debt_fixed and paid is None:
            key = "debt_paid_for" if usually else "debt_not_paid_for"
            yield Guess(key, f"{place}.debt_counts_as_paid", [{"debt": 0 if usually else debt_fixed}])
        if got.debt and homes is None:
            yield Guess("recipients_homes", f"{place}.recipients_homes", [{"recipients_homes": 2}])
        if held.floor_area_m2 is None:
            yield Guess("small_home", f"{row}.floor_area_m2", [{"floor_area_m2": _ANY_LARGE_AREA}])
        if held.regulated is None:
            yield Guess("given_unregulated", f"{row}.regulated", [{"regulated": True}])

    return _weighed(life, held, got, guesses())


def _weighed(life: Ledger, held: Held, got: Acquisition, guesses: Iterable[Guess]) -> float:
    return _total(life.law, life.weigh(held.name, got, _total, list(guesses)))


def _total(law: InForce, got: Acquisition) -> float:
    return acquisition.acquisition_tax(law, got).total
