from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Area, Won
from gotgan.household.events.event import Event, Example, Turn

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life

MOST_SHARE = 0.9


class Downsize(Event):
    """The home is sold and a cheaper one bought. Tax and fees come out of the difference; a mortgage moves along."""

    turn: ClassVar[Turn] = Turn.DISPOSAL
    examples: ClassVar[tuple[Example, ...]] = (
        Example("from 5억 to 4억", {"amount": 100_000_000, "age": 70}, {69: 0, 70: 100}),
    )

    kind: Literal["downsize"] = "downsize"
    amount: Annotated[Won, Unit.WON] = Field(description="The difference in price")
    floor_area_m2: Annotated[Area | None, Unit.NUMBER] = Field(None, description="Of the new home")
    moving_cost: Annotated[Won | None, Unit.WON] = None

    def happen(self, life: "Life") -> None:
        old = life.own_home()
        if self.amount > old.market * MOST_SHARE:
            life.refuse("too_much", share=(MOST_SHARE, Unit.RATE))
        loans = life.debts_on(old)
        life.dispose(old, old.market)
        life.hold(without=[old])
        new = life.new_property(old.name, "housing", old.market - self.amount)
        new = new._replace(shares=old.shares, official=new.market * old.official / old.market)
        new = new._replace(regulated=old.regulated, location=old.location, floor_area_m2=self.floor_area_m2)
        new = new._replace(depopulating=old.depopulating, officetel=old.officetel)
        new = life.acquire(new, new.market, can_be_told=False)
        life.pay_for_moving(self.moving_cost)
        life.hold(new._replace(lived_in=True))
        for debt in loans:
            life.swap(debt, replace(debt, secured_on=new.key))
        life.assume("smaller_home", left=(new.market, Unit.WON), costs=(life.now.tax + life.now.fees, Unit.WON))
