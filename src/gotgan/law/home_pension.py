"""주택연금, flat for life in nominal terms."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

from gotgan.law.book import InForce
from gotgan.law.scales import row_from

Dwelling = Literal["general", "officetel", "senior_housing"]

_PRICE_STEP = 100_000_000  # the table is quoted for each 1억 of market value
_PREFERENTIAL = {"general": "home_pension.preferential_limit", "officetel": "home_pension.officetel_preferential_limit"}


class Quote(NamedTuple):
    monthly: int  # after any debt is cleared; 0 where it cannot be
    limit: int  # 대출한도
    most_cleared: int
    clears: bool


def monthly_payment(law: InForce, younger_age: int, market_value: float, dwelling: Dwelling = "general") -> int:
    for_each_step, most = _for_age(law, _table(dwelling), younger_age)
    return _thousands(min(for_each_step * market_value / _PRICE_STEP, most))


def may_be_preferential(law: InForce, market_value: float) -> bool:
    """By its price. 우대형 also takes a sole home, and either spouse on 기초연금."""
    return bool(market_value < law["home_pension.preferential_prices"][-1])


def next_age_published(
    law: InForce, younger_age: int, dwelling: Dwelling = "general", *, preferential: bool = False
) -> int | None:
    """At any age but this a payment is an estimate. None where the tables stop short, which makes it a floor."""
    name = _PREFERENTIAL.get(dwelling) if preferential else _table(dwelling)
    return next((row[0] for row in law[name] if row[0] >= younger_age), None) if name else None


def loan_limit(law: InForce, younger_age: int, market_value: float, dwelling: Dwelling = "general") -> int:
    """It is what the payments are worth, so another kind of dwelling's is lower as they are."""
    for_each_step, most = _for_age(law, "home_pension.payments", younger_age)
    (share,) = _for_age(law, "home_pension.limit", younger_age)
    if dwelling != "general":
        market_value = monthly_payment(law, younger_age, market_value, dwelling) * _PRICE_STEP / for_each_step
    return _thousands(share * min(market_value, most * _PRICE_STEP / for_each_step))


def most_drawn(law: InForce, limit: float, debt: float) -> int:
    """As a lump sum on joining, beside the debt that is cleared."""
    return _thousands(max(limit * law["home_pension_terms.lump_share"] - debt, 0))


def quote(
    law: InForce,
    younger_age: int,
    market_value: float,
    debt: float = 0,
    dwelling: Dwelling = "general",
    *,
    preferential: bool = False,
) -> Quote:
    """A mortgage, a tenant's deposit or a lump sum comes out of the limit on joining, and the pension falls in step."""
    monthly = monthly_payment(law, younger_age, market_value, dwelling)
    limit = loan_limit(law, younger_age, market_value, dwelling)
    if preferential and dwelling in _PREFERENTIAL:
        band = market_value >= law["home_pension.preferential_prices"][0]
        limit = _thousands(market_value * _for_age(law, _PREFERENTIAL[dwelling], younger_age)[band])
        monthly = monthly_payment(law, younger_age, limit / _for_age(law, "home_pension.limit", younger_age)[0])
    most = _thousands(limit * law["home_pension.clearing_share"])
    if debt > most:
        return Quote(0, limit, most, clears=False)
    return Quote(_thousands(monthly * (limit - debt) / limit) if debt else monthly, limit, most, clears=True)


def interest_deduction(law: InForce, yearly_interest: float, net_pension_income: float) -> float:
    """주택담보노후연금 이자비용공제."""
    return min(yearly_interest, net_pension_income, law["home_pension.interest_deduction"])


def _table(dwelling: Dwelling) -> str:
    return "home_pension.payments" if dwelling == "general" else f"home_pension.{dwelling}_payments"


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
