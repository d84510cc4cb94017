"""Whether a scenario can be simulated. The engine is the authority; this only asks it."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from gotgan.chat.understanding.model import Baseline, Doubt, Reason
from gotgan.retirement.changes import WHAT_IFS, Changes

_AGES = range(121)


def refusal(values: Mapping[str, Any], baseline: Baseline) -> Doubt | None:
    try:
        changes = Changes.model_validate(values)
    except ValidationError as error:
        return Doubt(Reason.IMPOSSIBLE, str(error.errors()[0]["loc"][0]))
    if changes.retirement_age is not None and changes.retirement_age < baseline.age:
        return Doubt(Reason.IMPOSSIBLE, "retirement_age")  # to the engine that means "already retired"
    for problem in baseline.problems(changes):
        place = problem.place.en if problem.place else None  # a path, where the change clashes with the household
        return Doubt(Reason.IMPOSSIBLE, place if place in WHAT_IFS else next(iter(values), None), cause=problem.cause)
    return None


def allowed_ages(field: str, baseline: Baseline) -> list[int]:
    return [age for age in _AGES if refusal({field: age}, baseline) is None]
