"""What a member's 국민연금 comes to at the normal age: from a statement, from a record, or as a guess."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

from gotgan.base.figures import Source, Unit
from gotgan.household.caches import kept_a_while
from gotgan.household.model import ContributionPeriod, Member, NationalPension
from gotgan.law import InForce, national_pension
from gotgan.law.national_pension import Entitlement
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts

CAREER_FROM_AGE = 27
FIRST_INSURED_YEAR = 1988
# Years insured where the pension is unknown: (low, taken, high)
_RECORD_OF_EARNER, _RECORD_OF_OTHERS = (10, 22, 35), (0, 10, 20)
_LEAST_DOUBT = 0.3  # either way, in a pension that is guessed


class Career(NamedTuple):
    birth_year: int
    earns: bool  # has a share of today's household income
    gross: float | None  # a month
    planned_retirement_age: int  # before any change
    retirement_age: int


def resolve_entitlement(
    facts: Facts, member: Member, choices: Choices, field: str, career: Career
) -> tuple[Entitlement, tuple[int, int] | None]:
    """With the range that it might lie in, where it is guessed."""
    law, record = facts.law, member.national_pension or NationalPension()
    last_insured_age, gross = law["national_pension.contribution_age"], career.gross if career.earns else None
    if choices.stated(field) is not None:
        return _stated(facts, member, choices, field, career), None
    if record.history is not None:
        until_year = career.birth_year + min(career.retirement_age, last_insured_age)
        earned = _from_history(law, record.history, facts.on, until_year, round(gross or 0))
        basis = Source.computed("national_pension", choices.row_of(member.role), law.source("national_pension.accrual"))
        choices.take(field, earned.monthly, "pension_from_history", basis=basis)
        return earned, None
    if not facts.household.plan.law or any(it.kind == "occupational" for it in member.other_pensions or ()):
        choices.take(field, 0, "no_pension")
        return Entitlement(0, 0, 0, 0), None

    income = round(gross or law["national_pension.a_value"] / 2)
    years = _RECORD_OF_EARNER if gross else _RECORD_OF_OTHERS
    if record.insured_years is not None:
        years = (record.insured_years,) * 3
    low, taken, high = (_for_years(law, career.birth_year + last_insured_age, count, income) for count in years)
    choices.take(field, taken.monthly, "pension_unknown", ask=True)
    least, most = taken.monthly * (1 - _LEAST_DOUBT), taken.monthly * (1 + _LEAST_DOUBT)
    if career.earns:
        taken = _stopping_sooner(law, taken, career, career.planned_retirement_age, career.retirement_age)
    return taken, (round(min(low.monthly, least)), round(max(high.monthly, most)))


def taxable_share(law: InForce, birth_year: int) -> float:
    """Of a public pension whose record is not known: the part of a usual career in which it is taxed."""
    first_year = max(birth_year + CAREER_FROM_AGE, FIRST_INSURED_YEAR)
    career = range(first_year, birth_year + law["national_pension.contribution_age"])
    return len(range(max(first_year, law["national_pension.taxed_from_year"]), career.stop)) / max(len(career), 1)


def _stated(facts: Facts, member: Member, choices: Choices, field: str, career: Career) -> Entitlement:
    """It holds for the retirement age planned. An official estimate counts every year to 60, so it never grows."""
    law, years = facts.law, member.national_pension and member.national_pension.insured_years
    earned = _apportioned(law, choices.take(field, 0), years or None, career)
    if not (earned.monthly and facts.household.plan.law):
        return earned
    if len(facts.members) > 1 and not years:
        choices.assume("members", "insured_years", years=(earned.months // 12, Unit.YEARS))
    if not career.earns:
        return earned

    place, last_age = f"{member.role}.national_pension.expected_monthly", law["national_pension.contribution_age"]
    if (if_official := _stopping_sooner(law, earned, career, last_age, career.planned_retirement_age)) != earned:
        less = (round(if_official.monthly, -4), Unit.WON_PER_MONTH)
        choices.assume(place, "pension_paid_to_end", age=(last_age, Unit.AGE), less=less)
    if (kept := _stopping_sooner(law, earned, career, career.planned_retirement_age, career.retirement_age)) != earned:
        choices.assume(f"{member.role}.retirement_age", "pension_cut_short", less=(kept.monthly, Unit.WON_PER_MONTH))
    return kept


def _apportioned(law: InForce, monthly: int, years: int | None, career: Career) -> Entitlement:
    """A statement gives only the total. Its A part follows from the years insured or, failing those, from the pay."""
    a_value, taxed = law["national_pension.a_value"], taxable_share(law, career.birth_year)
    if years is None:
        b_value = min((career.gross if career.earns else None) or a_value, law["national_pension.income_ceiling"])
        return Entitlement(monthly, monthly * a_value / (a_value + b_value), law["national_pension.full_months"], taxed)
    by_formula = _for_years(law, career.birth_year + law["national_pension.contribution_age"], years, a_value)
    return Entitlement(monthly, min(by_formula.a_part or monthly / 2, monthly), years * 12, taxed)


def _stopping_sooner(law: InForce, earned: Entitlement, career: Career, planned_age: int, age: int) -> Entitlement:
    """Less what the years not worked would have added, but never under the shortest record that earns a pension."""
    months_lost = 12 * (min(planned_age, law["national_pension.contribution_age"]) - age)
    if months_lost <= 0 or not earned.monthly:
        return earned
    income = career.gross or law["national_pension.a_value"]
    lost = months_lost * national_pension.added_by_a_month(law, career.birth_year + age, income)
    shortest = min(law["national_pension.minimum_months"], earned.months)
    kept = max(1 - lost / earned.monthly, shortest / earned.months)
    months = max(earned.months - months_lost, shortest)
    return Entitlement(round(earned.monthly * kept), earned.a_part * kept, months, earned.taxable_share)


@lru_cache(256)
def _for_years(law: InForce, until_year: int, years: int, income: int) -> Entitlement:
    first_year = max(until_year - years, FIRST_INSURED_YEAR)
    return _as_floats(national_pension.entitlement(law, [(first_year, (until_year - first_year) * 12, income)]))


@kept_a_while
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
