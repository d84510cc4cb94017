"""One member's working life and pensions."""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from gotgan.figures import Source, Unit
from gotgan.household.model import AccountKind, ContributionPeriod, Member, NationalPension, Role, Severance
from gotgan.law import InForce, national_pension
from gotgan.law.national_pension import Entitlement
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts

USUAL_RETIREMENT_AGE, LATE_RETIREMENT_AGE, LATEST_RETIREMENT_AGE = 60, 65, 100
WORK_UNTIL_AGE, YEARS_OF_LATER_WORK = 70, 5
CAREER_FROM_AGE, SERVICE_YEARS = 27, 20
TAKE_HOME_SHARE = 0.85
FIRST_INSURED_YEAR = 1988
# Years insured where the pension is unknown: (low, taken, high)
_RECORD_OF_EARNER, _RECORD_OF_OTHERS = (10, 22, 35), (0, 10, 20)


@dataclass(frozen=True, slots=True)
class Person:
    member: Member
    prefix: str  # of this person's fields in `Changes`
    birth_year: int
    ages: np.ndarray  # in each year of the plan
    earns: bool  # has a share of today's household income
    gross: float | None  # a month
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

    @property
    def age(self) -> int:
        return int(self.ages[0])

    def year_at(self, age: int) -> int:
        """The first year of the plan in which this person is that old."""
        return int(self.ages.searchsorted(age))


def resolve_person(facts: Facts, member: Member, choices: Choices) -> Person:
    role, law = member.role.value, facts.law
    prefix = "" if member.role is Role.SELF else "spouse_"
    ages = facts.ages[member.role]
    age, birth_year = int(ages[0]), member.born(facts.household.as_of).year
    if member.birth_date is None:
        choices.assume(f"{role}.birth_date", "birth_date", ask=not prefix, year=(birth_year, Unit.YEAR))

    retirement_age, earns = _retirement(facts, member, choices, prefix, age)
    gross: float | None = member.gross_monthly_income
    if gross is None and earns and len(facts.members) == 1 and facts.observed.income:
        gross = max(float(facts.observed.income.won), 0) / TAKE_HOME_SHARE
        if facts.household.plan.law:
            choices.assume(f"{role}.gross_monthly_income", "gross", gross=(gross, Unit.WON_PER_MONTH))

    if earns and facts.household.plan.law:
        if gross is None:
            choices.assume(f"{role}.gross_monthly_income", "gross_unknown")
        if member.employment is None:
            choices.assume(f"{role}.employment", "employee")

    later_income = choices.take(f"{prefix}post_retirement_income", 0)
    later_until = 0
    if later_income:
        usual = max(WORK_UNTIL_AGE, max(retirement_age, age) + YEARS_OF_LATER_WORK)
        later_until = choices.take(f"{prefix}post_retirement_until_age", usual, "later_work")
    if (until := getattr(choices.changes, f"{prefix}post_retirement_until_age")) and until <= max(retirement_age, age):
        choices.refuse(f"{prefix}post_retirement_until_age", "must_be_over", age=max(retirement_age, age))

    pension, pension_range = _pension(facts, member, choices, prefix, gross if earns else None, retirement_age)
    claim_ages = national_pension.claim_ages(law, birth_year)
    normal_age = national_pension.normal_age(law, birth_year)
    planned_claim_age, claim_age = _claim_ages(choices, prefix, age, claim_ages, normal_age, listed=pension.monthly > 0)
    dc_balance = sum(it.balance or 0 for it in facts.held_by(member.role, frozenset({AccountKind.DC})))
    severance, service = _severance(member, choices, prefix, age, retirement_age, gross, earns, dc_balance)
    return Person(
        member=member,
        prefix=prefix,
        birth_year=birth_year,
        ages=ages,
        earns=earns,
        gross=gross,
        retirement_age=retirement_age,
        later_income=later_income,
        later_until_age=later_until,
        pension=pension,
        pension_range=pension_range,
        claim_ages=claim_ages,
        normal_age=normal_age,
        planned_claim_age=planned_claim_age,
        claim_age=claim_age,
        severance=severance,
        service_years=service,
        dc_balance=dc_balance,
    )


def _retirement(facts: Facts, member: Member, choices: Choices, prefix: str, age: int) -> tuple[int, bool]:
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
    return retirement_age, not no_pay and max(retirement_age, planned) > age


