from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Rate, Won
from gotgan.household.events.event import Event, Names, Term, Turn


class Borrow(Event):
    """A new loan with level payments, known afterwards by its `name` or `id`. The cash is kept."""

    turn: ClassVar[Turn] = Turn.LOAN

    kind: Literal["borrow"] = "borrow"
    amount: Annotated[Won, Unit.WON]
    rate: Annotated[Rate, Unit.RATE]
    years: Annotated[Term, Unit.YEARS] = Field(description="Its term")
    secured_on: Annotated[Name | None, Names("properties")] = None
