"""국민연금. Amounts are a month, in today's won."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import floor10, row_from


class Entitlement(NamedTuple):
    monthly: float  # at the normal age
    a_part: float  # A급여, the redistributive part, which lowers 기초연금
    months: int
    taxable_share: float
    capped: tuple[Any, Any] | None = None  # (by the formula, the cap), where the record is known


def entitlement(law: InForce, periods: Iterable[tuple[int, int, int]]) -> Entitlement:
    """노령연금 from (first year, months, monthly income) periods, each starting in January."""
    a_value, full_record = law["national_pension.a_value"], law["national_pension.full_months"]
    years = sorted(
        (first_year + elapsed // 12, min(12, months - elapsed), _insured(law, first_year + elapsed // 12, income))
        for first_year, months, income in periods
        for elapsed in range(0, months, 12)
    )
    insured = sum(months for _, months, _ in years)
    if insured < law["national_pension.minimum_months"]:
        return Entitlement(0, 0, insured, 0)

    b_value = _mean_income(years)
    a_part = b_part = 0 * a_value
    for year, months, _ in years:
        _, constant, weight = row_from(law["national_pension.accrual"], year)
        share = Fraction(months, full_record * 12)
        a_part += constant * a_value * share
        b_part += constant * weight * b_value * share
    capped = a_part + b_part, max(b_value, _mean_income(years[-5:]))
    taxed = sum(months * income for year, months, income in years if year >= law["national_pension.taxed_from_year"])
    return Entitlement(floor10(min(capped)), a_part, insured, float(taxed / (b_value * insured)), capped)


def _insured(law: InForce, year: int, income: int) -> int:
    """Each year's ceiling applied before revaluing, and the early ones were higher beside the incomes of their day."""
    ceiling = law["national_pension.income_ceiling"]
    if income > ceiling and year < law.day.year:
        then = row_from(law["national_pension.earlier_ceilings"], year)[1] * law["national_pension.a_value"]
        ceiling = max(ceiling, then)
    return round(min(max(income, law["national_pension.income_floor"]), ceiling))


def _mean_income(years: list[tuple[int, int, int]]) -> Fraction:
    return Fraction(sum(months * income for _, months, income in years), sum(months for _, months, _ in years))


def normal_age(law: InForce, birth_year: int) -> int:
    return int(row_from(law["national_pension.normal_age"], birth_year)[1])


def claim_ages(law: InForce, birth_year: int) -> range:
    normal, shift = normal_age(law, birth_year), law["national_pension.shift_years"]
    return range(normal - shift, normal + shift + 1)


def timing_factor(law: InForce, months_late: int) -> float:
    """조기노령연금 (negative months) and 연기연금."""
    step: float = law["national_pension.deferral_rise" if months_late > 0 else "national_pension.early_cut"]
    return 1 + step * months_late


def old_age_pension(law: InForce, earned: Entitlement, months_late: int) -> float:
    """The cap, which is the member's own income, applies after the timing factor."""
    factor = timing_factor(law, months_late)
    if earned.capped is None:
        return float(earned.monthly * factor)
    return floor10(min(earned.capped[0] * factor, earned.capped[1]))


def in_gainful_work(law: InForce, net_monthly_income: float) -> bool:
    """소득이 있는 업무, which bars an early pension."""
    return bool(net_monthly_income > law["national_pension.a_value"])


def earnings_cut(law: InForce, pension: float, net_monthly_income: float) -> float:
    """소득활동 감액, in the first years from the normal age."""
    excess = max(net_monthly_income - law["national_pension.a_value"], 0)
    start, cut, share = row_from(law["national_pension.earnings_test"], excess)
    return min(cut + share * (excess - start), pension * law["national_pension.earnings_test_cap"])


def survivor_pension(law: InForce, earned: Entitlement, drawn: float) -> float:
    """유족연금: a share of the basic amount, and never more than the pension that the deceased drew."""
    full_record = law["national_pension.full_months"]
    basic_amount = earned.monthly * full_record / min(max(earned.months, 1), full_record)
    return min(basic_amount * row_from(law["national_pension.survivor_share"], earned.months)[1], drawn)


def with_survivor_pension(own: float, survivor: float, overlap_share: float) -> tuple[float, float]:
    """중복급여 조정: the (own, survivor's) amounts under the better of the two choices."""
    keeps_own = own + survivor * overlap_share >= survivor
    return own if keeps_own else 0 * own, survivor * overlap_share if keeps_own else survivor