def _pension(
    facts: Facts, member: Member, choices: Choices, prefix: str, gross: float | None, retirement_age: int
) -> tuple[Entitlement, tuple[int, int] | None]:
    law, field = facts.law, f"{prefix}pension_monthly"
    record = member.national_pension or NationalPension()
    birth_year = member.born(facts.household.as_of).year
    last_insured_age = law["national_pension.contribution_age"]
    if (stated := choices.stated(field)) is not None:
        choices.take(field, 0)
        if stated and len(facts.members) > 1 and record.insured_years is None and facts.household.plan.law:
            full_record = (law["national_pension.full_months"] // 12, Unit.YEARS)
            choices.assume("members", "insured_years", years=full_record)
        if stated and gross and retirement_age < last_insured_age:
            place = f"{member.role}.national_pension.expected_monthly"
            choices.assume(place, "pension_paid_to_end", age=(last_insured_age, Unit.AGE))
        return _from_statement(law, stated, record.insured_years, birth_year, gross), None
    if record.history is not None:
        until_year = birth_year + min(retirement_age, last_insured_age)
        earned = _from_history(law, record.history, facts.on, until_year, round(gross or 0))
        basis = Source.computed("national_pension", choices.row_of(member.role), law.source("national_pension.accrual"))
        choices.take(field, earned.monthly, "pension_from_history", basis=basis)
        return earned, None
    if not facts.household.plan.law or any(it.kind == "occupational" for it in member.other_pensions or ()):
        choices.take(field, 0, "no_pension")
        return Entitlement(0, 0, 0, 0), None

    income = round(gross or law["national_pension.a_value"] / 2)
    years = (record.insured_years,) * 3 if record.insured_years else _RECORD_OF_EARNER if gross else _RECORD_OF_OTHERS
    low, taken, high = (_estimate(law, birth_year + last_insured_age, count, income) for count in years)
    choices.take(field, taken.monthly, "pension_unknown", ask=True)
    return taken, (round(min(low.monthly, taken.monthly * 0.7)), round(max(high.monthly, taken.monthly * 1.3)))


@lru_cache(256)
def _estimate(law: InForce, until_year: int, years: int, income: int) -> Entitlement:
    first_year = max(until_year - years, FIRST_INSURED_YEAR)
    return _as_floats(national_pension.entitlement(law, [(first_year, (until_year - first_year) * 12, income)]))


@lru_cache(256)
def _from_history(
    law: InForce, history: tuple[ContributionPeriod, ...], on: date, until_year: int, gross: int
) -> Entitlement:
    periods = [(it.first_year, it.months, it.monthly_income) for it in history]
    next_year = max([on.year, *(year - (-months // 12) for year, months, _ in periods)])
    if gross:
        periods.append((next_year, (until_year - next_year) * 12, gross))
    return _as_floats(national_pension.entitlement(law, periods))


def _as_floats(earned: Entitlement) -> Entitlement:
    return earned._replace(a_part=float(earned.a_part))


def _from_statement(law: InForce, monthly: int, years: int | None, birth_year: int, gross: float | None) -> Entitlement:
    """A statement gives only the total, so its parts are apportioned as the formula would."""
    a_value = law["national_pension.a_value"]
    b_value = min(gross or a_value, law["national_pension.income_ceiling"])
    first_year = max(birth_year + CAREER_FROM_AGE, FIRST_INSURED_YEAR)
    career = range(first_year, birth_year + law["national_pension.contribution_age"])
    taxed = len(range(max(first_year, law["national_pension.taxed_from_year"]), career.stop)) / max(len(career), 1)
    months = years * 12 if years else law["national_pension.full_months"]
    return Entitlement(monthly, monthly * a_value / (a_value + b_value), months, taxed)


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
        elif stated and stated < age:
            choices.refuse(field, "already_claimed")
        elif changed < age:
            choices.refuse(field, "in_the_past", age=age)
    return planned, choices.values[field]


def _severance(
    member: Member,
    choices: Choices,
    prefix: str,
    age: int,
    retirement_age: int,
    gross: float | None,
    earns: bool,
    dc_balance: int,
) -> tuple[float, int]:
    """Statutory severance is a month's pay for each year served, so it moves with the retirement age."""
    field, known = f"{prefix}severance", member.severance or Severance()
    years_left = max(retirement_age - age, 0)
    served = SERVICE_YEARS if known.service_years is None else known.service_years
    service = max(served + years_left, 1)
    employed = earns and member.employment != "self_employed"
    if known.amount is None and known.service_years is not None and gross and employed and not dc_balance:
        amount: float = choices.take(field, round(gross * service), "severance_from_service")
    else:
        amount = choices.take(field, 0, "no_severance" if employed and not dc_balance else None)
        if known.amount and getattr(choices.changes, field) is None and member.retirement_age is not None:
            amount *= service / max(served + max(member.retirement_age - age, 0), 1)
    if amount:
        choices.take(f"{prefix}severance_as", "lump_sum", "severance_as")
    if (amount or dc_balance) and known.service_years is None:
        choices.assume(f"{member.role}.severance.service_years", "service_years", years=(served, Unit.YEARS))
    return amount, service
