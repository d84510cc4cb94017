"""Pledging a home to 주택연금."""

from typing import Annotated

from pydantic import Field

from gotgan.base.figures import Unit, display
from gotgan.base.validation import Age, Flag, Won
from gotgan.law import home_pension
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Fields, calculator, refuse


class HomePensionFields(Fields):
    """`age` is the younger spouse's. One of the two must have reached the joining age."""

    age: Annotated[Age, Field(ge=30)]
    market_value: Won
    mortgage: Won = 0
    official_price: Won | None = None
    older_spouse_age: Age | None = None
    dwelling: home_pension.Dwelling = "general"
    lump_sum: Won = 0
    sole_home_on_basic_pension: Flag | None = None


class HomePension(Amounts):
    monthly_won: int
    loan_limit_won: int
    most_cleared_won: int
    clears_mortgage: bool | None = Field(None, description="Where there is one. If false, nothing can be paid")
    is_a_floor: bool = Field(description="The published tables stop short of this case, and the real payment is higher")
    under_won: int | None = Field(
        None, description="At an age that the table lacks, the amount is an estimate under this"
    )
    is_preferential: bool = Field(description="우대형")

    def wording(self) -> tuple[str, ...]:
        keys = {None: ("result",), True: ("result", "cleared"), False: ("refused",)}[self.clears_mortgage]
        notes = {"preferential": self.is_preferential, "floor": self.is_a_floor, "estimate": self.under_won}
        return (*keys, *(key for key, holds in notes.items() if holds))


def _of_an_age_for_it(law: InForce, asked: HomePensionFields) -> bool | None:
    return max(asked.age, asked.older_spouse_age or 0) >= law["basic_pension.start_age"] or None


@calculator("home-pension", dwelling="officetel", sole_home_on_basic_pension=_of_an_age_for_it)
def _home_pension(law: InForce, asked: HomePensionFields) -> HomePension:
    oldest, value, dwelling = max(asked.age, asked.older_spouse_age or 0), asked.market_value, asked.dwelling
    if oldest < law["home_pension.start_age"]:
        refuse("age", "too_young_for_a_home_pension", age=law.figure("home_pension.start_age").text)
    if asked.official_price and asked.official_price > law["home_pension.official_value_limit"]:
        refuse("official_price", "too_dear", limit=law.figure("home_pension.official_value_limit").text)
    preferential = bool(asked.sole_home_on_basic_pension) and home_pension.may_be_preferential(law, value)
    if preferential and asked.older_spouse_age and oldest < law["basic_pension.start_age"]:
        refuse("sole_home_on_basic_pension", "too_young_for_the_basic_pension")

    def at(age: int) -> home_pension.Quote:
        return home_pension.quote(law, age, value, asked.mortgage + asked.lump_sum, dwelling, preferential=preferential)

    quote = at(asked.age)
    if asked.lump_sum and asked.lump_sum > (most := home_pension.most_drawn(law, quote.limit, asked.mortgage)):
        refuse("lump_sum", "too_large_a_sum", most=display(most, Unit.WON_EXACT))
    listed = home_pension.next_age_published(law, asked.age, dwelling, preferential=preferential)
    return HomePension(
        monthly_won=quote.monthly,
        loan_limit_won=quote.limit,
        most_cleared_won=quote.most_cleared,
        clears_mortgage=quote.clears if asked.mortgage else None,
        is_a_floor=listed is None,
        under_won=at(listed).monthly if listed and listed > asked.age and quote.clears else None,
        is_preferential=preferential,
    )
