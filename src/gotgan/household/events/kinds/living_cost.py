from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class LivingCost(Flow):
    """In place of the living cost, and on the same basis: without loan payments, tax and 건강보험."""

    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example("half as much from 80", {"monthly": 500_000, "age": 80}, {79: 0, 84: 30}),
    )

    kind: Literal["living_cost"] = "living_cost"
    monthly: Annotated[Won, Unit.WON_PER_MONTH]

    def happen(self, life: "Life") -> None:
        span = life.span()
        life.living_cost = life.living_cost * (1 - span) + [span, 12 * self.monthly * span]
        life.budgeting.append((span, life.now))
