"""What a member of 국민연금 can choose or be credited with. Amounts are a month unless named otherwise."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.national_pension import Entitlement
from gotgan.law.payroll import insured_income
from gotgan.law.scales import floor10, row_from


class Bought(NamedTuple):
    """Months added to a record."""

    months: int
    income: float  # on which they count
    cost: int  # in all


class Deferral(NamedTuple):
    meanwhile: float
    afterwards: float


def voluntary_income(law: InForce, chosen: float | None = None) -> float:
    """What 임의가입 is paid on, and 임의계속가입 without earnings: the least allowed, or more by choice."""
    return insured_income(law, max(chosen or 0, law["national_pension.voluntary_floor"]))


def contribution(law: InForce, income: float) -> int:
    """The whole of it, as anyone but an employee under 60 pays."""
    return floor10(income * law["national_pension.contribution_rate"])


def farmers_subsidy(law: InForce, income: float, yearly_income: float, tax_base: float) -> int:
    """Of a 농어업인's contribution on that insured income, as a regional member or under 임의계속가입."""
    most_income, most_property = law["national_pension.farmer_means"]
    if yearly_income >= most_income or tax_base >= most_property:
        return 0
    due = contribution(law, min(income, law["national_pension.farmer_income"]))
    return floor10(due * law["national_pension.farmer_subsidy"])


def low_income_subsidy(law: InForce, income: float, unearned_yearly: float, tax_base: float) -> int:
    """Of a regional member's contribution, for some months in a lifetime, and never beside a farmer's."""
    share, under, _ = law["national_pension.low_income_subsidy"]
    if income >= under:
        return 0
    most_income, most_property = law["national_pension.low_income_means"]
    return (
        floor10(contribution(law, income) * share) if unearned_yearly < most_income and tax_base < most_property else 0
    )


def back_payment(law: InForce, months: int, income: float | None = None, *, voluntary: bool = True) -> Bought:
    """추납, applied for on the law's day, at the rate of the next month, when it falls due.

    A working member's `income` is their pay. A voluntary member chooses it, and it counts only up to A.
    """
    months = min(months, law["national_pension.back_payment_months"])
    if voluntary:
        income = min(voluntary_income(law, income), law["national_pension.a_value"])
    else:
        income = insured_income(law, income or 0)
    falls_due = law.on(law.day.replace(day=28) + timedelta(days=4))
    return Bought(months, income, months * contribution(falls_due, income))


def instalments(law: InForce, whole: float, count: int, rate: float | None = None) -> list[int]:
    """Of 추납 or 반납, monthly from the month after applying. Interest is added to the principal once a year."""
    if count == 1:
        return [round(whole)]
    rate = law["national_pension.instalment_rate"] if rate is None else rate
    waits = (divmod(month, 12) for month in range(1, count + 1))
    return [floor10(whole * (1 + rate) ** years * (1 + rate * months / 12) / count) for years, months in waits]


def most_instalments(law: InForce, months: int, *, returned: bool = False) -> int:
    """Each pays for whole months."""
    if returned:
        return min(months, row_from(law["national_pension.return_instalments"], months)[1])
    return min(months, law["national_pension.back_payment_instalments"])


def usual_past_income(law: InForce) -> float:
    """For months whose income is not known: half the members' average."""
    return law["national_pension.a_value"] / 2


def by_year(first_year: int, months: int) -> list[tuple[int, int]]:
    """(Year, months in it), from a January."""
    return [(first_year + elapsed // 12, min(12, months - elapsed)) for elapsed in range(0, months, 12)]


def added_pension(law: InForce, months: int, income: float, year: int | None = None) -> float:
    """What those months earn on their own, with no other record to change the mean income."""
    _, constant, weight = row_from(law["national_pension.accrual"], year or law.day.year)
    a_value = law["national_pension.a_value"]
    return constant * (a_value + weight * income) * months / (12 * law["national_pension.full_months"])


def extended(law: InForce, earned: Entitlement, months: int, income: float, year: int | None = None) -> Entitlement:
    """A pension known only by its totals, with more months of that year. Cheap ones lower the whole mean."""
    if not months:
        return earned
    a_value, total = law["national_pension.a_value"], earned.months + months
    mean = a_value * max(earned.monthly / earned.a_part - 1, 0) if earned.a_part else income
    so_far = earned.a_part or added_pension(law, earned.months, 0)
    a_part = so_far + added_pension(law, months, 0, year)
    if total < law["national_pension.minimum_months"]:
        return earned._replace(months=total)
    incomes = mean * earned.months + income * months
    taxed = mean * earned.months * (earned.taxable_share if earned.monthly else 1)
    taxed += income * months * ((year or law.day.year) >= law["national_pension.taxed_from_year"])
    monthly = floor10(so_far * (1 + incomes / total / a_value) + added_pension(law, months, incomes / total, year))
    return Entitlement(monthly, float(a_part), total, float(taxed / incomes))


def refund(law: InForce, periods: Iterable[tuple[int, int, float]]) -> int:
    """반환일시금 in today's won, from (first year, months, revalued income): interest stands in for the revaluing."""
    return sum(
        min(12, months - elapsed) * contribution(law.on(date(year + elapsed // 12, 7, 1)), insured_income(law, income))
        for year, months, income in periods
        for elapsed in range(0, months, 12)
    )


def refund_with_interest(law: InForce, paid: float, months: int, months_since: int, rate: float | None = None) -> int:
    """`paid`, with the employer's part, went in evenly over `months`. Each payment earns simple interest."""
    rate = law["national_pension.refund_rate"] if rate is None else rate
    return floor10(paid * (1 + rate * (Fraction(months - 1, 2) + months_since) / 12))


def child_credit(law: InForce, births: Sequence[date]) -> Bought:
    """출산 크레딧, for the two parents together. Each child earns under the law of its birth."""
    if not births:
        return Bought(0, 0, 0)
    births = sorted(births)
    months = sum(law.on(born)["national_pension.child_credit"][min(order, 2)] for order, born in enumerate(births))
    most = law.on(births[-1])["national_pension.child_credit_cap"]
    return Bought(min(months, most or months), law["national_pension.a_value"], 0)


def military_credit(law: InForce, began: date, ended: date) -> Bought:
    first_year, fewest, share = law["national_pension.military_credit"]
    after = ended + timedelta(days=1)
    served = (after.year - began.year) * 12 + after.month - began.month - (after.day < began.day)
    if began.year < first_year or served < fewest:
        return Bought(0, 0, 0)
    most = law.on(ended)["national_pension.military_credit_cap"]
    return Bought(min(served, most or served), law["national_pension.a_value"] * share, 0)


def unemployment_credit(law: InForce, months_on_benefit: int, earlier_pay: float) -> Bought:
    most_months, share, most_income, own_share = law["national_pension.unemployment_credit"]
    months, income = min(months_on_benefit, most_months), min(earlier_pay * share, most_income)
    return Bought(months, income, months * floor10(contribution(law, income) * own_share))


def partial_deferral(law: InForce, monthly: float, share: float, months: int) -> Deferral:
    """연기연금 on a `share` of the pension, without the dependants' supplement."""
    return Deferral(monthly * (1 - share), monthly * (1 + share * law["national_pension.deferral_rise"] * months))


def split_pension(law: InForce, monthly: float, years_insured: float, years_married: float) -> int:
    """분할연금 from an ex-spouse's pension. `years_married` are those within their record."""
    if years_married < law["national_pension.split_years"]:
        return 0
    return floor10(monthly * law["national_pension.split_share"] * min(years_married, years_insured) / years_insured)
