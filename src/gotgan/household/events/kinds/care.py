from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Care(Flow):
    """Long-term care of `who`, on top of the living cost."""

    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example("two years from 80", {"monthly": 2_000_000, "age": 80, "years": 2}, {79: 0, 85: -48}),
        Example("the last year", {"monthly": 2_000_000, "at": "end_of_life", "years": 1}, {89: 0, 90: -24}),
    )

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

    def happen(self, life: "Life") -> None:
        if self.at == "end_of_life":
            life.post("last_cost", 12 * self.monthly * life.first_years(self.years or 0))
        else:
            life.post_monthly("personal_cost", self.monthly)
