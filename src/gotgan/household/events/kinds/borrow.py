from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Name, Rate, Won
from gotgan.household.events.event import Event, Example, Names, Term, Turn
from gotgan.law.property import PROPERTY

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Borrow(Event):
    """A new loan with level payments, known afterwards by its `name` or `id`. The cash is kept."""

    turn: ClassVar[Turn] = Turn.LOAN
    examples: ClassVar[tuple[Example, ...]] = (
        Example("ten years at 5%", {"amount": 60_000_000, "rate": 0.05, "years": 10}, {60: 52.36, 75: -16.37}),
    )

    kind: Literal["borrow"] = "borrow"
    amount: Annotated[Won, Unit.WON]
    rate: Annotated[Rate, Unit.RATE]
    years: Annotated[Term, Unit.YEARS] = Field(description="Its term")
    secured_on: Annotated[Name | None, Names("properties")] = None
    fixed_rate: Flag | None = Field(None, description="For the whole term, and so tested with no stress")

    def happen(self, life: "Life") -> None:
        security = None
        if self.secured_on:
            security = life.property_named(self.secured_on, *PROPERTY, "lease_deposit", "vehicle", "other")
            if security.pledged:
                life.refuse("pledged")
        amount, months = self.amount * life.prices, 12 * self.years
        life.borrow(self.name or self.id, amount, self.rate, months, security, fixed_rate=bool(self.fixed_rate))
