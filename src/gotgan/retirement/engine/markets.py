"""Asset classes, and the random draws, which depend only on the seed and the number of paths."""

import csv
import math
import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from gotgan.household.plan import Market


class Mix(NamedTuple):
    stocks: float
    bonds: float
    deposits: float

    def of(self, by_class: "Mix") -> float:
        return sum(share * value for share, value in zip(self, by_class, strict=True))


RETURNS = Mix(0.065, 0.032, 0.025)  # nominal and compound
TAXED_YIELDS = Mix(0.02, 0.032, 0.025)  # dividends and interest; gains on Korean shares are not taxed
VOLATILITIES = Mix(0.18, 0.05, 0.005)
STOCK_BOND_CORRELATION = 0.1
INFLATION = 0.02
INFLATION_VOLATILITY, INFLATION_PERSISTENCE = 0.01, 0.6
BLOCK_YEARS = 5

_YEARS_AT_A_TIME = 16
_MARKETS, _HISTORY, _LIVES = range(3)  # a stream of its own for each use
_draws: LRUCache[Any, Any] = LRUCache(160 * 2**20, getsizeof=lambda draws: draws.nbytes)
_kept = cached(_draws, lock=threading.Lock())


class Uncertainty(NamedTuple):
    market: Market
    mix: Mix
    volatility: float | None  # when given, the only randomness
    first_length: float


def volatility_of(mix: Mix) -> float:
    stocks, bonds, deposits = (share * spread for share, spread in zip(mix, VOLATILITIES, strict=True))
    return math.sqrt(stocks**2 + bonds**2 + deposits**2 + 2 * STOCK_BOND_CORRELATION * stocks * bonds)


def surprises(model: Uncertainty, years: int, paths: int, seed: int) -> NDArray[np.float32]:
    """[path, year]: factors with a median of one on half a year's (real growth, inflation)."""
    drawn: NDArray[np.float32] = _surprises(model, -(-years // _YEARS_AT_A_TIME) * _YEARS_AT_A_TIME, paths, seed)
    return drawn


@_kept
def _surprises(model: Uncertainty, years: int, paths: int, seed: int) -> NDArray[np.float32]:
    if model.volatility is not None:
        logs = _normals(years, paths, seed) * np.array([model.volatility, 0], np.float32)
    elif model.market == "parametric":
        logs = _parametric(model.mix, _normals(years, paths, seed))
    else:
        logs = _bootstrapped(model, years, paths, seed)
    logs[0] *= math.sqrt(model.first_length)
    logs *= 0.5
    pairs = np.exp(logs, out=logs).view(np.complex64)[..., 0]
    return pairs.T.copy().view(np.float32).reshape(paths, years, 2)  # a search reads scattered paths, each whole


@_kept
def _normals(years: int, paths: int, seed: int) -> NDArray[np.float32]:
    # Year by year, so that a longer plan only adds draws.
    return np.random.default_rng([seed, _MARKETS]).standard_normal((years, paths, 2), np.float32)


def _parametric(mix: Mix, normals: NDArray[np.float32]) -> NDArray[np.float32]:
    """New inflation comes out of the real return. What persists is expected, so nominal returns make up for it."""
    logs = np.empty_like(normals)
    growth, inflation = logs[..., 0], logs[..., 1]
    np.multiply(normals[..., 0], volatility_of(mix), out=growth)
    np.multiply(normals[..., 1], INFLATION_VOLATILITY, out=inflation)
    growth -= inflation
    for year in range(1, len(logs)):
        inflation[year] += INFLATION_PERSISTENCE * inflation[year - 1]
    return logs


def _bootstrapped(model: Uncertainty, years: int, paths: int, seed: int) -> NDArray[np.float32]:
    """Runs of real years, wrapping round, less their mean: history gives the swings and the plan gives the level."""
    table = _history(model.market)
    inflation = np.log1p(table[:, 3])
    logs = np.stack([np.log1p(table[:, :3] @ np.array(model.mix)) - inflation, inflation], axis=1)
    centred = (logs - logs.mean(axis=0)).astype(np.float32)
    draw = np.random.default_rng([seed, _HISTORY])
    starts = draw.integers(len(table), size=(-(-years // BLOCK_YEARS), paths), dtype=np.int32)
    drawn = np.empty((years, paths, 2), np.float32)
    for year in range(years):
        drawn[year] = centred[(starts[year // BLOCK_YEARS] + year % BLOCK_YEARS) % len(table)]
    return drawn


@cache
def _history(market: str) -> NDArray[np.float64]:
    with Path(__file__).with_name("history.csv").open(encoding="utf-8") as file:
        return np.array([row[2:] for row in csv.reader(file) if row[0] == market], dtype=np.float64)


def last_years(mortality: list[float], first_length: float, person: int, paths: int, seed: int) -> NDArray[Any]:
    """For each path, the last year whose middle the person lives to see."""
    dying = np.array(mortality)
    dying[0] *= first_length
    at_start = np.concatenate([[1], np.cumprod(1 - dying)[:-1]])
    luck = np.random.default_rng([seed, _LIVES, person]).random(paths)
    return np.maximum(np.searchsorted(-at_start * (1 - dying / 2), -luck) - 1, 0)
