from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import SignedWon
from gotgan.household.events.event import Event, Example

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Sum(Event):
    """Cash with no tax and nothing attached."""

    examples: ClassVar[tuple[Example, ...]] = (
        Example("a wedding", {"amount": -30_000_000, "age": 62}, {61: 0, 62: -30}),
    )

    kind: Literal["sum"] = "sum"
    amount: Annotated[SignedWon, Unit.WON] = Field(description="An outflow is negative")

    def phrase(self) -> str:
        return "paid" if self.amount < 0 else "phrase"

    def happen(self, life: "Life") -> None:
        life.receive(self.amount)
