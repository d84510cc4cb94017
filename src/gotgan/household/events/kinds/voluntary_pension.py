from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class VoluntaryPension(Flow):
    """임의가입, and 임의계속가입 from 60. With no end it runs to 60, or on until the record earns a pension."""

    kind: Literal["voluntary_pension"] = "voluntary_pension"
    monthly_income: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(
        None, description="The least allowed, if left out"
    )
