from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Rate
from gotgan.household.events.event import Example, Flow, Names, Turn

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class LoanRate(Flow):
    """A loan's rate changes, as a floating one does. Its principal is repaid as before."""

    turn: ClassVar[Turn] = Turn.LOAN
    examples: ClassVar[tuple[Example, ...]] = (
        Example("two points more on 60M, for five years", {"loan": "신용대출", "rate": 0.08, "years": 5}, {70: -6}),
    )

    kind: Literal["loan_rate"] = "loan_rate"
    loan: Annotated[Name, Names("loans")]
    rate: Annotated[Rate, Unit.RATE]

    def happen(self, life: "Life") -> None:
        debt = life.debt_named(self.loan)
        life.swap(debt, debt.at_rate(self.rate, life.span()))
