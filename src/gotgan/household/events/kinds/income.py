from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class Income(Flow):
    """More income, taxed and means-tested by its nature. It ends with the life of `who`."""

    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "help from a child", {"monthly": 500_000, "nature": "untaxed", "age": 60, "until_age": 63}, {60: 6, 70: 18}
        ),
    )

    kind: Literal["income"] = "income"
    monthly: Annotated[Won, Unit.WON_PER_MONTH] = Field(description="Gross")
    nature: Literal["wage", "business", "rent", "pension", "untaxed"] = "wage"

    def happen(self, life: "Life") -> None:
        life.post_monthly(self.nature, self.monthly)
