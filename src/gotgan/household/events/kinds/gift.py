from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Name, Won
from gotgan.household.events.event import Event, Names, Turn


class Gift(Event):
    """It leaves the household, a property with its tenant. The recipient pays the tax, which sees earlier gifts."""

    turn: ClassVar[Turn] = Turn.DISPOSAL

    kind: Literal["gift"] = "gift"
    amount: Annotated[Won | None, Unit.WON] = None
    property: Annotated[Name | None, Names("properties")] = None
    to: Annotated[Name | None, Names("children")] = Field(None, description="A label; the same one is the same person")
    relation: Literal["child", "grandchild", "parent", "other"] = "child"
    marriage_or_birth: Flag = Field(False, description="Within the time for 혼인·출산 공제")

    @model_validator(mode="after")
    def _gives_one_thing(self) -> Self:
        self.takes_one_of("amount", "property", required=True)
        return self

    def phrase(self) -> str:
        return "of_property" if self.property else "phrase"
