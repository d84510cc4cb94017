"""One member's working life and the age at which their 국민연금 starts, before any event."""

from dataclasses import dataclass, replace

import numpy as np
from propcache import cached_property

from gotgan.base.figures import Unit
from gotgan.household.model import Member, NationalPension, OtherPension, Role, age_on
from gotgan.law import InForce, national_pension, payroll, remembered
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import UNRECKONED, Facts

USUAL_RETIREMENT_AGE, LATE_RETIREMENT_AGE, LATEST_RETIREMENT_AGE = 60, 65, 100

_EARLIEST_OCCUPATIONAL_AGE = 55
_NO_RECORD = NationalPension()

_gross_for = remembered(payroll.gross_for)


@dataclass(frozen=True, eq=False)
class Career:
    member: Member
    prefix: str  # of this person's fields in `Changes`
    ages: np.ndarray  # in each year of the plan
    birth_year: int
    earns: bool  # today, or under the changes
    work: payroll.Work
    gross: float | None  # a month
    planned_retirement_age: int  # before any change
    retirement_age: int
    claim_ages: range
    normal_age: int
    planned_claim_age: int  # before any change
    claim_age: int
    grows_crops: bool  # for a living, which is not taxed (소득세법 arts. 12 and 19)
    child_ages: tuple[int, ...]  # today, of those who count in this person's tax

    @cached_property
    def age(self) -> int:
        return int(self.ages[0])

    @cached_property
    def role(self) -> Role:
        return self.member.role

    @cached_property
    def part(self) -> str:
        """Of the kernel's records."""
        return "spouse" if self.prefix else "own"

    @cached_property
    def record(self) -> NationalPension:
        return self.member.national_pension or _NO_RECORD

    @cached_property
    def self_employed(self) -> bool:
        return self.work == "self_employed"

    @cached_property
    def working_years(self) -> int:
        return self.year_at(self.retirement_age) if self.earns else 0

    @cached_property
    def planned_working_years(self) -> int:
        return self.year_at(self.planned_retirement_age) if self.earns else 0

    @cached_property
    def draws_pension(self) -> bool:
        return self.claim_age < self.age

    def year_at(self, age: int) -> int:
        """The first year of the plan in which this person is that old."""
        return int(self.ages.searchsorted(age))


def resolve_careers(facts: Facts, choices: Choices, law: InForce) -> tuple[Career, ...]:
    retirements = [_retirement(it, choices, int(facts.ages[it.role][0])) for it in facts.members]
    earners = [it for it, (*_, earns) in zip(facts.members, retirements, strict=True) if earns]
    unknown = sum(it.gross_monthly_income is None for it in earners)
    if unknown > 1:
        choices.assume("members", "equal_shares")
    careers = []
    for member, (planned_age, retirement_age, earns) in zip(facts.members, retirements, strict=True):
        ages, birth_year = facts.ages[member.role], facts.calendar.birth(member.role).year
        if member.birth_date is None:
            asks = member.role is Role.SELF
            choices.assume(f"{member.role}.birth_date", "birth_date", ask=asks, year=(birth_year, Unit.YEAR))
        work = _work(member, int(ages[0]))
        gross = _gross(facts, member, choices, payroll.Earner(work, int(ages[0])), unknown) if earns else None
        allowed, normal_age = national_pension.claim_ages(law, birth_year), national_pension.normal_age(law, birth_year)
        claims = _claim_ages(choices, _prefix(member), int(ages[0]), allowed, normal_age)
        at_work = earns, work, gross, planned_age, retirement_age
        pension, crops = (allowed, normal_age, *claims), work == "self_employed" and _grows_crops(facts, member)
        careers.append(Career(member, _prefix(member), ages, birth_year, *at_work, *pension, crops, ()))
    if births := [it.birth_date for it in facts.household.children or () if it.birth_date]:
        main = max(range(len(careers)), key=lambda place: careers[place].gross or 0)
        careers[main] = replace(careers[main], child_ages=tuple(age_on(born, facts.on) for born in births))
    return tuple(careers)


