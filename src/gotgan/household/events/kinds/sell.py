from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Won
from gotgan.household.events.event import Event, Names, Turn


class Sell(Event):
    """The property and its rent go. Loans secured on it and its tenant's deposit are repaid; tax and fees are paid."""

    turn: ClassVar[Turn] = Turn.DISPOSAL

    kind: Literal["sell"] = "sell"
    property: Annotated[Name, Names("properties")]
    price: Annotated[Won | None, Unit.WON] = Field(None, description="Its value, if left out")
    purchase_price: Annotated[Won | None, Unit.WON] = Field(
        None, description="What it cost, where the household does not say"
    )
