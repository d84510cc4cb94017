"""The sliders that a household's plan has. Each offers only what is possible."""

from dataclasses import dataclass

from gotgan.base.messages import Text
from gotgan.retirement.changes import NO_CHANGES, WHAT_IFS, label
from gotgan.retirement.planner import Study

_MONEY_STEP = 50_000
_LATEST_RETIREMENT, _LONGEST_PLAN, _LATEST_CLAIM = 75, 105, 70

Extent = tuple[float, float, float]


@dataclass(frozen=True)
class Slider:
    field: str
    label: Text
    unit: str
    planned: float
    low: float
    high: float
    step: float


def sliders(study: Study) -> list[Slider]:
    situation, planned = study.situation(), study.values()

    def ages(field: str, first: int, last: int) -> Extent | None:
        """The engine knows the law on these, so it is asked. What has already happened has no slider."""
        allowed = [
            age
            for age in range(first, max(last, planned[field]) + 1)
            if not any(it.place and it.place.en == field for it in study.problems(NO_CHANGES.plus(**{field: age})))
        ]
        return (allowed[0], allowed[-1], 1) if len(allowed) > 1 and planned[field] in allowed else None

    def money(field: str, least_top: int) -> Extent:
        return 0, max(least_top, round(2 * planned[field], -6)), _MONEY_STEP

    extents: dict[str, Extent | None] = {}
    for it in situation.people:
        field = f"{it.prefix}retirement_age"
        extents[field] = ages(field, it.age, _LATEST_RETIREMENT) if it.working_years else None
    extents["monthly_expense"] = money("monthly_expense", 6_000_000)
    extents["monthly_saving"] = (
        money("monthly_saving", 4_000_000) if any(it.working_years for it in situation.people) else None
    )
    for it in situation.people:
        field = f"{it.prefix}pension_start_age"
        extents[field] = ages(field, it.age, _LATEST_CLAIM) if it.pension.monthly else None
    extents["return_rate"] = (-0.02, 0.1, 0.001)
    shortest = min(max(study.age + 1, _LATEST_RETIREMENT), planned["plan_to_age"])
    extents["plan_to_age"] = (shortest, max(_LONGEST_PLAN, study.age + 5, planned["plan_to_age"]), 1)
    return [
        Slider(field, label(field), WHAT_IFS[field].unit, planned[field], *extent)
        for field, extent in extents.items()
        if extent
    ]
