"""What a scenario is worth, on the study's draws: roughly on the first of them to choose, and on all to promise."""

from functools import cached_property

import numpy as np

from gotgan.advice.plans.model import Standing
from gotgan.base.errors import BadInput
from gotgan.retirement.answers.search import estimate, most_spending
from gotgan.retirement.changes import Changes
from gotgan.retirement.narration.events import bequest
from gotgan.retirement.narration.wording import about
from gotgan.retirement.planner import Study
from gotgan.retirement.projection import Projection

_SAMPLE = 864
_STEP = 2_000  # won a month
_MOST = 1_000_000_000


class Trial:
    """A scenario on the sample. Its difference from another is far more exact than either figure."""

    def __init__(self, projection: Projection, confidence: float, near: int | None) -> None:
        self.projection, self.changes = projection, projection.changes
        self._confidence, self._near = confidence, near
        self._paths = projection.bench.every_path[:_SAMPLE]

    @cached_property
    def spending(self) -> int:
        """Far under `near`, it says only that it is far under."""

        def lasts(steps: int, paths: np.ndarray | None) -> np.ndarray:
            return self.projection.run(paths, steps * _STEP).lasts

        least, most = (0, _MOST) if self._near is None else (self._near // 2, self._near * 3 // 2 + 4_000_000)
        return estimate(lasts, least // _STEP, most // _STEP, self._paths, self._confidence) * _STEP

    @cached_property
    def success(self) -> float:
        return float(self.projection.run(self._paths).lasts.mean())


class Pricing:
    def __init__(self, study: Study) -> None:
        self.study, self.confidence = study, study.confidence
        self._trials: dict[Changes, Trial | None] = {}

    def trial(self, changes: Changes, near: int | None = None) -> Trial | None:
        """None for a scenario that cannot happen."""
        if changes not in self._trials:
            try:
                self._trials[changes] = Trial(self.study.project(changes), self.confidence, near)
            except BadInput:
                self._trials[changes] = None
        return self._trials[changes]

    def standing(self, projection: Projection) -> Standing:
        situation, age, spouse_age = projection.situation, projection.depletion_age, None
        if age is not None and (year := age - situation.own.age) > situation.last_years[0]:
            spouse_age = int(situation.people[-1].ages[year])
        return Standing(
            monthly_spending=most_spending(projection, self.confidence).value or 0,
            success_probability=projection.success,
            depletion_age=age,
            spouse_depletion_age=spouse_age,
            bequest=bequest(projection),
            unfunded=about(float(projection.steady["total_shortfall"][-1])),
            changes=projection.changes,
        )
