from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Event, Example

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Inherit(Event):
    """What reaches the household after the estate's tax."""

    examples: ClassVar[tuple[Example, ...]] = (
        Example("a parent's estate", {"amount": 80_000_000, "age": 70}, {69: 0, 70: 80}),
    )

    kind: Literal["inherit"] = "inherit"
    amount: Annotated[Won, Unit.WON]

    def happen(self, life: "Life") -> None:
        life.receive(self.amount)
