"""양도소득세 on land and buildings, in the won of the year of sale."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import PropertyType, whole_years
from gotgan.law.scales import floor10, row_from, tiered


class Sale(NamedTuple):
    """Prices and costs are those of the whole property, whoever owns it."""

    price: float
    purchase_price: float
    bought_on: date
    sold_on: date
    expenses: float = 0  # acquisition tax, both brokers' fees and improvements
    kind: PropertyType = "housing"
    years_lived_in: float = 0
    homes: int = 1  # the household's, with this one
    regulated_when_bought: bool = False
    regulated_when_sold: bool = False
    idle_land: bool = False  # 비사업용 토지
    moving: bool = False  # the second of the `homes` is one that `is_moving_house` allows


class Gain(NamedTuple):
    """양도소득금액, which is negative for a loss, and the rates that it bears."""

    amount: float
    surcharge: float
    flat_rate: float


class GainsTax(NamedTuple):
    income_tax: int
    local_tax: int
    taxable_gain: float
    deduction_share: float  # 장기보유특별공제
    base: float
    gain: Gain

    @property
    def total(self) -> int:
        return self.income_tax + self.local_tax


def gains_tax(law: InForce, sale: Sale, share: float = 1, earlier: Sequence[Gain] = ()) -> GainsTax:
    """What one owner's `share` adds to the tax on their `earlier` sales that year. A loss takes some of that back."""
    held = whole_years(sale.bought_on, sale.sold_on)
    made = (sale.price - sale.purchase_price - sale.expenses) * share
    if exempt := is_exempt(law, sale):
        made = made * max(sale.price - law["gains.exempt_price"], 0) / max(sale.price, 1)
    if not made:
        return GainsTax(0, 0, 0, 0, 0, Gain(0, 0, 0))

    surcharge = 0 if exempt else _home_surcharge(law, sale)
    deduction = 0 if surcharge or made < 0 else _long_holding_share(law, sale, held, exempt=exempt)
    if sale.idle_land:
        surcharge = law["gains.idle_land_surcharge"]
    flat_rate = row_from(law["gains.short_holding"], held)[1 if sale.kind == "housing" else 2]
    gain = Gain(made * (1 - deduction), surcharge, flat_rate)
    (before, base_before), (after, base) = _for_the_year(law, earlier), _for_the_year(law, [*earlier, gain])
    local = floor10(after * law["tax.local_share"]) - floor10(before * law["tax.local_share"])
    return GainsTax(after - before, local, max(made, 0), deduction, base - base_before, gain)


def _for_the_year(law: InForce, gains: Sequence[Gain]) -> tuple[int, float]:
    """(Tax, base): the dearer of all on the scale, and each group at its own rates (art. 104(5)).

    A loss is set against gains at the same rates, and then against the others in proportion (Decree art. 167-2).
    """
    by_rates: dict[tuple[float, float], float] = {}
    for amount, surcharge, flat_rate in gains:
        by_rates[surcharge, flat_rate] = by_rates.get((surcharge, flat_rate), 0) + amount
    net, gross = sum(by_rates.values()), sum(max(it, 0) for it in by_rates.values())
    if net <= 0:
        return 0, 0
    scale, unused = law["tax.scale"], law["gains.basic_deduction"]
    whole, apart = max(net - unused, 0), 0 * net
    for (surcharge, flat_rate), amount in by_rates.items():
        left = max(amount, 0) * net / gross
        base, unused = max(left - unused, 0), max(unused - left, 0)
        apart += max(tiered(base, scale) + base * surcharge, base * flat_rate)
    return floor10(max(apart, tiered(whole, scale))), whole


def is_exempt(law: InForce, sale: Sale) -> bool:
    """1세대 1주택 비과세, which frees the gain on the first part of the price."""
    if sale.kind != "housing" or sale.homes - sale.moving > 1:
        return False
    must_live_in = sale.regulated_when_bought and sale.bought_on >= date(*law["gains.residence_rule_from"])
    if must_live_in and sale.years_lived_in < law["gains.years_lived_in"]:
        return False
    return bool(whole_years(sale.bought_on, sale.sold_on) >= law["gains.exempt_years_held"])


def is_moving_house(law: InForce, old_bought: date, new_bought: date, sold_on: date, *, both_regulated: bool) -> bool:
    """일시적 2주택: the old home may be exempt as the only one. Each period starts on the day after its purchase."""
    shorter = both_regulated and new_bought >= date(*law["gains.shorter_move_from"])
    in_time = whole_years(new_bought, sold_on - timedelta(days=2)) < law["gains.moving_years"][shorter]
    return bool(in_time and whole_years(old_bought, new_bought - timedelta(days=2)) >= law["gains.moving_gap_years"])


def _home_surcharge(law: InForce, sale: Sale) -> float:
    if sale.kind == "housing" and sale.regulated_when_sold and sale.homes > 1:
        surcharge: float = row_from(law["gains.surcharge"], sale.homes)[1]
        return surcharge
    return 0


def _long_holding_share(law: InForce, sale: Sale, held: int, *, exempt: bool) -> float:
    share: float = row_from(law["gains.long_holding"], held)[1]
    if share and exempt and sale.years_lived_in >= law["gains.years_lived_in"]:
        lived = min(sale.years_lived_in, held)
        share = row_from(law["gains.sole_home_held"], held)[1] + row_from(law["gains.sole_home_lived"], lived)[1]
    return share
