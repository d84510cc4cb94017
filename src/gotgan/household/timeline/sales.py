"""양도소득세 in a plan: the sale as the law sees it, and the facts about it that nobody gave."""

import math
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any

from gotgan.base.figures import Unit
from gotgan.household.timeline.holdings import (
    HOMES,
    USUAL_YEARS_HELD,
    Held,
    as_home,
    earliest_deregistration,
    may_be_registered,
)
from gotgan.household.timeline.ledger import Ledger
from gotgan.household.timeline.postings import Guess, Quantity, Realised
from gotgan.law import InForce, acquisition, capital_gains, gifts
from gotgan.law.capital_gains import YEARS_OF_TWO_LEASES, Giver, Relief, Sale
from gotgan.law.property import LAND, PROPERTY, Home, is_within, whole_years

# Of its value, where the price paid is unknown: (for the most tax, as taken, for the least).
UNKNOWN_COST = (0.1, 0.5, 1.0)
_RELIEF_YEARS = 5  # over which the relief on farmland is capped
_MOST_EXCEPTED = 3  # other homes; among more, no one of them decides the tax


def gains_tax(life: Ledger, held: Held, price: float, fee_fixed: float, part: float = 1, **told: Any) -> float:
    """On both owners' shares of that `part`, in the year's won, while it is still held. `told` is the event's word."""
    if not life.lawful or held.kind not in PROPERTY or not part:
        return 0
    if held.kind == "member_right":
        life.refuse("member_right", name=held.name)
    year = life.now.year

    def by_owner(law: InForce, sale: Sale) -> list[capital_gains.GainsTax]:
        return [
            capital_gains.gains_tax(
                law,
                sale,
                share * part,
                [it.gain for it in life.gains[owner] if it.year == year],
                _reliefs_used(life.gains[owner], year),
            )
            for owner, share in enumerate(held.shares)
            if share
        ]

    others = [it for it in life.held.of_kind(*HOMES) if it.key != held.key]
    sale = _sale(life, held, others, price, fee_fixed)
    sale = sale._replace(forced_move=bool(told.get("forced_move")), years_at_notice=told.get("years_at_notice"))
    guesses = [
        *_about_its_cost(life, held, sale, fee_fixed),
        *(_about_land(life, held, sale, told) if held.kind in LAND else ()),
        *(_about_a_home(life, held, sale, told) if held.kind == "housing" else ()),
        *(_about_the_others(life, held, others, sale) if held.kind == "housing" else ()),
    ]
    sale = life.weigh(held.name, sale, lambda law, it: sum(tax.total for tax in by_owner(law, it)), guesses)
    if held.bought_on is None:
        name, years = (held.name, Unit.WORDS), (USUAL_YEARS_HELD, Unit.YEARS)
        life.assume("bought_on", _place(life, held, "bought_on"), ask=True, name=name, years=years)
    owed = by_owner(life.law, sale)
    if relief := sum(tax.relief for tax in owed if tax.gain.relief == "farm"):
        shown: dict[str, Quantity] = {
            "name": (held.name, Unit.WORDS),
            "relief": (round(relief / life.prices), Unit.WON),
        }
        life.assume("farm_relief", _place(life, held, "years_farmed"), ask=False, **shown)
    for owner, tax in zip((owner for owner, share in enumerate(held.shares) if share), owed, strict=True):
        life.gains[owner].append(Realised(year, tax.gain, tax.relief))
    return sum(tax.total for tax in owed)


def _reliefs_used(gains: list[Realised], year: int) -> dict[Relief, float]:
    used: dict[Relief, float] = {}
    for it in gains:
        if it.gain.relief and 0 < year - it.year < _RELIEF_YEARS:
            used[it.gain.relief] = used.get(it.gain.relief, 0) + it.relief
    return used


