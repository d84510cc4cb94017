"""What stays the same from turn to turn, kept for the households that are being talked about."""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING

from gotgan.chat.context import CurrentPlan
from gotgan.household.caches import kept_a_while
from gotgan.household.model import Household
from gotgan.retirement.draws import PATHS, SEED

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner

Baselines = Callable[[Household, date], CurrentPlan]


def recent_baselines(planner: Callable[[], "Planner"]) -> Baselines:
    @kept_a_while
    def baseline(household: Household, on: date) -> CurrentPlan:
        return CurrentPlan(household, planner().law, planner().study(household, on, PATHS, SEED))

    return baseline
