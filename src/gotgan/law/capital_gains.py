"""양도소득세 on land, buildings and rights to a home, in the won of the year of sale."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import Home, Location, PropertyType, Way, is_a_second_home, is_within, whole_years
from gotgan.law.scales import floor10, row_from, tiered

YEARS_OF_TWO_LEASES = 3  # whole ones, without which no home can be 상생임대

Relief = Literal["farm", "expropriation"]
_NONE_USED: Mapping[Relief, float] = {}


class Giver(NamedTuple):
    """The living spouse, parent or child who gave what is sold."""

    purchase_price: float
    bought_on: date
    gift_tax: float = 0


class Sale(NamedTuple):
    """Prices and costs are those of the whole property, whoever owns it."""

    price: float
    purchase_price: float  # or the value assessed on a gift or an inheritance
    bought_on: date
    sold_on: date
    expenses: float = 0  # acquisition tax, both brokers' fees and improvements
    kind: PropertyType = "housing"
    years_lived_in: float = 0
    others: tuple[Home, ...] = ()  # the household's other homes
    regulated_when_bought: bool = False
    regulated_when_sold: bool = False
    idle_land: bool = False  # 비사업용 토지
    years_farmed: float = 0  # by an owner living nearby
    zoned_share: float = 0  # of a field's gain, made since it was zoned for building, which earns no relief
    way: Way = "purchase"
    giver: Giver | None = None
    official: float | None = None
    location: Location | None = None
    registered: bool = False  # as a long-term rental
    registered_on: date | None = None
    registered_until: date | None = None
    rent_capped: bool = False  # 상생임대
    floor_area_m2: float | None = None  # taken as within the national standard size
    forced_move: bool = False  # for work, study or treatment
    redevelopment: bool = False  # in a 정비구역
    signed_in_grace: bool = False  # under a contract made while the surcharge was suspended
    years_at_notice: int | None = None  # for an expropriation paid in cash: those held at its 사업인정고시


class Gain(NamedTuple):
    """양도소득금액, which is negative for a loss, and the rates that it bears."""

    amount: float
    surcharge: float
    flat_rate: float
    relief: Relief | None = None
    relieved_share: float = 1


class GainsTax(NamedTuple):
    income_tax: int
    local_tax: int
    taxable_gain: float
    deduction_share: float  # 장기보유특별공제
    base: float
    gain: Gain
    relief: int = 0  # that of `gain`, already taken off
    rural_tax: int = 0  # on the relief for an expropriation

    @property
    def total(self) -> int:
        return self.income_tax + self.local_tax + self.rural_tax


def gains_tax(
    law: InForce, sale: Sale, share: float = 1, earlier: Sequence[Gain] = (), used: Mapping[Relief, float] = _NONE_USED
) -> GainsTax:
    """What one owner's `share` adds to the tax on their `earlier` sales that year. A loss takes some of that back.

    `used` is what they had of each relief in the four years before.
    """

    def best(it: Sale) -> GainsTax:
        taxes = (_gains_tax(law, it, share, earlier, used, relief) for relief in _reliefs(law, sale) or [None])
        return min(taxes, key=lambda tax: tax.total)

    own = best(sale)
    if not (sale.giver and takes_givers_cost(law, sale)):
        return own
    cost, bought_on, gift_tax = sale.giver
    gift_tax = min(gift_tax, max(sale.price - cost - sale.expenses, 0))
    carried = sale._replace(purchase_price=cost, bought_on=bought_on, expenses=sale.expenses + gift_tax)
    if is_exempt(law, carried) and not is_exempt(law, sale):  # it never lowers the tax (art. 97-2(2))
        return own
    return max(own, best(carried), key=lambda it: it.total)


def _reliefs(law: InForce, sale: Sale) -> list[Relief | None]:
    found: list[Relief | None] = []
    if sale.kind == "farmland" and sale.years_farmed >= law["homes_terms.farmed_years"]:
        found.append("farm")
    if _held_before_the_notice(law, sale, "relief"):
        found.append("expropriation")
    return found


def _held_before_the_notice(law: InForce, sale: Sale, for_: Literal["relief", "use"]) -> bool:
    years = sale.years_at_notice
    return years is not None and years >= law["gains.years_before_notice"][for_ == "use"]


def takes_givers_cost(law: InForce, sale: Sale) -> bool:
    """이월과세. A gift keeps the period of the day that it was made."""
    if sale.way != "gift" or _held_before_the_notice(law, sale, "relief"):
        return False
    years = law["gains.carry_over_years"][sale.bought_on >= date(*law["gains.longer_carry_over_from"])]
    return is_within(years, sale.bought_on, sale.sold_on)


def _gains_tax(
    law: InForce, sale: Sale, share: float, earlier: Sequence[Gain], used: Mapping[Relief, float], relief: Relief | None
) -> GainsTax:
    held = whole_years(sale.bought_on, sale.sold_on)
    made = (sale.price - sale.purchase_price - sale.expenses) * share
    if exempt := is_exempt(law, sale):
        made = made * max(sale.price - law["gains.exempt_price"], 0) / max(sale.price, 1)
    if not made:
        return GainsTax(0, 0, 0, 0, 0, Gain(0, 0, 0))

    surcharge = 0 if exempt else _home_surcharge(law, sale)
    if sale.kind == "presale_right":
        deduction, flat_rate = 0.0, row_from(law["gains.presale_right"], held)[1]
    else:
        deduction = 0 if surcharge or made < 0 else _long_holding_share(law, sale, held, exempt=exempt)
        # For the rate, an heir's years run from the deceased's purchase (art. 104(2)), taken as long before.
        years = math.inf if sale.way == "inheritance" else held
        flat_rate = row_from(law["gains.short_holding"], years)[1 if sale.kind == "housing" else 2]
    if sale.idle_land and not _held_before_the_notice(law, sale, "use"):
        surcharge = law["gains.idle_land_surcharge"]
    gain = Gain(made * (1 - deduction), surcharge, flat_rate, relief, 1 - sale.zoned_share * (relief == "farm"))
    before, base_before, off_before = _for_the_year(law, earlier, used)
    after, base, off = _for_the_year(law, [*earlier, gain], used)
    local = floor10(after * law["tax.local_share"]) - floor10(before * law["tax.local_share"])
    off -= off_before
    rural = floor10(off * law["gains.rural_share"]) if relief == "expropriation" and not sale.years_farmed else 0
    return GainsTax(after - before, local, max(made, 0), deduction, base - base_before, gain, off, rural)


def _for_the_year(law: InForce, gains: Sequence[Gain], used: Mapping[Relief, float]) -> tuple[int, float, int]:
    """(Tax, base, relief): the dearer of all on the scale, and each group at its own rates (art. 104(5)).

    A loss is set against gains at the same rates, and then against the others in proportion (Decree art. 167-2).
    """
    by_rates: dict[tuple[float, float], float] = {}
    for amount, surcharge, flat_rate, *_ in gains:
        by_rates[surcharge, flat_rate] = by_rates.get((surcharge, flat_rate), 0) + amount
    net, gross = sum(by_rates.values()), sum(max(it, 0) for it in by_rates.values())
    if net <= 0:
        return 0, 0, 0
    scale, unused = law["tax.scale"], law["gains.basic_deduction"]
    whole, apart = max(net - unused, 0), 0 * net
    for (surcharge, flat_rate), amount in by_rates.items():
        left = max(amount, 0) * net / gross
        base, unused = max(left - unused, 0), max(unused - left, 0)
        apart += max(tiered(base, scale) + base * surcharge, base * flat_rate)
    due, off = floor10(max(apart, tiered(whole, scale))), 0
    for relief in {it.relief for it in gains if it.relief and it.amount > 0 and whole}:
        # Its share of the tax (art. 90), with the basic deduction going to the other gains first (art. 103(2)).
        part = sum(max(it.amount, 0) * it.relieved_share for it in gains if it.relief == relief)
        part = min(part * net / sum(max(it.amount, 0) for it in gains), whole)
        rate = 1 if relief == "farm" else law["gains.expropriation_relief"]
        in_a_year, in_five = law[f"gains.most_{relief}_relief"]
        off += floor10(min(due * (part / whole) * rate, in_a_year, max(in_five - used.get(relief, 0), 0)))
    return due - off, whole, off


def is_idle_farmland(law: InForce, sale: Sale) -> bool:
    """Unless its owner farmed it for most of the time, or for long enough that it may have been the last years."""
    if sale.way == "inheritance" and is_within(law["gains.heirs_farmland_years"], sale.bought_on, sale.sold_on):
        return False
    return sale.years_farmed < law["gains.farmed_in_use"][0] and not was_mostly_farmed(law, sale)


def was_mostly_farmed(law: InForce, sale: Sale) -> bool:
    """Which settles that it is not idle."""
    held = (sale.sold_on - sale.bought_on).days / 365
    return bool(sale.years_farmed and sale.years_farmed >= law["gains.farmed_in_use"][1] * held)


def farmed_or_not(law: InForce, sale: Sale, idle: bool | None) -> tuple[Sale, Sale]:
    """A field of which nobody said who farmed it: (as if its owner always had, as if never). `idle` is as stated."""
    years = law["homes_terms.farmed_years"]
    if sale.way != "inheritance":  # an heir may add a parent's years
        years = min(years, whole_years(sale.bought_on, sale.sold_on))
    never = sale._replace(years_farmed=0)
    return (
        sale._replace(years_farmed=years, idle_land=False),
        never._replace(idle_land=is_idle_farmland(law, never) if idle is None else idle),
    )


def is_exempt(law: InForce, sale: Sale) -> bool:
    """1세대 1주택 비과세, which frees the gain on the first part of the price."""
    if sale.kind != "housing" or not counts_as_the_only_home(law, sale):
        return False
    if sale.years_at_notice is not None:
        return True
    if sale.forced_move and sale.years_lived_in >= law["gains.forced_move_years"]:
        return True
    must_live_in = sale.regulated_when_bought and sale.bought_on >= date(*law["gains.residence_rule_from"])
    if must_live_in and not _was_lived_in(law, sale):
        return False
    return bool(whole_years(sale.bought_on, sale.sold_on) >= law["gains.exempt_years_held"])


def _was_lived_in(law: InForce, sale: Sale) -> bool:
    return bool(sale.rent_capped or sale.years_lived_in >= law["gains.years_lived_in"])


def counts_as_the_only_home(law: InForce, sale: Sale) -> bool:
    """Each other home needs an exception of its own (Decree art. 155). The tax office lets two kinds overlap."""
    used: list[str | None] = []
    for other in _counted(law, sale.others):
        used.append(next((it for it in _exceptions(law, sale, other) if it == "rental" or it not in used), None))
    return None not in used and len(set(used)) <= 2


def _counted(law: InForce, homes: Sequence[Home]) -> list[Home]:
    return [
        it
        for it in homes
        if it.kind != "presale_right" or (it.acquired_on or date.max) >= date(*law["gains.presale_counts_from"])
    ]


def _exceptions(law: InForce, sale: Sale, other: Home) -> list[str]:
    since, found = other.acquired_on, []
    if other.registered and _was_lived_in(law, sale):
        found.append("rental")
    if other.merged_on and is_within(law["homes_terms.merging_years"], other.merged_on, sale.sold_on):
        found.append("merged")
    came_later = since is None or sale.bought_on <= since
    if other.way == "inheritance" and (came_later or (since and since < date(*law["gains.held_at_death_from"]))):
        found.append("inherited")
    is_second = other.depopulating and is_a_second_home(law, since, other.official)
    if (other.set_aside and other.way == "inheritance") or ((other.set_aside or is_second) and came_later):
        found.append("set_aside")
    both = sale.regulated_when_sold and other.regulated and other.kind == "housing"
    both = both and (other.signed_on or date.max) >= date(*law["gains.shorter_move_from"])
    if since and is_moving_house(
        law, sale.bought_on, since, sale.sold_on, both_regulated=both, forced=sale.forced_move
    ):
        found.append("moving")
    return found


def is_moving_house(
    law: InForce, old_bought: date, new_bought: date, sold_on: date, *, both_regulated: bool, forced: bool = False
) -> bool:
    """일시적 2주택: the old home may be exempt as the only one. Each period starts on the day after its purchase."""
    shorter = both_regulated and new_bought >= date(*law["gains.shorter_move_from"])
    gap = whole_years(old_bought, new_bought - timedelta(days=2))
    in_time = is_within(law["gains.moving_years"][shorter], new_bought, sold_on)
    return bool(in_time and gap >= (0 if forced else law["gains.moving_gap_years"]))


def _home_surcharge(law: InForce, sale: Sale) -> float:
    """Decree arts. 167-3, 167-4, 167-10 and 167-11."""
    if not (sale.kind == "housing" and sale.regulated_when_sold and sale.others):
        return 0
    if sale.signed_in_grace and sale.sold_on <= date(*law["gains.grace_until"]):
        return 0
    cheap, provincial = law["gains.no_surcharge_price"]

    def is_left_out(home: Home) -> bool:
        return home.location == "provincial" and home.costs_at_most(provincial)

    def is_spared(home: Home) -> bool:
        return home.registered or home.inherited_within(law["gains.inherited_years"], sale.sold_on)

    sold = Home(sale.bought_on, sale.kind, sale.way, sale.official, sale.location, registered=sale.registered)
    others = [it for it in _counted(law, sale.others) if not is_left_out(it)]
    if is_left_out(sold) or is_spared(sold) or all(map(is_spared, others)):
        return 0
    if len(others) == 1 and sold.costs_at_most(cheap) and not sale.redevelopment:
        return 0
    surcharge: float = row_from(law["gains.surcharge"], 1 + len(others))[1]
    return surcharge


def _long_holding_share(law: InForce, sale: Sale, held: int, *, exempt: bool) -> float:
    share: float = row_from(law["gains.long_holding"], held)[1]
    if share and exempt and _was_lived_in(law, sale):
        lived = min(sale.years_lived_in, held)
        share = row_from(law["gains.sole_home_held"], held)[1] + row_from(law["gains.sole_home_lived"], lived)[1]
    elif sale.registered_on and sale.registered_on <= date(*law["gains.registered_by"]):
        if (sale.floor_area_m2 or 0) > law["acquisition.small_home_area"]:
            return share
        let = min(whole_years(sale.registered_on, min(sale.registered_until or date.max, sale.sold_on)), held)
        if higher := row_from(law["gains.registered_deduction"], let)[1]:
            share += (higher - share) * let / held  # the gain is taken as made evenly
    return share
