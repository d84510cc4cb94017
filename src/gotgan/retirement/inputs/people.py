"""One member's working life, and the ages at which their pensions can start."""

from dataclasses import dataclass

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.model import Member, Role, Severance
from gotgan.law import national_pension
from gotgan.law.national_pension import Entitlement
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.entitlements import Career, resolve_entitlement
from gotgan.retirement.inputs.facts import Facts

USUAL_RETIREMENT_AGE, LATE_RETIREMENT_AGE, LATEST_RETIREMENT_AGE = 60, 65, 100
WORK_UNTIL_AGE, YEARS_OF_LATER_WORK = 70, 5
SERVICE_YEARS = 20
TAKE_HOME_SHARE = 0.85


@dataclass(frozen=True, slots=True)
class Person:
    member: Member
    prefix: str  # of this person's fields in `Changes`
    ages: np.ndarray  # in each year of the plan
    birth_year: int
    earns: bool  # has a share of today's household income
    gross: float | None  # a month
    planned_retirement_age: int  # before any change
    retirement_age: int
    later_income: int
    later_until_age: int
    pension: Entitlement
    pension_range: tuple[int, int] | None  # where the pension is unknown
    claim_ages: range
    normal_age: int
    planned_claim_age: int  # before any change
    claim_age: int
    severance: float
    service_years: int  # at retirement
    dc_balance: int
    contribution: int  # a month, into 연금저축 and IRP

    @property
    def age(self) -> int:
        return int(self.ages[0])

    @property
    def part(self) -> str:
        """Of the kernel's records."""
        return "spouse" if self.prefix else "own"

    @property
    def self_employed(self) -> bool:
        return self.member.employment == "self_employed"

    @property
    def working_years(self) -> int:
        return self.year_at(self.retirement_age) if self.earns else 0

    def year_at(self, age: int) -> int:
        """The first year of the plan in which this person is that old."""
        return int(self.ages.searchsorted(age))


def resolve_person(facts: Facts, member: Member, choices: Choices) -> Person:
    prefix, ages = "" if member.role is Role.SELF else "spouse_", facts.ages[member.role]
    age, career = int(ages[0]), _career(facts, member, choices, prefix)
    later_income, later_until_age = _later_work(choices, prefix, max(career.retirement_age, age))
    pension, pension_range = resolve_entitlement(facts, member, choices, f"{prefix}pension_monthly", career)
    claim_ages = national_pension.claim_ages(facts.law, career.birth_year)
    normal_age = national_pension.normal_age(facts.law, career.birth_year)
    planned_claim_age, claim_age = _claim_ages(choices, prefix, age, claim_ages, normal_age, listed=pension.monthly > 0)
    dc_balance = facts.dc_accounts[member.role]
    severance, service_years = _severance(member, choices, prefix, age, career, dc_balance)
    return Person(
        member=member,
        prefix=prefix,
        ages=ages,
        **career._asdict(),
        later_income=later_income,
        later_until_age=later_until_age,
        pension=pension,
        pension_range=pension_range,
        claim_ages=claim_ages,
        normal_age=normal_age,
        planned_claim_age=planned_claim_age,
        claim_age=claim_age,
        severance=severance,
        service_years=service_years,
        dc_balance=dc_balance,
        contribution=_contribution(facts, member, choices, prefix, earns=career.earns),
    )


def _career(facts: Facts, member: Member, choices: Choices, prefix: str) -> Career:
    role, birth_year = member.role, member.born(facts.household.as_of).year
    if member.birth_date is None:
        choices.assume(f"{role}.birth_date", "birth_date", ask=not prefix, year=(birth_year, Unit.YEAR))
    planned_age, retirement_age, earns = _retirement(member, choices, prefix, int(facts.ages[role][0]))
    gross: float | None = member.gross_monthly_income
    if gross is None and earns and len(facts.members) == 1 and facts.observed.income:
        gross = max(float(facts.observed.income.won), 0) / TAKE_HOME_SHARE
    if earns and facts.household.plan.law:
        if gross is None:
            choices.assume(f"{role}.gross_monthly_income", "gross_unknown")
        elif member.gross_monthly_income is None:
            choices.assume(f"{role}.gross_monthly_income", "gross", gross=(gross, Unit.WON_PER_MONTH))
        if member.employment is None:
            choices.assume(f"{role}.employment", "employee")
    return Career(birth_year, earns, gross, planned_age, retirement_age)


def _retirement(member: Member, choices: Choices, prefix: str, age: int) -> tuple[int, int, bool]:
    """(the age as the household has it, the age after the changes, whether this person earns today)."""
    field = f"{prefix}retirement_age"
    no_pay = member.employment == "none" or member.gross_monthly_income == 0
    signs_of_work = bool(member.gross_monthly_income or member.employment) or (not prefix and age < LATE_RETIREMENT_AGE)
    if no_pay or not signs_of_work:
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


def _later_work(choices: Choices, prefix: str, from_age: int) -> tuple[int, int]:
    """(won a month, the age at which it ends)."""
    field = f"{prefix}post_retirement_until_age"
    if (changed := getattr(choices.changes, field)) and changed <= from_age:
        choices.refuse(field, "must_be_over", age=from_age)
    if not (income := choices.take(f"{prefix}post_retirement_income", 0)):
        return 0, 0
    return income, choices.take(field, max(WORK_UNTIL_AGE, from_age + YEARS_OF_LATER_WORK), "later_work")


def _contribution(facts: Facts, member: Member, choices: Choices, prefix: str, *, earns: bool) -> int:
    field, role = f"{prefix}pension_contribution", member.role
    if not earns:
        if getattr(choices.changes, field):
            choices.refuse(field, "no_tax_to_credit")
        return 0
    holds_one = facts.household.plan.law and facts.pension_accounts[role] > facts.dc_accounts[role]
    return choices.take(field, 0, "no_contribution" if holds_one else None)


def _claim_ages(
    choices: Choices, prefix: str, age: int, allowed: range, normal_age: int, *, listed: bool
) -> tuple[int, int]:
    """(as the household has it, after the changes)."""
    field = f"{prefix}pension_start_age"
    stated, changed = choices.in_household(field), getattr(choices.changes, field)
    planned = min(max(stated or normal_age, allowed[0]), allowed[-1])
    choices.take(field, normal_age, "claim_age" if listed else None)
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


def _severance(
    member: Member, choices: Choices, prefix: str, age: int, career: Career, dc_balance: int
) -> tuple[float, int]:
    """Statutory severance is a month's pay for each year served, so it moves with the retirement age."""
    field, known = f"{prefix}severance", member.severance or Severance()
    years_left = max(career.retirement_age - age, 0)
    served = SERVICE_YEARS if known.service_years is None else known.service_years
    service = max(served + years_left, 1)
    employed = career.earns and member.employment != "self_employed"
    if known.amount is None and known.service_years is not None and career.gross and employed and not dc_balance:
        amount: float = choices.take(field, round(career.gross * service), "severance_from_service")
    else:
        amount = choices.take(field, 0, "no_severance" if employed and not dc_balance else None)
        if known.amount and getattr(choices.changes, field) is None:
            amount *= service / max(served + max(career.planned_retirement_age - age, 0), 1)
    if amount:
        choices.take(f"{prefix}severance_as", "lump_sum", "severance_as")
    if (amount or dc_balance) and known.service_years is None:
        choices.assume(f"{member.role}.severance.service_years", "service_years", years=(served, Unit.YEARS))
    return amount, service
