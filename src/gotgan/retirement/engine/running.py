"""A plan's numbers in the precision of one build of the kernel, and the call that lives paths on them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gotgan.base.pacing import give_way
from gotgan.retirement.engine.bands import BUCKETS
from gotgan.retirement.engine.kernel import Build, Entry
from gotgan.retirement.engine.layout import ENDS, MOST_YEARS, PERCENTILES, STATE_FIELDS, Terms, terms_of

Loader = Callable[[Build], Entry]

_ROUNDING = {"float32": 1_000, "float64": 1}  # won. A float32 holds a billion only to the nearest 64


class Draws(NamedTuple):
    surprises: np.ndarray  # float32 [path, year]: factors on half a year's (growth, inflation)
    last_years: np.ndarray  # int8 [person, path]


class Ends(NamedTuple):
    """For each path."""

    years_funded: np.ndarray
    years_short: np.ndarray
    total_shortfall: np.ndarray
    lowest_level: np.ndarray  # of spending under a rule, as a share of that planned
    years_cut: np.ndarray
    headroom: np.ndarray  # won a year of spending, were tax to stay as it is. Below zero where the money runs out

    @property
    def lasts(self) -> np.ndarray:
        return self.years_short == 0  # type: ignore[no-any-return]


class Runner:
    """The kernel sees only addresses, so every array that it is given is converted or checked here."""

    def __init__(
        self,
        kernel: Loader,
        build: Build,
        terms: Terms,
        law: np.ndarray,
        opening: np.ndarray,
        rails: np.ndarray,
        floor: float,
        draws: Draws,
    ) -> None:
        self._entry, self._real, self._years = kernel(build), np.dtype(build.precision), len(terms)
        own_terms = terms.view(np.float64).astype(self._real).view(terms_of(build.precision))
        own_terms["rounding"] = _ROUNDING[build.precision]
        reals = (np.ascontiguousarray(it, self._real) for it in (law, rails, opening.view(np.float64)))
        drawn = np.ascontiguousarray(draws.surprises, np.float32), np.ascontiguousarray(draws.last_years, np.int8)
        self._arrays = own_terms, *reals, *drawn  # alive for as long as their addresses
        addresses = [it.ctypes.data for it in self._arrays]
        self._plan = *addresses[:3], floor, *addresses[3:]
        (self._paths, self._drawn_years, _), self._rail_years = draws.surprises.shape, len(rails)
        if min(MOST_YEARS, len(law), self._drawn_years, len(rails) or self._years) < self._years:
            raise ValueError("fewer years than the terms have")

    def ends(self, chosen: np.ndarray, monthly_expense: np.ndarray | float) -> Ends:
        return self._live(chosen, monthly_expense)

    def bands(self, chosen: np.ndarray, monthly_expense: float) -> tuple[Ends, np.ndarray]:
        """With [year]: each of `PERCENTILES` of wealth among the paths with someone alive, and then their number."""
        if self._real != np.float32:
            raise ValueError("bands are counted by the bits of a float32")
        wealth = np.empty((self._years, len(chosen)), self._real)
        bands = np.zeros((self._years, len(PERCENTILES) + 1), self._real)
        scratch = wealth, np.empty(len(chosen), np.uint16), np.empty(BUCKETS, np.int32)
        return self._live(chosen, monthly_expense, [it.ctypes.data for it in (*scratch, bands)]), bands

    def ledger(self, chosen: np.ndarray, monthly_expense: float) -> np.ndarray:
        """[chosen, year, field of STATE], as each year ends."""
        ledger = np.empty((len(chosen), self._years, STATE_FIELDS), self._real)
        self._live(chosen, monthly_expense, ledger=ledger.ctypes.data)
        return ledger

    def _live(
        self,
        chosen: np.ndarray,
        monthly_expense: np.ndarray | float,
        for_bands: Sequence[int] = (0,) * 4,
        ledger: int = 0,
    ) -> Ends:
        give_way()
        chosen, count = np.ascontiguousarray(chosen, np.uint32), len(chosen)
        rows = np.empty((1 + len(ENDS), count), self._real)  # the spending, and then the ends
        rows[0] = 12 * monthly_expense
        spending = rows.ctypes.data
        arrays = chosen.ctypes.data, spending, spending + rows.strides[0], *for_bands, ledger
        sizes = self._years, self._paths, self._drawn_years, self._rail_years, count, any(for_bands), bool(ledger)
        self._entry(*self._plan, *arrays, *sizes)
        return Ends(*rows[1:])
