from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Name
from gotgan.household.events.event import Event, Example, Names, Turn
from gotgan.law.property import REAL_ESTATE

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Revalue(Event):
    """Property rises or falls against other prices, and its official value with it. No cash moves."""

    turn: ClassVar[Turn] = Turn.PRICE
    examples: ClassVar[tuple[Example, ...]] = (
        Example("a fall of a fifth in 7억 of property", {"share": 0.8, "age": 70}, {90: 0}, left=-140),
    )

    kind: Literal["revalue"] = "revalue"
    share: Annotated[float, Unit.RATE] = Field(strict=True, gt=0, le=10, description="Of its value until then")
    property: Annotated[Name | None, Names("properties")] = Field(None, description="All real estate, if left out")

    def phrase(self) -> str:
        return "of_one" if self.property else "phrase"

    def happen(self, life: "Life") -> None:
        held = [life.property_named(self.property, *REAL_ESTATE)] if self.property else life.held.of_kind(*REAL_ESTATE)
        if not held:
            life.refuse("nothing_owned")
        life.hold(*(it._replace(market=it.market * self.share, official=it.official * self.share) for it in held))
