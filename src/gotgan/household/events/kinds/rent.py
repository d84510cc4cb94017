from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow, Turn


class Rent(Flow):
    """New terms for the household's own lease. Only the change in rent moves its costs."""

    turn: ClassVar[Turn] = Turn.LEASE

    kind: Literal["rent"] = "rent"
    monthly_rent: Annotated[Won | None, Unit.WON_PER_MONTH] = None
    deposit: Annotated[Won | None, Unit.WON] = None

    @model_validator(mode="after")
    def _has_a_term(self) -> Self:
        if self.monthly_rent is None:
            self.takes_one_of("monthly_rent", "deposit", required=True)
        return self
