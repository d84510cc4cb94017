"""The two shapes of table that the law uses."""

from fractions import Fraction
from typing import Any

Scale = tuple[tuple[float, float], ...]  # (from, marginal rate), ascending


def tiered(amount: float, scale: Scale) -> float:
    """Each slice of `amount` times the rate of its tier."""
    total = rate_below = 0 * scale[0][0]
    for tier in range(len(scale)):
        start, rate = scale[tier]
        total += max(amount - start, 0) * (rate - rate_below)
        rate_below = rate
    return total


def row_from(table: tuple[tuple[Any, ...], ...], key: float) -> tuple[Any, ...]:
    """The last row that starts at or under `key`, or else the first."""
    return next((row for row in reversed(table) if row[0] <= key), table[0])


def row_above(table: tuple[tuple[Any, ...], ...], key: float) -> tuple[Any, ...]:
    """The last row that starts under `key`, or else the first."""
    return next((row for row in reversed(table) if row[0] < key), table[0])


def floor10(won: float | Fraction) -> int:
    """Public bodies drop amounts under ten won."""
    return int((won + 1e-6 if isinstance(won, float) else won) // 10 * 10)  # a float may fall just short


def rounded(value: float, step: Any) -> Any:
    """To the nearest `step`, with a half going up. A step of zero leaves it as it is."""
    return (2 * value + step) // (2 * step) * step if step else value
