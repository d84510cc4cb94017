from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Won
from gotgan.household.events.event import Event, Names, Turn


class Repay(Event):
    """The loan and its payments shrink with the cash. Any 중도상환수수료 is paid."""

    turn: ClassVar[Turn] = Turn.LOAN

    kind: Literal["repay"] = "repay"
    loan: Annotated[Name, Names("loans")]
    amount: Annotated[Won | None, Unit.WON] = Field(None, description="All of it, if left out")

    def phrase(self) -> str:
        return "phrase" if self.amount is None else "in_part"
