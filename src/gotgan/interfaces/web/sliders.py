"""The sliders that a household's plan has, and how far each goes."""

from dataclasses import dataclass

from gotgan.base.messages import Text
from gotgan.retirement.changes import WHAT_IFS, Changes, label
from gotgan.retirement.planner import Study

_MONEY_STEP = 50_000
_LATEST_RETIREMENT, _LONGEST_PLAN, _PENSION_AGES = 75, 105, range(55, 71)


@dataclass(frozen=True)
class Slider:
    field: str
    label: Text
    unit: str
    planned: float
    value: float
    low: float
    high: float
    step: float


def sliders(study: Study, changes: Changes) -> list[Slider]:
    planned, now = study.values(), study.values(changes)

    def possible(field: str, ages: range) -> tuple[int, int, int] | None:
        """The engine knows the law on these ages, so it is asked."""
        allowed = [age for age in ages if field in planned and not study.problems(Changes.model_validate({field: age}))]
        return (allowed[0], allowed[-1], 1) if len(allowed) > 1 else None

    def retiring(field: str, age: int | None) -> tuple[int, int, int] | None:
        working = age is not None and planned.get(field, 0) > age
        return (age or 0, max(_LATEST_RETIREMENT, planned[field]), 1) if working else None

    def money(field: str, least_top: int) -> tuple[int, int, int]:
        return 0, max(least_top, round(2 * planned.get(field, 0), -6)), _MONEY_STEP

    ranges: dict[str, tuple[float, float, float] | None] = {
        "retirement_age": retiring("retirement_age", study.age),
        "spouse_retirement_age": retiring("spouse_retirement_age", study.spouse_age),
        "monthly_expense": money("monthly_expense", 6_000_000),
        "monthly_saving": money("monthly_saving", 4_000_000) if retiring("retirement_age", study.age) else None,
        "pension_start_age": possible("pension_start_age", _PENSION_AGES),
        "spouse_pension_start_age": possible("spouse_pension_start_age", _PENSION_AGES),
        "return_rate": (-0.02, 0.1, 0.001),
        "plan_to_age": (study.age + 1, max(_LONGEST_PLAN, study.age + 5), 1),
    }
    return [
        Slider(field, label(field), WHAT_IFS[field].unit, planned[field], now[field], *extent)
        for field, extent in ranges.items()
        if extent and field in planned and field in now
    ]
