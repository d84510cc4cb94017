from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Name, Won
from gotgan.household.events.event import Event, Example, Names, Turn

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Repay(Event):
    """The loan and its payments shrink with the cash. Any 중도상환수수료 is paid."""

    turn: ClassVar[Turn] = Turn.LOAN
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "half of a loan that costs 3.6M a year", {"loan": "신용대출", "amount": 30_000_000}, {60: -28.2, 70: -10.2}
        ),
    )

    kind: Literal["repay"] = "repay"
    loan: Annotated[Name, Names("loans")]
    amount: Annotated[Won | None, Unit.WON] = Field(None, description="All of it, if left out")

    def phrase(self) -> str:
        return "phrase" if self.amount is None else "in_part"

    def happen(self, life: "Life") -> None:
        debt = life.debt_named(self.loan)
        owed = float(debt.owed[life.now.year]) / life.prices
        if self.amount and self.amount > owed + 1:
            life.assume("less_owed", name=(self.loan, Unit.WORDS), owed=(owed, Unit.WON))
        life.repay(debt, None if self.amount is None else self.amount * life.prices)
