from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Won
from gotgan.household.events.event import Example, Flow, Names, Turn
from gotgan.law.property import REAL_ESTATE

if TYPE_CHECKING:
    from gotgan.household.timeline.holdings import Held
    from gotgan.household.timeline.life import Life


class Let(Flow):
    """New terms for a tenant; a rent of 0 is a vacancy. A term left out stays, and at the end the old ones return."""

    turn: ClassVar[Turn] = Turn.LEASE
    examples: ClassVar[tuple[Example, ...]] = (
        Example("two years empty", {"property": "상가", "monthly_rent": 0, "age": 65, "years": 2}, {64: 0, 70: -24}),
        Example(
            "from 월세 to 전세", {"property": "상가", "monthly_rent": 0, "deposit": 150_000_000}, {60: 128, 69: 20}
        ),
    )

    kind: Literal["let"] = "let"
    property: Annotated[Name, Names("properties")]
    monthly_rent: Annotated[Won | None, Unit.WON_PER_MONTH] = None
    deposit: Annotated[Won | None, Unit.WON] = None

    @model_validator(mode="after")
    def _has_a_term(self) -> Self:
        if self.monthly_rent is None:
            self.takes_one_of("monthly_rent", "deposit", required=True)
        return self

    def happen(self, life: "Life") -> None:
        old = life.property_named(self.property, *REAL_ESTATE, "other")
        if old.pledged and self.deposit:
            life.refuse("pledged_deposit")
        rent = old.monthly_rent if self.monthly_rent is None else self.monthly_rent
        deposit = old.deposit_fixed if self.deposit is None else self.deposit * life.prices
        _change_terms(life, old, rent, deposit)
        if rent or deposit:
            life.put_to_another_use(old)

        def restore(life: "Life") -> None:
            """Unless it has gone, or been let on other terms, since."""
            for held in life.held.properties:
                if (held.key, held.monthly_rent, held.deposit_fixed) == (old.key, rent, deposit):
                    _change_terms(life, held, old.monthly_rent, old.deposit_fixed)

        life.at_its_end(restore)


def _change_terms(life: "Life", held: "Held", monthly_rent: float, deposit_fixed: float) -> None:
    life.receive_fixed(deposit_fixed - held.deposit_fixed)
    life.hold(held._replace(monthly_rent=monthly_rent, deposit_fixed=deposit_fixed))
