from typing import Annotated, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Event


class Inherit(Event):
    """What reaches the household after the estate's tax."""

    kind: Literal["inherit"] = "inherit"
    amount: Annotated[Won, Unit.WON]