def _sale(life: Ledger, held: Held, others: list[Held], price: float, fee_fixed: float) -> Sale:
    lived = held.years_lived_in + sum(
        float(length)
        for holdings, length in zip(life.holdings[: life.now.year], life.calendar.lengths, strict=False)
        if holdings.home and holdings.home.key == held.key
    )
    cost = held.market * UNKNOWN_COST[1] if held.cost_fixed is None else held.cost_fixed
    bought_on, way, expenses = min(held.bought(life.calendar.on), life.day), held.way or "purchase", held.expenses_fixed
    if expenses is None:
        expenses = acquisition.usual_costs(life.law, cost, held.acquired_as, way)
    sale = Sale(
        price=price * life.prices,
        purchase_price=cost,
        bought_on=bought_on,
        sold_on=life.day,
        expenses=expenses + fee_fixed,
        kind=held.kind,  # type: ignore[arg-type]
        years_lived_in=lived,
        others=(*(_beside(life, held, it) for it in others), *[Home()] * life.held.relatives_homes),
        regulated_when_bought=held.was_regulated,
        regulated_when_sold=bool(held.regulated),
        years_farmed=held.years_farmed or 0,
        zoned_share=held.zoned_share or 0,
        way=way,
        giver=_giver(held, cost, bought_on) if way == "gift" else None,
        official=held.official * life.prices,
        location=held.location,
        registered=bool(held.registered),
        registered_on=held.registered_on,
        registered_until=held.registered_until,
        rent_capped=bool(held.rent_capped),
        floor_area_m2=held.floor_area_m2,
        redevelopment=bool(held.redevelopment),
    )
    if held.kind_guessed and capital_gains.counts_as_the_only_home(life.law, sale):
        return sale._replace(kind="commercial")
    if held.kind == "farmland" and held.idle is None and held.years_farmed is not None:
        return sale._replace(idle_land=capital_gains.is_idle_farmland(life.law, sale))
    return sale._replace(idle_land=True) if held.idle and held.kind in LAND else sale


def _giver(held: Held, value: float, given_on: date) -> Giver:
    price = value * UNKNOWN_COST[1] if held.givers_price_fixed is None else held.givers_price_fixed
    bought_on = held.givers_bought_on or date(given_on.year - USUAL_YEARS_HELD, 1, 1)
    return Giver(price, bought_on, held.gift_tax_fixed or 0)


def _beside(life: Ledger, sold: Held, other: Held) -> Home:
    home = as_home(other, life.prices)
    if other.registered and other.registered_until:
        home = home._replace(
            registered=is_within(life.law["gains.deregistered_years"], other.registered_until, life.day)
        )
    if not (sold.married_on and sold.shares != other.shares):
        home = home._replace(merged_on=None)
    if sold.key < 0 and other.bought_on and other.key < 0:
        # Two planned purchases a year apart have no day, so they are not taken to miss the gap by one.
        home = home._replace(acquired_on=other.bought_on + timedelta(days=1))
    return home


def _place(life: Ledger, held: Held, field: str) -> str:
    return f"properties[{held.key}].{field}" if held.key >= 0 else life.now.planned.place


def _about_its_cost(life: Ledger, held: Held, sale: Sale, fee_fixed: float) -> Iterator[Guess]:
    ways: list[dict[str, Any]]
    if held.cost_fixed is None:
        ways = [{"purchase_price": held.market * share} for share in UNKNOWN_COST[::2]]
        place, cost = _place(life, held, "purchase_price"), (sale.purchase_price, Unit.WON)
        yield Guess("purchase_price", place, ways, ranged=True, shown={"cost": cost})
    elif held.expenses_fixed is None:
        shown = {"cost": (sale.expenses - fee_fixed, Unit.WON)}
        yield Guess("expenses", _place(life, held, "expenses"), [{"expenses": fee_fixed}], shown=shown)
    if not (giver := sale.giver):
        return
    if held.givers_price_fixed is None:
        ways = [{"giver": giver._replace(purchase_price=sale.purchase_price * it)} for it in UNKNOWN_COST[::2]]
        yield Guess("givers_price", _place(life, held, "givers_price"), ways, ranged=True)
    elif held.givers_bought_on is None:
        ways = [{"giver": giver._replace(bought_on=sale.bought_on)}]
        years = {"years": (USUAL_YEARS_HELD, Unit.YEARS)}
        yield Guess("givers_bought_on", _place(life, held, "givers_bought_on"), ways, shown=years)
    if held.gift_tax_fixed is None:
        usual = gifts.gift_tax(life.law, gifts.Gift(sale.purchase_price, "parent")).total
        yield Guess("gift_tax_paid", _place(life, held, "gift_tax_paid"), [{"giver": giver._replace(gift_tax=usual)}])


