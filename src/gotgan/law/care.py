"""노인장기요양보험: what the user pays, a month. Meals, better rooms and a 요양병원 are outside it."""

from typing import Literal, NamedTuple

from gotgan.law.book import InForce

Relief = Literal["none", "lowest_quarter", "second_quarter", "livelihood"]
COGNITIVE_GRADE = 6  # 인지지원등급


class CareCost(NamedTuple):
    fees: int
    own_cost: int


def at_home(law: InForce, grade: int, fees: float, relief: Relief = "none") -> CareCost:
    """Whatever passes the grade's limit is paid in full."""
    covered = min(fees, law["care.home_limit"][grade - 1])
    return CareCost(round(fees), round(covered * _share(law, "care.home_share", relief) + fees - covered))


def in_a_facility(law: InForce, grade: int, days: int = 30, relief: Relief = "none") -> CareCost:
    fees = law["care.facility_day"][grade - 1] * days
    return CareCost(round(fees), round(fees * _share(law, "care.facility_share", relief)))


def visit_fee(law: InForce, hours: int) -> float:
    return law["care.visit"][hours - 1]


def _share(law: InForce, name: str, relief: Relief) -> float:
    if relief == "livelihood":
        return 0
    return law[name] * (1 if relief == "none" else 1 - law["care.relief"][relief == "second_quarter"])
