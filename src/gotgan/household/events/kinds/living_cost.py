from typing import Annotated, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class LivingCost(Flow):
    """In place of the living cost, and on the same basis: without loan payments, tax and 건강보험."""

    kind: Literal["living_cost"] = "living_cost"
    monthly: Annotated[Won, Unit.WON_PER_MONTH]
