"""Income before tax, which a DSR is taken over."""

from datetime import date
from decimal import Decimal

from gotgan.base.figures import Source, Unit
from gotgan.health.measure import Measure, say
from gotgan.health.policy import PAYROLL, HealthPolicy
from gotgan.household.model import Household, Member
from gotgan.law import payroll
from gotgan.law.national_pension import normal_age


def gross_income(household: Household, take_home: Measure | None, on: date, policy: HealthPolicy) -> Measure | None:
    """Pay that is not stated is whatever leaves the take-home income that nothing else explains."""
    members = household.members or ()
    stated = {place: it.gross_monthly_income for place, it in enumerate(members) if it.gross_monthly_income is not None}
    rows = [Source.row("members", place) for place in stated]
    source = Source.computed("gross_income", *rows, method=say.text("method.gross_income"))
    gross = Measure("gross_income", Decimal(sum(stated.values())), Unit.WON_PER_MONTH, source)
    if take_home is None:
        return gross if members and len(stated) == len(members) else None
    unstated = [it for it in members if it.gross_monthly_income is None and _is_employed(household, it, on, policy)]
    earners = [payroll.Earner(age=household.age_of(it, on)) for it in unstated] if members else [payroll.EMPLOYEE]
    # A pension or a shop's takings arrives with next to nothing withheld. An archived policy has no payroll rules.
    if not (earners and take_home.value and policy.legal_values.keys() >= set(PAYROLL)):
        return max(gross, take_home, key=lambda it: it.value)
    law = policy.law.on(on)
    net = sum(payroll.take_home(law, 12 * it).net for it in stated.values() if it) / 12
    rest, unearned = float(take_home.value) - net, _rent_and_pensions(household, on, policy)
    if rest <= unearned:
        return max(gross, take_home, key=lambda it: it.value)
    traders = sum(it.gross_monthly_income is None and it.employment == "self_employed" for it in members)
    each = (rest - unearned) / (len(earners) + traders)
    pay = rest + sum(payroll.gross_for(law, 12 * each, it) / 12 - each for it in earners)
    inputs = take_home.source, *rows, law.source("tax.scale")
    source = Source.computed("estimated_gross", *inputs, method=say.text("method.estimated_gross"))
    return Measure("estimated_gross", gross.value + int(round(pay, -3)), Unit.WON_PER_MONTH, source)


def _rent_and_pensions(household: Household, on: date, policy: HealthPolicy) -> int:
    total = sum(it.monthly_rent_income or 0 for it in household.properties or ())
    for member in household.members or ():
        age, national = household.age_of(member, on), member.national_pension
        total += sum(
            it.monthly for it in member.other_pensions or () if (it.start_age or 0) <= age <= (it.end_age or age)
        )
        if national and age >= (national.start_age or _pension_age(household, member, on, policy)):
            total += national.expected_monthly or 0
    return total


def _pension_age(household: Household, member: Member, on: date, policy: HealthPolicy) -> int:
    return normal_age(policy.law.on(on), member.born(household.as_of).year)


def _is_employed(household: Household, member: Member, on: date, policy: HealthPolicy) -> bool:
    if member.employment not in (None, "employee"):
        return False
    if member.retirement_age is None and member.employment:
        return True
    return household.age_of(member, on) < (member.retirement_age or _pension_age(household, member, on, policy))
