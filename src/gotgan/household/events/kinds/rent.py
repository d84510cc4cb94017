from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow, Turn
from gotgan.law import acquisition

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Rent(Flow):
    """New terms for the household's own lease. Only the change in rent moves its costs."""

    turn: ClassVar[Turn] = Turn.LEASE
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "three years away",
            {"monthly_rent": 500_000, "deposit": 20_000_000, "age": 65, "years": 3},
            {65: -26, 70: -18},
        ),
    )

    kind: Literal["rent"] = "rent"
    monthly_rent: Annotated[Won | None, Unit.WON_PER_MONTH] = None
    deposit: Annotated[Won | None, Unit.WON] = None
    moving_cost: Annotated[Won | None, Unit.WON] = Field(None, description="Each way. A renewal has none")

    @model_validator(mode="after")
    def _has_a_term(self) -> Self:
        if self.monthly_rent is None:
            self.takes_one_of("monthly_rent", "deposit", required=True)
        return self

    def happen(self, life: "Life") -> None:
        old = life.held
        rent = old.monthly_rent if self.monthly_rent is None else self.monthly_rent
        deposit = old.lease_deposit if self.deposit is None else self.deposit
        if rent or deposit:
            life.move_out()
        life.set_lease(deposit, rent)
        moves = bool(rent or deposit) and not (old.lease_deposit or old.monthly_rent)
        comes_back = bool(self.years or self.until_age or self.until_year or self.until_month)
        life.pay_for_moving(self.moving_cost if moves else self.moving_cost or 0, times=1 + comes_back)
        if life.lawful and moves:  # a renewal needs no broker
            life.pay_fee(acquisition.lease_fee(life.law, deposit * life.prices, rent * life.prices).total)

        def restore(life: "Life") -> None:
            """Unless the household has moved on since."""
            if (life.held.lease_deposit, life.held.monthly_rent) == (deposit, rent):
                life.set_lease(old.lease_deposit, old.monthly_rent)
                life.hold(
                    *(it._replace(lived_in=True) for it in life.held.properties if old.home and it.key == old.home.key)
                )

        life.at_its_end(restore)
