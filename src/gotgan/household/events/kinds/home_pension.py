from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Event, Turn


class HomePension(Event):
    """주택연금 on the home. A mortgage on it is cleared out of the limit, which lowers the payment."""

    turn: ClassVar[Turn] = Turn.PLEDGE

    kind: Literal["home_pension"] = "home_pension"
    monthly: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(
        None, description="A quote; from the official table if left out"
    )
