"""공무원, 사학 and 군인연금. The amount earned comes from the member's statement; all are a month."""

from typing import Literal

from gotgan.law.book import InForce
from gotgan.law.scales import floor10, row_from, tiered

Scheme = Literal["civil_service", "private_school", "military"]
YOUNGEST = 18  # on being appointed


def start_age(
    law: InForce, scheme: Scheme, retired_in: int, age_then: int, appointed_in: int | None = None
) -> int | None:
    """None for someone appointed so early that older rules, often earlier, apply: they must be asked."""
    if scheme == "military":
        return age_then
    if appointed_in is not None and appointed_in < law["occupational.start_age_appointed_from"]:
        return None
    return max(row_from(law["occupational.start_age"], retired_in)[1], age_then)


def has_served_enough(law: InForce, scheme: Scheme, years: float) -> bool:
    return bool(years >= law["occupational.least_years"][scheme == "military"])


def early_share(law: InForce, months_early: int) -> float:
    """조기퇴직연금, for life. It is nothing where the start is too far off."""
    years = -(-months_early // 12)
    return 1 - law["occupational.early_cut"] * years if years <= law["occupational.early_years"] else 0


def withheld(law: InForce, scheme: Scheme, pension: float, net_income: float, line: float | None = None) -> float:
    """소득심사, at any age. `net_income` is wages after their deduction, and business income with rent."""
    if net_income <= 0:
        return 0
    prefix = "occupational.military_" if scheme == "military" else "occupational."
    excess = max(net_income - (law[f"{prefix}income_line"] if line is None else line), 0)
    return min(tiered(excess, law[f"{prefix}income_test"]), pension * law["occupational.income_test_cap"])


def survivor_share(law: InForce, scheme: Scheme, *, has_own: bool, served_before_july_2013: bool = False) -> float:
    """`has_own`: the survivor draws an occupational pension too. 국민연금 does not count."""
    earlier = scheme == "military" and served_before_july_2013
    share = law[
        "occupational.earlier_military_survivor_share" if earlier else "national_pension.occupational_survivor_share"
    ]
    return share * law["occupational.overlap_share"] if has_own else share


def retirement_allowance(law: InForce, monthly_income: float, years: float) -> int:
    """퇴직수당, which takes the place of severance."""
    counted = min(years, law["occupational.allowance_years"])
    return floor10(monthly_income * counted * row_from(law["occupational.allowance"], years)[1])
