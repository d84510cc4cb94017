from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Cost(Flow):
    """On top of the living cost, for as long as either spouse lives."""

    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example("five years of travel", {"monthly": 1_000_000, "age": 65, "years": 5}, {64: 0, 69: -60, 80: -60}),
    )

    kind: Literal["cost"] = "cost"
    monthly: Annotated[Won, Unit.WON_PER_MONTH]

    def happen(self, life: "Life") -> None:
        life.post_monthly("cost", self.monthly)
