from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Name, Whole, Won
from gotgan.household.events.event import Event, Example, Names, Turn
from gotgan.law.property import LAND, PROPERTY

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Sell(Event):
    """The property and its rent go. Loans secured on it and its tenant's deposit are repaid; tax and fees are paid."""

    turn: ClassVar[Turn] = Turn.DISPOSAL
    examples: ClassVar[tuple[Example, ...]] = (
        Example("a let shop, with its loan and deposit", {"property": "상가", "age": 65}, {64: 0, 65: 128, 75: 8}),
    )

    kind: Literal["sell"] = "sell"
    property: Annotated[Name, Names("properties")]
    price: Annotated[Won | None, Unit.WON] = Field(None, description="Its value, if left out")
    purchase_price: Annotated[Won | None, Unit.WON] = Field(
        None, description="What it cost, where the household does not say"
    )
    years_farmed: Annotated[Annotated[Whole, Field(ge=0, le=100)] | None, Unit.YEARS] = Field(
        None, description="By the time of the sale"
    )
    forced_move: Flag | None = Field(None, description="To another city, for work, study or treatment")
    years_held_at_expropriation: Annotated[Annotated[Whole, Field(ge=0, le=100)] | None, Unit.YEARS] = Field(
        None, description="At its notice (사업인정고시). It makes this an expropriation, paid in cash"
    )

    def happen(self, life: "Life") -> None:
        held = life.property_named(self.property, *PROPERTY, "vehicle", "other")
        price = held.market if self.price is None else self.price
        if self.price is None and not price:
            life.refuse("no_value", name=held.name)
        sold = held if self.purchase_price is None else held._replace(cost_fixed=self.purchase_price)
        if self.years_farmed is not None:
            if held.kind not in LAND:
                life.refuse("not_land", name=held.name)
            sold = sold._replace(kind="farmland" if self.years_farmed else held.kind, years_farmed=self.years_farmed)
        told = {"forced_move": self.forced_move, "years_farmed": self.years_farmed}
        life.dispose(sold, price, years_at_notice=self.years_held_at_expropriation, **told)
        life.part_with(held)

    def parts_with(self) -> str:
        return self.property
