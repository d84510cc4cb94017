from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import SignedWon
from gotgan.household.events.event import Event


class Sum(Event):
    """Cash with no tax and nothing attached."""

    kind: Literal["sum"] = "sum"
    amount: Annotated[SignedWon, Unit.WON] = Field(description="An outflow is negative")

    def phrase(self) -> str:
        return "paid" if self.amount < 0 else "phrase"
