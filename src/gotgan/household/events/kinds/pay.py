from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Pay(Flow):
    """Pay changes (임금피크, leave, a rise), at most until retirement. The pension and severance follow."""

    examples: ClassVar[tuple[Example, ...]] = (
        Example("임금피크", {"share": 0.5, "age": 61}, {60: 0, 61: -18, 70: -18}),
    )

    kind: Literal["pay"] = "pay"
    monthly: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(None, description="Gross")
    share: Annotated[float | None, Unit.RATE] = Field(None, strict=True, ge=0, le=10, description="Of today's pay")

    @model_validator(mode="after")
    def _says_how_much(self) -> Self:
        self.takes_one_of("monthly", "share", required=True)
        return self

    def phrase(self) -> str:
        return "phrase" if self.share is None else "by_share"

    def happen(self, life: "Life") -> None:
        person, share = life.people[self.who], self.share
        span = life.span() * life.first_years(person.working_years)
        if not span.any():
            if life.now.planned.asked and life.now.year >= person.planned_working_years:
                life.refuse("not_working")
            return life.assume("after_retiring")
        if share is None:
            if not person.gross:
                life.refuse("pay_unknown")
            share = (self.monthly or 0) / person.gross
        life.pay[self.who] = life.pay[self.who] * (1 - span) + share * span
        return life.paying.append((span, life.now))
