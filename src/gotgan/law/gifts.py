"""증여세, which the recipient owes."""

from typing import Literal, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import floor10, row_above, tiered

Giver = Literal["parent", "grandparent", "spouse", "child", "relative", "other"]


class Gift(NamedTuple):
    amount: float  # less any debt that goes with it
    giver: Giver = "parent"  # as the recipient sees them
    minor: bool = False
    earlier: float = 0  # from the same giver within `transfers.gift_years`; a parent and their spouse are one
    allowance_used: float = 0  # on gifts from others of the same group, such as a grandparent beside a parent
    marriage_or_birth: bool = False  # within two years, with that allowance not yet used
    filed_on_time: bool = True
    resident: bool = True  # the recipient, who otherwise has no allowance
    farm_relief_left: float = 0  # for a field given to a child who farms it


class GiftTax(NamedTuple):
    total: int  # due on this gift
    base: float  # with the earlier gifts
    assessed: float  # 산출세액 on that base, which a later estate is credited with
    earlier_credit: float
    allowance: float
    farm_relief: float = 0  # already taken off


def allowance(law: InForce, giver: Giver, *, minor: bool = False) -> float:
    """증여재산공제 over ten years."""
    if giver == "other":
        return 0
    group = ("minor" if minor else "parent") if giver in ("parent", "grandparent") else giver
    return law[f"transfers.{group}_allowance"]


def gift_tax(law: InForce, gift: Gift) -> GiftTax:
    free = max(allowance(law, gift.giver, minor=gift.minor) - gift.allowance_used, 0) if gift.resident else 0
    added = gift.earlier if gift.earlier and gift.earlier >= law["transfers.added_from"] else 0
    earlier_base = max(added - free, 0)
    free = max(free - (gift.earlier - added), 0)  # a gift too small to be added has still used the allowance
    if gift.marriage_or_birth and gift.resident and gift.giver in ("parent", "grandparent"):
        free += min(law["transfers.marriage_allowance"], gift.amount)
    base = max(gift.amount + added - free, 0)
    assessed = _assessed(law, gift, base, gift.amount + added)
    credit = min(_assessed(law, gift, earlier_base, added), assessed * earlier_base / base) if assessed else 0
    relief = min(assessed - credit, gift.farm_relief_left)
    due = after_filing(law, assessed - credit - relief, on_time=gift.filed_on_time)
    return GiftTax(due, base, assessed, credit, free, relief)


def _assessed(law: InForce, gift: Gift, base: float, given: float) -> float:
    due = on_the_scale(law, base)
    if due and gift.giver == "grandparent":
        usual, large, higher = law["transfers.skipping"]
        due *= 1 + (higher if gift.minor and given > large else usual)
    return due


def on_the_scale(law: InForce, base: float) -> float:
    return tiered(base, law["transfers.scale"]) if base >= law["transfers.least_base"] else 0


def after_filing(law: InForce, due: float, *, on_time: bool) -> int:
    return floor10(due * (1 - law["transfers.filing_credit"]) if on_time and due else due)


def late_penalty(law: InForce, due: float, days_late: int | None) -> int:
    """For filing late and for paying late. With no days, it is the whole of the first and none of the second."""
    rates, (won, for_each) = law["transfers.late_filing"], law["transfers.late_payment"]
    if days_late is None:
        return floor10(due * rates[-1][1])
    return floor10(due * row_above(rates, days_late)[1]) + floor10(due * days_late * won // for_each)


def still_counted(law: InForce, given: float, months_since: float, *, couple: bool) -> float:
    """기초연금's means test counts what was given away as property, until it could have been spent on living."""
    return max(given - months_since * law["basic_pension.natural_spending"][couple], 0)
