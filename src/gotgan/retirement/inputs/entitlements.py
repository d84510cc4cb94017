"""What a member's 국민연금 comes to at the normal age: from a statement, from a record, or as a guess."""

from collections import Counter
from datetime import date
from typing import NamedTuple

import numpy as np
from dateutil.relativedelta import relativedelta

from gotgan.base.figures import Source, Unit
from gotgan.household.caches import kept_a_while
from gotgan.household.timeline.calendar import MAX_YEARS
from gotgan.household.timeline.life import Life
from gotgan.law import InForce, national_pension, payroll, pension_options, remembered
from gotgan.law.national_pension import Entitlement
from gotgan.retirement.inputs.careers import Career
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts

CAREER_FROM_AGE, _DISCHARGED_AT = 27, 22
FIRST_INSURED_YEAR, _FIRST_INSURED_AGE = 1988, 18
# Years insured where the pension is unknown: (low, taken, high)
_RECORD_OF_EARNER, _RECORD_OF_OTHERS = (10, 22, 35), (0, 10, 20)
_LEAST_DOUBT = 0.3  # either way, in a pension that is guessed
_FELT_A_MONTH, _REFUND_WORTH_ASKING = 20_000, 3_000_000
_STATEMENT_LAG_YEARS = 1  # a working member's record may stop this long before the year of `as_of`

Periods = tuple[tuple[int, int, int], ...]  # (first year, months, monthly income)


class Record(NamedTuple):
    earned: Entitlement
    to_come: np.ndarray  # the months of it that fall in each year of the plan
    doubt: tuple[int, int] | None = None  # the range that it might lie in, where it is guessed
    refund: int = 0  # 반환일시금, for a record too short to earn a pension


def months_on_record(facts: Facts, career: Career, choices: Choices, law: InForce) -> int | None:
    """Before any event. None for a pension that is stated or guessed, which is long enough whatever its length."""
    periods = _known_periods(facts, career, choices, law, None)
    return None if periods is None else sum(months for _, months, _ in periods)


