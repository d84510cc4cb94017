from typing import Annotated, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class Cost(Flow):
    """On top of the living cost, for as long as either spouse lives."""

    kind: Literal["cost"] = "cost"
    monthly: Annotated[Won, Unit.WON_PER_MONTH]
