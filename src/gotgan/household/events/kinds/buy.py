from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Input, Name, Rate, Refusal, Won
from gotgan.household.events.event import Event, Example, Term, Turn

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Mortgage(Input):
    """Secured on what is bought, and known afterwards by its name. It has level payments."""

    amount: Annotated[Won, Unit.WON]
    rate: Annotated[Rate, Unit.RATE]
    years: Annotated[Term, Unit.YEARS]


class Buy(Event):
    """Tax and fees are paid. A new home ends the household's lease: the deposit comes back and repays its loan."""

    turn: ClassVar[Turn] = Turn.PURCHASE
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "a second flat, with a loan",
            {
                "property": "빌라",
                "price": 150_000_000,
                "use": "let",
                "age": 62,
                "loan": {"amount": 100_000_000, "rate": 0, "years": 10},
            },
            {61: 0, 62: -60, 80: -150},
        ),
    )

    kind: Literal["buy"] = "buy"
    property: Name = Field(description="A new name")
    price: Annotated[Won, Unit.WON]
    use: Literal["home", "let"] = "home"
    loan: Mortgage | None = None
    type: Literal["housing", "land", "commercial"] = "housing"
    regulated: Flag | None = Field(None, description="In a 조정대상지역; as the household's home is, if left out")

    @model_validator(mode="after")
    def _can_be_bought(self) -> Self:
        if self.use == "home" and self.type != "housing":
            raise Refusal(self.words().text("not_a_home"))
        if self.loan and self.loan.amount > self.price:
            raise Refusal(self.words().text("loan_over_price"))
        return self

    def happen(self, life: "Life") -> None:
        if any(it.name == self.property for it in life.held.properties):
            life.refuse("name_taken", name=self.property)
        regulated = self.regulated
        if regulated is None and life.opening.home:
            regulated = life.opening.home.regulated
        if self.regulated is None and life.lawful and self.type == "housing":
            life.assume("regulated" if regulated else "not_regulated", ask=True, name=(self.property, Unit.WORDS))
        if self.use == "home":
            life.move_out()
            life.set_lease(0, 0)
        held = life.acquire(self.property, self.type, self.price, regulated=regulated)
        if self.use == "home":
            life.hold(held._replace(lived_in=True))
        if self.loan:
            life.borrow(self.property, self.loan.amount * life.prices, self.loan.rate, 12 * self.loan.years, held)
