from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class Care(Flow):
    """Long-term care of `who`, on top of the living cost."""

    kind: Literal["care"] = "care"
    at: Literal["retirement", "end_of_life"] | None = Field(  # type: ignore[assignment]
        None, description="`end_of_life` is the last `years` of life, whenever that ends"
    )
    monthly: Annotated[Won, Unit.WON_PER_MONTH]

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if self.at == "end_of_life":  # type: ignore[comparison-overlap, unused-ignore]
            self.takes_one_of("years", required=True)
        return self
