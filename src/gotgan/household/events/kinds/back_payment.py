from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Whole, Won
from gotgan.household.events.event import Event


class BackPayment(Event):
    """추납, joining first if need be: the cost is paid and the pension recomputed."""

    kind: Literal["back_payment"] = "back_payment"
    months: Annotated[Whole, Unit.MONTHS] = Field(ge=1, le=720)
    monthly_income: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(
        None, description="The least allowed, if left out"
    )
