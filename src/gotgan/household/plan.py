"""What a household intends and expects. Whatever is left out is assumed, and listed as an assumption."""

from typing import Annotated, Literal

from pydantic import Field

from gotgan.validation import Age, Flag, Input, Name, Rate, SignedRate, SignedWon, Won


class Event(Input):
    """A one-off sum in today's won: an inflow is positive, an outflow negative."""

    name: Name | None = None
    amount: SignedWon
    age: Age


class Plan(Input):
    monthly_expense: Won | None = Field(
        None, description="Living cost in retirement, in today's won, without loan payments, tax and 건강보험"
    )
    monthly_saving: Won | None = Field(None, description="Put aside after loan payments")
    return_rate: SignedRate | None = Field(None, description="Nominal, compound, yearly")
    inflation_rate: SignedRate | None = None
    volatility: Rate | None = Field(None, description="Of the yearly log return; when given, the only randomness")
    plan_to_age: Age | None = None
    lifespan: Literal["fixed", "life_table"] = "fixed"
    law: Flag = Field(True, description="False leaves out tax, premiums and any benefit not stated")
    events: Annotated[tuple[Event, ...], Field(max_length=100)] = ()
