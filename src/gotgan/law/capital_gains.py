"""양도소득세 on land and buildings, in the won of the year of sale."""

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
    homes: int = 1  # the household's, with this one. One, where `is_moving_house`
    regulated_when_bought: bool = False
    regulated_when_sold: bool = False
    idle_land: bool = False  # 비사업용 토지


class GainsTax(NamedTuple):
    income_tax: int
    local_tax: int
    taxable_gain: float
    deduction_share: float  # 장기보유특별공제
    base: float

    @property
    def total(self) -> int:
        return self.income_tax + self.local_tax


def gains_tax(law: InForce, sale: Sale, share: float = 1, earlier_base: float = 0) -> GainsTax:
    """One owner's tax on their `share`. `earlier_base` is from their other sales that year, which fill the scale."""
    held = whole_years(sale.bought_on, sale.sold_on)
    gain = max(sale.price - sale.purchase_price - sale.expenses, 0) * share
    if exempt := is_exempt(law, sale):
        gain = gain * max(sale.price - law["gains.exempt_price"], 0) / max(sale.price, 1)
    if not gain:
        return GainsTax(0, 0, 0, 0, 0)

    surcharge = _home_surcharge(law, sale)
    deduction = 0 if surcharge else _long_holding_share(law, sale, held, exempt=exempt)
    base = max(gain * (1 - deduction) - (0 if earlier_base else law["gains.basic_deduction"]), 0)
    if sale.idle_land:
        surcharge = law["gains.idle_land_surcharge"]
    scale = law["tax.scale"]
    flat_rate = row_from(law["gains.short_holding"], held)[1 if sale.kind == "housing" else 2]
    stacked = tiered(earlier_base + base, scale) - tiered(earlier_base, scale)
    due = floor10(max(tiered(base, scale) + base * surcharge, base * flat_rate, stacked))
    return GainsTax(due, floor10(due * law["tax.local_share"]), gain, deduction, base)


def is_exempt(law: InForce, sale: Sale) -> bool:
    """1세대 1주택 비과세, which frees the gain on the first part of the price."""
    if sale.kind != "housing" or sale.homes > 1:
        return False
    must_live_in = sale.regulated_when_bought and sale.bought_on >= date(*law["gains.residence_rule_from"])
    if must_live_in and sale.years_lived_in < law["gains.years_lived_in"]:
        return False
    return bool(whole_years(sale.bought_on, sale.sold_on) >= law["gains.exempt_years_held"])


def is_moving_house(law: InForce, old_bought: date, new_bought: date, sold_on: date, *, both_regulated: bool) -> bool:
    """일시적 2주택: the old home still counts as the only one."""
    shorter = both_regulated and new_bought >= date(*law["gains.shorter_move_from"])
    in_time = whole_years(new_bought, sold_on - timedelta(days=2)) < law["gains.moving_years"][shorter]
    return bool(in_time and whole_years(old_bought, new_bought - timedelta(days=1)) >= law["gains.moving_gap_years"])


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
