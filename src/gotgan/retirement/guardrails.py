"""Risk-based guardrails. Rather than simulate from within a path, the wealth that each chance needs is tabulated."""

from typing import Any, NamedTuple

import numpy as np

from gotgan.retirement.engine.layout import LEVELS, Terms

CUT_MARGIN, RAISE_MARGIN, HIGHEST_CHANCE = 0.15, 0.1, 0.99  # either side of the confidence
SAMPLE_PATHS = 1_000


class Chances(NamedTuple):
    """In the order of the kernel's rails."""

    cut: float
    target: float
    restore: float

    @classmethod
    def around(cls, confidence: float) -> "Chances":
        return cls(confidence - CUT_MARGIN, confidence, max(min(confidence + RAISE_MARGIN, HIGHEST_CHANCE), confidence))


def rails(fixed: Any, terms: Terms, surprises: np.ndarray, floor: float, chances: Chances) -> np.ndarray:
    """[year, rail, level]: the wealth, as the year opens, with which that level of spending lasts at that chance.

    `fixed` is the steady path with no rule. Its pensions, tax and premiums stand in for those of every path.
    """
    years, steps = len(fixed), 1 - np.linspace(floor, 1, LEVELS)
    lived = terms[:years]
    sums = lived["one_off"] - lived["severance_tax"]
    for part in ("own", "spouse"):
        sums += lived[part]["deposit"] + lived[part]["employers_deposit"]
    outflow = (fixed["need"] + fixed["tax"]) * lived["length"] - sums
    flows = outflow[:, None] - (fixed["living_cost"] * lived["adapting"] * lived["length"])[:, None] * steps
    half_growth = lived["half_growth"][:, None] * surprises[:SAMPLE_PATHS, :years, 0].T.copy()

    needed, later = np.empty((years, LEVELS, half_growth.shape[1])), np.zeros(1)
    for year in reversed(range(years)):
        half = half_growth[year]
        needed[year] = np.maximum(flows[year, :, None] + later / half, 0) / half
        later = np.maximum(needed[year] - fixed["opening_sums"][year], 0)
    needed.sort()
    places = (np.array(chances) * (needed.shape[2] - 1)).round().astype(int)
    table = needed[..., places].transpose(0, 2, 1)
    return np.ascontiguousarray(table[np.minimum(np.arange(len(terms)), years - 1)])  # a drawn life may run longer
