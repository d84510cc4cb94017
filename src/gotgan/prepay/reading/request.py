"""What one message asks for."""

from dataclasses import dataclass, field

from gotgan.prepay.reading.grammar import Plan
from gotgan.prepay.reading.idioms import Portion
from gotgan.prepay.reading.wishes import Wish


@dataclass(frozen=True, slots=True)
class Request:
    wish: Wish
    plan: Plan = field(default_factory=Plan)
    ceiling: int | None = None  # on what is paid today
    portion: Portion | None = None
    bill: bool = False  # the coming one
    agrees_if_unchanged: bool = False  # 네, 두 건 다 결제해 주세요
    guessed: bool = False  # the wish rests on words that code does not know
    gave_identifier: bool = False

    @property
    def names_whole_transactions(self) -> bool:
        return self.wish is Wish.SELECT and self.ceiling is None and not (self.portion or self.bill)

    def summary(self) -> dict[str, object]:
        """For the audit record."""
        steps = [f"{step.move.name.lower()}: {' '.join(it.said for it in step.conditions)}" for step in self.plan.steps]
        portion = self.portion or Portion()
        read_as = {
            "wish": self.wish.name.lower(),
            "conditions": ["all"] * self.plan.everything + ["bill"] * self.bill + steps,
            "ceiling": self.ceiling,
            "months": portion.months,
            "share": portion.share and str(portion.share),
        }
        return {name: value for name, value in read_as.items() if value}