def resolve_record(facts: Facts, career: Career, life: Life, choices: Choices, law: InForce) -> Record:
    field, lawful = f"{career.prefix}pension_monthly", facts.household.plan.law
    pay, bought = life.insured_pay(career.role), life.insured[career.role]
    to_come = 12 * facts.calendar.lengths * (pay > 0)
    for it in bought:
        to_come[it.year] += it.months
    added = Counter[tuple[int, int]]()
    for it in bought:
        year = it.earned_in or facts.calendar.law_years[it.year]
        added[year, round(it.monthly_income)] += it.months  # type: ignore[assignment]
    extra = [(year, round(months), income) for (year, income), months in added.items()]
    if lawful and (credit := _child_credit(facts, career, law)):
        extra.append((facts.on.year, credit.months, round(credit.income)))
        choices.assume("children", "child_credit", months=(credit.months, Unit.MONTHS))
    if lawful and (credit := _military_credit(facts, career, law)):
        extra.append((facts.on.year, credit.months, round(credit.income)))
        choices.assume(f"{career.role}.national_pension", "military_credit", months=(credit.months, Unit.MONTHS))

    if (periods := _known_periods(facts, career, choices, law, life)) is not None:
        return _from_periods(facts, career, choices, law, (*periods, *extra), to_come, bought=bool(bought))
    doubt = None
    if choices.stated(field) is not None:
        earned = _apportioned(law, choices.take(field, 0), career.record.insured_years or None, career)
        if lawful and len(facts.members) > 1 and not career.record.insured_years:
            choices.assume("members", "insured_years", years=(earned.months // 12, Unit.YEARS))
    else:
        earned, doubt = _guessed(facts, career, choices, law)
    as_given = earned
    if lawful:
        earned = _following_work(facts, career, choices, law, earned, pay, stated=doubt is None)
    for year, months, income in extra:
        earned = _as_floats(pension_options.extended(law, earned, months, income, year))
    if bought or (earned.monthly != as_given.monthly and not extra):
        choices.assume(f"{career.role}.national_pension", "pension_moves", moved=(earned.monthly, Unit.WON_PER_MONTH))
    return Record(earned, to_come, doubt)


def taxable_share(law: InForce, birth_year: int) -> float:
    """Of a public pension whose record is not known: the part of a usual career in which it is taxed."""
    first_year = max(birth_year + CAREER_FROM_AGE, FIRST_INSURED_YEAR)
    career = range(first_year, birth_year + law["national_pension.contribution_age"])
    return len(range(max(first_year, law["national_pension.taxed_from_year"]), career.stop)) / max(len(career), 1)


def _known_periods(facts: Facts, career: Career, choices: Choices, law: InForce, life: Life | None) -> Periods | None:
    """The record, where it and not a total is what the pension is worked out from. A stated zero is a short one."""
    stated, record = choices.stated(f"{career.prefix}pension_monthly"), career.record
    if stated is None and record.history is not None:
        past = tuple((it.first_year, it.months, it.monthly_income) for it in record.history)
        return past + _worked_since(facts, career, law, past, life)
    occupational = any(it.kind == "occupational" for it in career.member.other_pensions or ())
    lawful, least = facts.household.plan.law, law["national_pension.minimum_months"]
    years = (record.insured_years or 0) if stated is not None else _years_in_all(facts, career, law)
    short = bool(lawful and record.insured_years and 12 * years < least)
    if stated or (stated is None and lawful and not occupational and not short):
        return None
    return _short_record(facts, career, law, life, stated=stated is not None) if short else ()


def _short_record(facts: Facts, career: Career, law: InForce, life: Life | None, *, stated: bool) -> Periods:
    """Of unknown dates, it is put in the latest years, which earn least. A stated zero holds the work planned."""
    years, planned = career.record.insured_years or 0, _planned_pay(career, law)
    until_year = min(facts.household.as_of.year, career.birth_year + law["national_pension.contribution_age"])
    past = max(until_year - years, FIRST_INSURED_YEAR), 12 * years, round(pension_options.usual_past_income(law))
    pay = life.insured_pay(career.role) if life else planned
    worked = np.flatnonzero(pay * (planned == 0) if stated else pay).tolist()
    calendar = facts.calendar
    return past, *((calendar.law_years[it], round(12 * calendar.lengths[it]), round(pay[it])) for it in worked)


def _years_in_all(facts: Facts, career: Career, law: InForce) -> float:
    """With no amount behind them, the years stated are those so far, unless they are too many for that."""
    years = career.record.insured_years or 0
    if years > career.age - _FIRST_INSURED_AGE:
        return years
    return years + float(facts.calendar.lengths @ (_planned_pay(career, law) > 0))


def _planned_pay(career: Career, law: InForce, years: int | None = None) -> np.ndarray:
    """What is insured in each year, for work at today's pay for as long as planned, or for so many `years`."""
    gross = (career.gross or law["national_pension.a_value"]) * (career.earns and career.work != "official")
    at_work = np.arange(MAX_YEARS) < (career.planned_working_years if years is None else years)
    pay: np.ndarray = gross * (at_work & (career.ages < law["national_pension.contribution_age"]))
    return pay


def _worked_since(facts: Facts, career: Career, law: InForce, past: Periods, life: Life | None) -> Periods:
    """From the end of the record until retiring, or through the month of turning 60. Months count from year 0."""
    calendar, as_of = facts.calendar, facts.household.as_of
    born, now = calendar.birth(career.role), 12 * facts.on.year + facts.on.month - 1
    birth, last_age = 12 * born.year + born.month - 1, law["national_pension.contribution_age"]
    record_ends = max((12 * year + months for year, months, _ in past), default=12 * as_of.year)
    served = (career.member.severance and career.member.severance.service_years) or 0
    first = max(record_ends, 12 * (as_of.year - max(served, _STATEMENT_LAG_YEARS)))
    months = np.arange(first, max(birth + 12 * last_age + 1, first))
    years = (calendar.first_month_of.searchsorted(months - now, side="right") - 1).clip(0, MAX_YEARS - 1)
    pay = np.zeros(len(months))
    if career.earns and career.work != "official":
        shares = life.pay[career.role] if life and career.working_years else np.ones(MAX_YEARS)
        pay += (career.gross or law.floats["national_pension.a_value"]) * np.where(
            months < now, 1, shares[np.minimum(years, max(career.working_years - 1, 0))]
        )
        pay *= (months < max(birth + 12 * career.retirement_age, now)) | (career.retirement_age >= last_age)
    if life:
        pay += (life.total("wage", career.role) + life.total("business", career.role))[years] / 12 * (months >= now)
    counted = Counter(zip((months // 12).tolist(), pay.round().astype(int).tolist(), strict=True))
    return tuple((year, count, income) for (year, income), count in counted.items() if income)


def _from_periods(
    facts: Facts, career: Career, choices: Choices, law: InForce, periods: Periods, to_come: np.ndarray, *, bought: bool
) -> Record:
    field, place = f"{career.prefix}pension_monthly", f"{career.role}.national_pension"
    earned = _entitlement(law, periods)
    if choices.stated(field) is None and career.record.history is not None:
        basis = Source.computed("national_pension", choices.row_of(career.role), law.source("national_pension.accrual"))
        choices.take(field, earned.monthly, "pension_from_history", basis=basis)
    else:
        choices.take(field, 0, "no_pension")
        if bought or earned.monthly:
            known = career.record.insured_years is not None
            moved = (earned.monthly, Unit.WON_PER_MONTH)
            choices.assume(place, "short_record" if known else "no_record", ask=not known, moved=moved)
    refund = 0
    paid_already = career.age > law["national_pension.contribution_age"] and not bought
    if facts.household.plan.law and periods and not earned.monthly and not paid_already:
        refund = _refund(law, periods)
        ask, months = career.record.history is None and refund >= _REFUND_WORTH_ASKING, (earned.months, Unit.MONTHS)
        choices.assume(place, "refund", ask=ask, months=months, refund=(refund, Unit.WON))
    return Record(earned, to_come, refund=refund)


def _child_credit(facts: Facts, career: Career, law: InForce) -> pension_options.Bought | None:
    """No estimate includes it. It goes to the first parent whose pension or record is known, until that is drawn."""
    births = [it.birth_date for it in facts.household.children or () if it.birth_date]
    known = (
        it for it in facts.members if (record := it.national_pension) and (record.expected_monthly or record.history)
    )
    if not births or next(known, None) is not career.member or career.planned_claim_age <= career.age:
        return None
    credit = pension_options.child_credit(law, births)
    return credit if credit.months else None


def credit_for_service(facts: Facts, career: Career, law: InForce, months: int) -> pension_options.Bought | None:
    """For a conscript who has a pension still to claim."""
    if career.work == "official" or career.record.expected_monthly == 0 or career.planned_claim_age <= career.age:
        return None
    served = _served(facts.calendar.birth(career.role), career.record.discharged_on, months)
    credit = pension_options.military_credit(law, *served)
    return credit if credit.months else None


@kept_a_while
def _served(born: date, discharged_on: date | None, months: int) -> tuple[date, date]:
    ended = discharged_on or born + relativedelta(years=_DISCHARGED_AT)
    return ended + relativedelta(days=1, months=-months), ended


def _military_credit(facts: Facts, career: Career, law: InForce) -> pension_options.Bought | None:
    months = career.record.military_months
    return credit_for_service(facts, career, law, months) if months else None


def _guessed(facts: Facts, career: Career, choices: Choices, law: InForce) -> tuple[Entitlement, tuple[int, int]]:
    income = round(career.gross or law["national_pension.a_value"] / 2)
    years = _RECORD_OF_EARNER if career.gross else _RECORD_OF_OTHERS
    if career.record.insured_years is not None:
        years = (round(_years_in_all(facts, career, law)),) * 3
    until_year = career.birth_year + law["national_pension.contribution_age"]
    low, taken, high = (_for_years(law, until_year, count, income) for count in years)
    choices.take(f"{career.prefix}pension_monthly", taken.monthly, "pension_unknown", ask=True)
    least, most = taken.monthly * (1 - _LEAST_DOUBT), taken.monthly * (1 + _LEAST_DOUBT)
    return taken, (round(min(low.monthly, least)), round(max(high.monthly, most)))


def _apportioned(law: InForce, monthly: int, years: int | None, career: Career) -> Entitlement:
    """A statement gives only the total. Its A part follows from the years insured or, failing those, from the pay."""
    a_value, taxed = law["national_pension.a_value"], taxable_share(law, career.birth_year)
    if years is None:
        b_value = min(career.gross or a_value, law["national_pension.income_ceiling"])
        return Entitlement(monthly, monthly * a_value / (a_value + b_value), law["national_pension.full_months"], taxed)
    by_formula = _for_years(law, career.birth_year + law["national_pension.contribution_age"], years, a_value)
    return Entitlement(monthly, min(by_formula.a_part or monthly / 2, monthly), years * 12, taxed)


def _following_work(
    facts: Facts, career: Career, choices: Choices, law: InForce, earned: Entitlement, pay: np.ndarray, *, stated: bool
) -> Entitlement:
    """A total holds for the work planned at today's pay. Other years or other pay move it by what they earn."""
    last_age = law["national_pension.contribution_age"]
    planned, to_the_end = _planned_pay(career, law), _planned_pay(career, law, MAX_YEARS)
    if stated and career.record.assumes_paying_to_60:
        planned = to_the_end
    elif stated and career.record.assumes_paying_to_60 is None and not np.array_equal(planned, to_the_end):
        less = _moved(facts, law, earned, to_the_end, planned).monthly
        place, ask = f"{career.role}.national_pension.assumes_paying_to_60", earned.monthly - less >= _FELT_A_MONTH
        shown = (round(less, -4), Unit.WON_PER_MONTH)
        choices.assume(place, "pension_paid_to_end", ask=ask, age=(last_age, Unit.AGE), less=shown)
    return earned if np.array_equal(planned, pay) else _moved(facts, law, earned, planned, pay)


def _moved(facts: Facts, law: InForce, earned: Entitlement, before: np.ndarray, after: np.ndarray) -> Entitlement:
    """Never under the shortest record that earns a pension."""
    if not earned.monthly:
        return earned
    months = gained = 0.0
    for sign, pay in ((-1, before), (1, after)):
        for income in np.unique(pay[pay > 0]).tolist():
            count = sign * 12 * float(facts.calendar.lengths @ (pay == income))
            months += count
            gained += count * _added_by_a_month(law, income)
    shortest = min(law["national_pension.minimum_months"], earned.months)
    least = shortest / earned.months
    a_part = max(earned.a_part + months * float(pension_options.added_pension(law, 1, 0)), earned.a_part * least)
    monthly = round(max(earned.monthly + gained, earned.monthly * least))
    return Entitlement(
        monthly, min(a_part, monthly), max(round(earned.months + months), shortest), earned.taxable_share
    )


@remembered
def _added_by_a_month(law: InForce, pay: float) -> float:
    return float(pension_options.added_pension(law, 1, payroll.insured_income(law, pay)))


def _for_years(law: InForce, until_year: int, years: int, income: int) -> Entitlement:
    first_year = max(until_year - years, FIRST_INSURED_YEAR)
    return _entitlement(law, ((first_year, (until_year - first_year) * 12, income),))


@remembered
def _entitlement(law: InForce, periods: Periods) -> Entitlement:
    return _as_floats(national_pension.entitlement(law, periods))


@remembered
def _refund(law: InForce, periods: Periods) -> int:
    return pension_options.refund(law, periods)


def _as_floats(earned: Entitlement) -> Entitlement:
    return earned._replace(a_part=float(earned.a_part))
