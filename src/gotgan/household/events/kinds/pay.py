from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Flow


class Pay(Flow):
    """Pay changes (임금피크, leave, a rise), at most until retirement. The pension and severance follow."""

    kind: Literal["pay"] = "pay"
    monthly: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(None, description="Gross")
    share: Annotated[float | None, Unit.RATE] = Field(None, strict=True, ge=0, le=10, description="Of today's pay")

    @model_validator(mode="after")
    def _says_how_much(self) -> Self:
        self.takes_one_of("monthly", "share", required=True)
        return self

    def phrase(self) -> str:
        return "phrase" if self.share is None else "by_share"