def still_accruing(stream: OtherPension, age: int) -> bool:
    """For someone at work: an occupational pension that cannot have begun is that of the present job."""
    if stream.start_age is None:
        return stream.kind == "occupational" and stream.scheme != "military" and age < _EARLIEST_OCCUPATIONAL_AGE
    return stream.kind == "occupational" and stream.start_age > age


def _prefix(member: Member) -> str:
    return "" if member.role is Role.SELF else "spouse_"


def _work(member: Member, age: int) -> payroll.Work:
    if member.employment == "self_employed":
        return "self_employed"
    return "official" if any(still_accruing(it, age) for it in member.other_pensions or ()) else "employee"


def _grows_crops(facts: Facts, member: Member) -> bool:
    """As stated, or else by a field that the household farms or, in the country, does not let."""
    if member.grows_crops is not None:
        return member.grows_crops
    is_rural = facts.household.region == "rural"
    fields = (it for it in facts.holdings.of_kind("farmland") if not (it.monthly_rent or it.idle))
    return any(is_rural if it.years_farmed is None else it.years_farmed for it in fields)


def _gross(facts: Facts, member: Member, choices: Choices, earner: payroll.Earner, unknown: int) -> float | None:
    """Where it is not stated, it is whatever leaves the part of the recorded income that nothing else explains."""
    gross: float | None = member.gross_monthly_income
    lawful, place = facts.household.plan.law, f"{member.role}.gross_monthly_income"
    if gross is None and facts.observed.income and facts.today is not UNRECKONED:
        take_home = max(12 * float(facts.observed.income.won) - facts.today.income, 0) / unknown
        withheld = lawful and earner.work != "self_employed"  # takings arrive before any tax or premium
        gross = round((_gross_for(facts.law, take_home, earner) if withheld else take_home) / 12) or None
        if gross:
            choices.assume(place, "gross", gross=(gross, Unit.WON_PER_MONTH))
    if lawful and gross is None:
        choices.assume(place, "gross_unknown")
    if lawful and member.employment is None:
        choices.assume(f"{member.role}.employment", "employee")
    return gross


def _retirement(member: Member, choices: Choices, age: int) -> tuple[int, int, bool]:
    """(the age as the household has it, the age after the changes, whether this person earns)."""
    field = f"{_prefix(member)}retirement_age"
    no_pay = member.employment == "none" or member.gross_monthly_income == 0
    usually_works = member.role is Role.SELF and age < LATE_RETIREMENT_AGE
    if no_pay or not (member.gross_monthly_income or member.employment or usually_works):
        usual, why = age, None if no_pay else "not_working"
    else:
        usual = USUAL_RETIREMENT_AGE if age < USUAL_RETIREMENT_AGE else max(LATE_RETIREMENT_AGE, age + 1)
        why = "retirement_age"
    retirement_age = choices.take(field, usual, why, ask=why == "retirement_age")
    planned = usual if member.retirement_age is None else member.retirement_age
    if retirement_age != planned:
        if retirement_age < age:
            choices.refuse(field, "in_the_past", age=age)
        elif retirement_age > LATEST_RETIREMENT_AGE:
            choices.refuse(field, "at_most", age=LATEST_RETIREMENT_AGE)
        elif no_pay and retirement_age > age:
            choices.refuse(field, "no_pay")
    return planned, retirement_age, not no_pay and max(retirement_age, planned) > age


def _claim_ages(choices: Choices, prefix: str, age: int, allowed: range, normal_age: int) -> tuple[int, int]:
    """(as the household has it, after the changes)."""
    field = f"{prefix}pension_start_age"
    stated, changed = choices.in_household(field), getattr(choices.changes, field)
    planned = min(max(stated or normal_age, allowed[0]), allowed[-1])
    choices.take(field, normal_age)
    if changed is None and stated not in (None, planned):
        choices.values[field] = planned
        choices.assume(field, "nearest_claim_age", ask=True)
    elif changed not in (None, planned):
        if changed not in allowed:
            choices.refuse(field, "claim_age", first=allowed[0], last=allowed[-1])
        elif stated and planned < age:
            choices.refuse(field, "already_claimed")
        elif changed < age:
            choices.refuse(field, "in_the_past", age=age)
    return planned, choices.values[field]
