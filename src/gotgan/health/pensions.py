"""What each member of pension age draws, beside what their age group does."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from gotgan.base.figures import Source, Unit
from gotgan.health.measure import Measure, say
from gotgan.health.peers import Peers, peers_of
from gotgan.health.policy import PENSION_TIMING, HealthPolicy
from gotgan.household.model import Household, Member, Role
from gotgan.law import InForce
from gotgan.law.national_pension import normal_age, timing_factor


class Pensioner(NamedTuple):
    role: Role
    monthly: Measure | None
    peers: Peers | None


def pensioners(household: Household, on: date, policy: HealthPolicy) -> Iterator[Pensioner]:
    law = policy.law.on(on)
    for position, member in enumerate(household.members or ()):
        age, normal = household.age_of(member, on), normal_age(law, member.born(household.as_of).year)
        start_age = (member.national_pension and member.national_pension.start_age) or normal
        if age >= start_age:
            monthly = _drawn(member, position, age, start_age - normal, law)
            yield Pensioner(member.role, monthly, peers_of(monthly, age, on.year, policy))


def _drawn(member: Member, position: int, age: int, years_late: int, law: InForce) -> Measure | None:
    """The national pension is stated as at the normal age, so claiming it early or late changes what is paid."""
    if member.national_pension is None or member.national_pension.expected_monthly is None:
        return None
    shift = max(-(most := law["national_pension.shift_years"]), min(years_late, most))
    national = round(member.national_pension.expected_monthly * timing_factor(law, 12 * shift))
    others = sum(it.monthly for it in member.other_pensions or () if (it.start_age or 0) <= age <= (it.end_age or age))
    inputs = [Source.row("members", position), *(map(law.source, PENSION_TIMING) if shift else ())]
    source = Source.computed("monthly_pension", *inputs, method=say.text("method.monthly_pension"))
    return Measure("monthly_pension", Decimal(national + others), Unit.WON_PER_MONTH, source)
