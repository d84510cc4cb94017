"""주택연금."""

from fractions import Fraction

from gotgan.law.book import InForce
from gotgan.law.scales import row_from

_PRICE_STEP = 100_000_000  # the table is quoted for each 1억 of market value


def monthly_payment(law: InForce, younger_age: int, market_value: int) -> int:
    """Flat for life in nominal terms. Ages under the table's follow its slope; ages over it get its last row."""
    table = law["home_pension.payments"]
    age = min(younger_age, table[-1][0])
    below = row_from(table[:-1], age)
    above = table[table.index(below) + 1]
    weight = Fraction(age - below[0], above[0] - below[0])
    for_each_step, most = (low + (high - low) * weight for low, high in zip(below[1:], above[1:], strict=True))
    return max(int(min(for_each_step * market_value / _PRICE_STEP, most) // 1000 * 1000), 0)
