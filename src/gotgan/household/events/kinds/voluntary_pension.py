from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Example, Flow, Turn
from gotgan.law.pension_options import contribution, voluntary_income

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life


class VoluntaryPension(Flow):
    """임의가입, and 임의계속가입 from 60. With no end it runs for as long as the law allows."""

    turn: ClassVar[Turn] = Turn.ON_PAY
    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "a year at 9.5% of 1,013,000 adds 22,610 a month from 64",
            {"who": "spouse", "years": 1},
            {60: -1.155, 64: -1.155 + 0.271},
        ),
    )

    kind: Literal["voluntary_pension"] = "voluntary_pension"
    monthly_income: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(
        None, description="The least allowed, if left out"
    )

    def happen(self, life: "Life") -> None:
        closed, calendar, law = life.may_pay_in_until(), life.calendar, life.law_at_todays_prices
        life.allow_income(self.monthly_income, lambda income: voluntary_income(law, income))
        span = life.span() * life.first_years(closed) * (life.insured_pay(self.who) == 0)
        span[list(life.volunteering[self.who])] = 0
        cost = span * 0
        for year in span.nonzero()[0].tolist():
            if year >= life.people[self.who].claim_year and not life.months_lacking():
                break
            then = law.in_year(calendar.law_years[year])
            income = voluntary_income(then, self.monthly_income)
            cost[year] = 12 * contribution(then, income) * span[year]
            life.insure(year, 12 * calendar.lengths[year] * span[year], income)
            life.volunteering[self.who].add(year)
        if not cost.any() and life.now.planned.asked:
            life.refuse("insured_already")
        life.post("personal_cost", cost)
