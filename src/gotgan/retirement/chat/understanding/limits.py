"""Whether a scenario can be simulated. The engine is the authority; this only asks it."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from gotgan.retirement.changes import Changes
from gotgan.retirement.chat.understanding.model import Baseline

_AGES = range(121)


def refused_field(values: Mapping[str, Any], baseline: Baseline) -> str | None:
    try:
        changes = Changes.model_validate(values)
    except ValidationError as error:
        return str(error.errors()[0]["loc"][0])
    if changes.retirement_age is not None and changes.retirement_age < baseline.age:
        return "retirement_age"  # to the engine that means "already retired", which is no what-if
    return next((problem.place.en for problem in baseline.problems(changes) if problem.place), None)


def allowed_ages(field: str, baseline: Baseline) -> list[int]:
    return [age for age in _AGES if refused_field({field: age}, baseline) is None]
