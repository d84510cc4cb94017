from typing import Annotated, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class Income(Flow):
    """More income, taxed and means-tested by its nature. It ends with the life of `who`."""

    kind: Literal["income"] = "income"
    monthly: Annotated[Won, Unit.WON_PER_MONTH] = Field(description="Gross")
    nature: Literal["wage", "business", "rent", "pension", "untaxed"] = "wage"
