"""What a household intends and expects. Whatever is left out is assumed, and listed as an assumption."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.messages import Catalog
from gotgan.base.validation import Age, Flag, Input, Rate, Refusal, SignedRate, Whole, Won
from gotgan.household.events import Events

_text = Catalog(__file__)

ReturnRate = Annotated[SignedRate, Field(ge=-0.5, le=0.5)]
InflationRate = Annotated[SignedRate, Field(ge=-0.1, le=0.5)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]
Years = Annotated[Whole, Field(ge=0, le=60)]
Lifespan = Literal["fixed", "life_table"]
Market = Literal["parametric", "korea_history", "us_history"]
SpendingRule = Literal["fixed", "guardrails"]
WithdrawalOrder = Literal["savings_first", "pension_first", "pension_steadily"]


class Allocation(Input):
    """Shares of all financial accounts. The rest is deposits."""

    stocks: Share
    bonds: Share | None = Field(None, description="Cut to what the stocks leave")


class HomePension(Input):
    """주택연금."""

    start_age: Age | None = Field(None, description="If left out: now where `monthly` is given, and else at retirement")
    monthly: Won | None = Field(None, description="A quote, or what is being paid; from the official table if left out")


class Downsizing(Input):
    amount: Won = Field(description="Released by moving to a cheaper home, in today's won")
    age: Age | None = None


class Care(Input):
    """Long-term care, on top of the living cost."""

    monthly: Won | None = Field(None, description="In today's won")
    years: Years | None = None
    start_age: Age | None = Field(None, description="The last years of life if left out")


class Plan(Input):
    """Ages are those of the member whose role is `self`."""

    monthly_expense: Won | None = Field(
        None, description="Living cost in retirement, in today's won, without loan payments, tax and 건강보험"
    )
    monthly_expense_age: Age | None = Field(
        None, description="The living cost holds the insurance premiums due at this age; on retiring if left out"
    )
    monthly_saving: Won | None = Field(None, description="Put aside after loan payments")
    return_rate: ReturnRate | None = Field(None, description="Nominal, compound, yearly")
    inflation_rate: InflationRate | None = None
    volatility: Rate | None = Field(None, description="Of the yearly log return; when given, the only randomness")
    plan_to_age: Age | None = Field(None, description="Each spouse is taken to live through this age")
    lifespan: Lifespan = "fixed"
    law: Flag = Field(True, description="False leaves out tax, premiums and any benefit not stated")
    events: Events = ()
    market: Market | None = Field(None, description="Where the ups and downs come from; parametric if left out")
    allocation: Allocation | None = Field(None, description="Judged from the kinds of account if left out")
    korean_stock_share: Share | None = Field(None, description="Of stocks: Korean companies' shares held outside funds")
    high_dividend_share: Share | None = Field(
        None, description="Of those: in 고배당기업, whose dividends may be taxed apart"
    )
    foreign_stock_share: Share | None = Field(None, description="Of stocks: listed abroad, so that gains are taxed")
    withdrawal_order: WithdrawalOrder | None = None
    spending_rule: SpendingRule | None = Field(None, description="Fixed if left out; `guardrails` adapts to markets")
    spending_floor: Share | None = Field(None, description="Of the living cost: guardrails never cut below it")
    survivor_expense_share: Share | None = Field(None, description="Of the living cost, once one spouse has died")
    home_pension: HomePension | None = None
    downsizing: Downsizing | None = None
    care: Care | None = None
    heir_shares_home: Flag | None = Field(None, description="A child with no home lives in it for the last ten years")
    heir_farms: Flag | None = Field(None, description="The fields are farmed to the end, and then by their heirs")
    confidence: Annotated[float, Field(strict=True, ge=0.5, le=0.99)] | None = Field(
        None, description="The chance of success that counts as enough"
    )

    @model_validator(mode="after")
    def _stocks_add_up(self) -> Self:
        if round((self.korean_stock_share or 0) + (self.foreign_stock_share or 0), 9) > 1:
            raise Refusal(_text("more_than_all_stocks"))
        return self
