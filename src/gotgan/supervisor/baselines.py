"""What stays the same from turn to turn, kept for the households that are being talked about."""

import threading
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from cachetools import TTLCache, cached

from gotgan.household.model import Household
from gotgan.retirement.chat.context import CurrentPlan

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner

PATHS = 10_000
SEED = 2026

_KEPT, _KEPT_SECONDS = 128, 600

P = ParamSpec("P")
T = TypeVar("T")
Baselines = Callable[[Household, date], CurrentPlan]


def kept_a_while(compute: Callable[P, T]) -> Callable[P, T]:
    """For a pure function of a household's content, so that no change to a customer can leave a stale value in use."""
    return cached(TTLCache(_KEPT, _KEPT_SECONDS), lock=threading.Lock())(compute)


def recent_baselines(planner: Callable[[], "Planner"]) -> Baselines:
    @kept_a_while
    def baseline(household: Household, on: date) -> CurrentPlan:
        return CurrentPlan(household, planner().law, planner().study(household, on, PATHS, SEED))

    return baseline
