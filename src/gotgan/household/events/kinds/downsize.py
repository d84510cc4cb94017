from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Event, Turn


class Downsize(Event):
    """The home is sold and a cheaper one bought. Tax, fees and the old home's loans come out of the difference."""

    turn: ClassVar[Turn] = Turn.DISPOSAL

    kind: Literal["downsize"] = "downsize"
    amount: Annotated[Won, Unit.WON] = Field(description="The difference in price")
