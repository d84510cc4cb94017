"""주택연금 on general housing, flat for life in nominal terms."""

from fractions import Fraction
from typing import Any, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import row_from

_PRICE_STEP = 100_000_000  # the table is quoted for each 1억 of market value


class Quote(NamedTuple):
    monthly: int  # after any debt is cleared; 0 where it cannot be
    limit: int  # 대출한도
    most_cleared: int
    clears: bool


def monthly_payment(law: InForce, younger_age: int, market_value: float) -> int:
    for_each_step, most = _for_age(law, "home_pension.payments", younger_age)
    return _thousands(min(for_each_step * market_value / _PRICE_STEP, most))


def is_a_floor(law: InForce, younger_age: int) -> bool:
    """Past the table's last age the real payment is higher than `monthly_payment` says."""
    return bool(younger_age > law["home_pension.payments"][-1][0])


def loan_limit(law: InForce, younger_age: int, market_value: float) -> int:
    for_each_step, most = _for_age(law, "home_pension.payments", younger_age)
    (share,) = _for_age(law, "home_pension.limit", younger_age)
    return _thousands(share * min(market_value, most * _PRICE_STEP / for_each_step))


def quote(law: InForce, younger_age: int, market_value: float, debt: float = 0) -> Quote:
    """A mortgage or a tenant's deposit is paid off on joining, out of the limit, and the pension falls in step."""
    monthly, limit = monthly_payment(law, younger_age, market_value), loan_limit(law, younger_age, market_value)
    most = _thousands(limit * law["home_pension.clearing_share"])
    if debt > most:
        return Quote(0, limit, most, clears=False)
    return Quote(_thousands(monthly * (limit - debt) / limit) if debt else monthly, limit, most, clears=True)


def interest_deduction(law: InForce, yearly_interest: float, net_pension_income: float) -> float:
    """주택담보노후연금 이자비용공제."""
    return min(yearly_interest, net_pension_income, law["home_pension.interest_deduction"])


def _for_age(law: InForce, name: str, age: int) -> tuple[Any, ...]:
    """Between two rows, the straight line. Under the first, each year takes off what the first year adds."""
    table = law[name]
    below = row_from(table, age)
    if age == below[0] or age > table[-1][0] or len(table) == 1 or not law["home_pension.between_ages"]:
        return below[1:]
    above = table[table.index(below) + 1]
    weight, pairs = Fraction(age - below[0], above[0] - below[0]), zip(below[1:], above[1:], strict=True)
    return tuple(low + (high - low) * weight if weight > 0 else low * (high / low) ** weight for low, high in pairs)


def _thousands(won: float) -> int:
    return int(won // 1000 * 1000)
