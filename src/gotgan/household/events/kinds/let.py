from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Won
from gotgan.household.events.event import Flow, Names, Turn


class Let(Flow):
    """New terms for a tenant; a rent of 0 is a vacancy. A term left out stays, and at the end the old ones return."""

    turn: ClassVar[Turn] = Turn.LEASE

    kind: Literal["let"] = "let"
    property: Annotated[Name, Names("properties")]
    monthly_rent: Annotated[Won | None, Unit.WON_PER_MONTH] = None
    deposit: Annotated[Won | None, Unit.WON] = None

    @model_validator(mode="after")
    def _has_a_term(self) -> Self:
        if self.monthly_rent is None:
            self.takes_one_of("monthly_rent", "deposit", required=True)
        return self
