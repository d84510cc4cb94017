from typing import Annotated, Literal

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.household.events.event import STARTS, Event, Term


class UnemploymentBenefit(Event):
    """실업급여 on leaving a job for a reason that qualifies. With no start, it is on retiring."""

    kind: Literal["unemployment_benefit"] = "unemployment_benefit"
    insured_years: Annotated[Term | None, Unit.YEARS] = Field(
        None, description="In 고용보험; the years of service, if left out"
    )

    @model_validator(mode="before")
    @classmethod
    def _on_retiring(cls, given: object) -> object:
        undated = isinstance(given, dict) and all(given.get(field) is None for field in STARTS)
        return given | {"at": "retirement"} if undated else given  # type: ignore[operator]
