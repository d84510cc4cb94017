from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Input, Name, Rate, Won
from gotgan.household.events.event import Event, Term, Turn


class Mortgage(Input):
    """Secured on what is bought, with level payments."""

    amount: Annotated[Won, Unit.WON]
    rate: Annotated[Rate, Unit.RATE]
    years: Annotated[Term, Unit.YEARS]


class Buy(Event):
    """Tax and fees are paid. A new home ends the household's lease: the deposit comes back and repays its loan."""

    turn: ClassVar[Turn] = Turn.PURCHASE

    kind: Literal["buy"] = "buy"
    property: Name = Field(description="A new name")
    price: Annotated[Won, Unit.WON]
    use: Literal["home", "let"] = "home"
    loan: Mortgage | None = None
    type: Literal["housing", "land", "commercial"] = "housing"
    regulated: Flag | None = Field(None, description="In a 조정대상지역; as the household's home is, if left out")