def _about_land(life: Ledger, held: Held, sale: Sale, told: dict[str, Any]) -> Iterator[Guess]:
    needed, place = life.law["homes_terms.farmed_years"], _place(life, held, "years_farmed")
    farmed = {"kind": "farmland", "years_farmed": needed, "idle_land": False}
    if held.years_farmed is None and held.kind == "farmland" and not held.idle:
        bounds = capital_gains.farmed_or_not(life.law, sale, held.idle)
        ways = [{"years_farmed": it.years_farmed, "idle_land": it.idle_land} for it in bounds]
        yield Guess("years_farmed", place, ways, ranged=True)
        return
    if held.years_farmed is None:
        if held.idle is None and (held.way == "inheritance" or whole_years(sale.bought_on, sale.sold_on) >= needed):
            yield Guess("not_a_field", place, [farmed])
    elif told.get("years_farmed") is None and 0 < held.years_farmed < needed <= held.years_farmed + life.now.year:
        yield Guess("farmed_on", f"{life.now.planned.place}.years_farmed", [farmed], ranged=True)
    if held.zoned_share is None and sale.years_farmed >= needed:
        yield Guess("not_zoned", _place(life, held, "share_of_gain_since_zoned"), [{"zoned_share": 1}])
    if held.idle is not None or capital_gains.was_mostly_farmed(life.law.untraced, sale):
        return
    if not sale.idle_land:
        yield Guess("land_in_use", _place(life, held, "idle"), [{"idle_land": True}])
    elif sale.way != "purchase":
        yield Guess("not_a_parents_field", _place(life, held, "idle"), [{"idle_land": False}])


def _about_a_home(life: Ledger, held: Held, sale: Sale, told: dict[str, Any]) -> Iterator[Guess]:
    if life.household.relatives_homes is None:
        yield Guess("relatives_homes", "relatives_homes", [{"others": (*sale.others, Home())}])
    if held.regulated is None and sale.others:
        yield Guess("outside_regulated", _place(life, held, "regulated"), [{"regulated_when_sold": True}])
    if sale.years_lived_in < life.law["gains.years_lived_in"] and held.key >= 0:
        if held.regulated_when_bought is None:
            key = "regulated_when_bought" if held.regulated else "bought_unregulated"
            ways = [{"regulated_when_bought": not held.regulated}]
            yield Guess(key, _place(life, held, "regulated_when_bought"), ways)
        is_let = held.monthly_rent or held.deposit_fixed
        if held.rent_capped is None and is_let and whole_years(sale.bought_on, sale.sold_on) >= YEARS_OF_TWO_LEASES:
            yield Guess("rent_capped", _place(life, held, "rent_capped"), [{"rent_capped": True}])
    if "forced_move" in told and told["forced_move"] is None and sale.years_lived_in < life.law["gains.years_lived_in"]:
        yield Guess("forced_move", f"{life.now.planned.place}.forced_move", [{"forced_move": True}])
    if sale.registered_on and held.floor_area_m2 is None:
        yield Guess("small_rental", _place(life, held, "floor_area_m2"), [{"floor_area_m2": math.inf}])
    if sale.registered_on and held.registered_until is None:
        ended = earliest_deregistration(life.law.on(life.calendar.on), held)
        yield Guess("registered_until", _place(life, held, "registered_until"), [{"registered_until": ended}])
    if sale.registered and not sale.registered_on:
        yield Guess("registered_on", _place(life, held, "registered_on"), [{"registered_on": sale.bought_on}])
    if held.years_lived_in_guessed:
        so_far = 0 if held.years_lived_in else whole_years(sale.bought_on, life.calendar.on)
        otherwise = [{"years_lived_in": sale.years_lived_in - held.years_lived_in + so_far}]
        key = "always_lived_in" if held.years_lived_in else "never_lived_in"
        yield Guess(key, _place(life, held, "years_lived_in"), otherwise)
    if held.redevelopment is None and sale.others and sale.regulated_when_sold:
        yield Guess("cheap_sold", _place(life, held, "redevelopment_area"), [{"redevelopment": True}])
    if held.may_be_mixed:
        yield Guess("mixed_use", _place(life, held, "type"), [{"kind": "commercial"}], ranged=True)
    if sale.others and may_be_registered(life.law, held):
        yield Guess("not_registered", _place(life, held, "registered_rental"), [{"registered": True}])


