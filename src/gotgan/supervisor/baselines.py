"""The baselines of the households that are being talked about."""

import threading
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING

from cachetools import TTLCache, cached

from gotgan.household.model import Household
from gotgan.retirement.chat.context import CurrentPlan

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner

PATHS = 10_000
SEED = 2026

_KEPT, _KEPT_SECONDS = 128, 600

Baselines = Callable[[Household, date], CurrentPlan]


def recent_baselines(planner: Callable[[], "Planner"]) -> Baselines:
    """Keyed by the household's content, so no change to a customer can leave a stale one in use."""

    @cached(TTLCache(_KEPT, _KEPT_SECONDS), lock=threading.Lock())
    def baseline(household: Household, on: date) -> CurrentPlan:
        return CurrentPlan(household, planner().law, planner().study(household, on, PATHS, SEED))

    return baseline