def _about_the_others(life: Ledger, sold: Held, others: list[Held], sale: Sale) -> Iterator[Guess]:
    def but(place: int, **facts: Any) -> list[dict[str, Any]]:
        return [{"others": tuple(it._replace(**facts) if n == place else it for n, it in enumerate(sale.others))}]

    rentals = [may_be_registered(life.law, it) for it in others]
    if any(rentals):
        ways = [
            {
                "others": tuple(
                    it._replace(registered=bool(it.registered or may)) for it, may in zip_longest(sale.others, rentals)
                )
            }
        ]
        names = {"other": (", ".join(it.name for it, may in zip(others, rentals, strict=True) if may), Unit.WORDS)}
        yield Guess(
            "other_registered", _place(life, others[rentals.index(True)], "registered_rental"), ways, shown=names
        )
    for n, other in enumerate(others if len(others) <= _MOST_EXCEPTED else ()):
        if other.key < 0:
            continue
        name = {"other": (other.name, Unit.WORDS)}
        if other.may_be_inherited:
            ways = but(n, way="inheritance")
            yield Guess("other_inherited", _place(life, other, "acquired_by"), ways, not other.lived_in, name)
        elif other.bought_on is None and other.way == "inheritance":
            yield Guess("inherited_later", _place(life, other, "bought_on"), but(n, way="purchase"), True, name)
        elif other.bought_on is None:
            ways = but(n, acquired_on=life.calendar.on)
            yield Guess("other_bought_on", _place(life, other, "bought_on"), ways, shown=name)
        if other.registered and other.registered_until is None:
            ended = earliest_deregistration(life.law.on(life.calendar.on), other)
            if not is_within(life.law["gains.deregistered_years"], ended, life.day):
                ways = but(n, registered=False)
                yield Guess("other_registered_until", _place(life, other, "registered_until"), ways, shown=name)
        if other.signed_on is None and other.bought_on and other.was_regulated:
            ways = but(n, signed_on=date.min)
            yield Guess("other_signed_on", _place(life, other, "signed_on"), ways, shown=name)
        if other.may_be_a_second_home(life.law):
            ways = but(n, depopulating=True)
            yield Guess("other_depopulating", _place(life, other, "depopulating_area"), ways, shown=name)
        if other.location is None:
            yield Guess("other_location", _place(life, other, "location"), but(n, location="provincial"), shown=name)
        was_cheap = min(other.official, other.cost_fixed or other.official) <= life.law["homes_terms.rural_price"]
        if other.set_aside is None and other.kind == "housing" and other.may_be_rural and was_cheap:
            yield Guess("other_rural", _place(life, other, "second_home_relief"), but(n, set_aside=True), shown=name)
        if life.household.married_on is None and {sold.shares, other.shares} == {(1, 0), (0, 1)} and sold.key >= 0:
            yield Guess("married_on", "married_on", but(n, merged_on=life.calendar.on), shown=name)
