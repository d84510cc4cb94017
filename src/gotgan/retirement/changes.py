"""What-ifs. Each field is declared once, with its unit and the place in a household that it overrides."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.base.privacy.storing import mask_fields
from gotgan.base.validation import Age, Flag, Input, Key, Rate, SignedWon, Won
from gotgan.household.events import MAX_EVENTS, Events
from gotgan.household.plan import InflationRate, Lifespan, ReturnRate, Share, SpendingRule, WithdrawalOrder, Years

_text = Catalog(__file__, "changes.toml")


class Stress(StrEnum):
    CRASH = "crash"
    HIGH_INFLATION = "high_inflation"
    LONG_LIFE = "long_life"
    LONG_CARE = "long_care"
    BENEFIT_CUT = "benefit_cut"


@dataclass(frozen=True)
class WhatIf:
    unit: Unit
    place: str | None = None  # starts at `self`, `spouse` or `plan`


def _age(place: str | None = None) -> WhatIf:
    return WhatIf(Unit.AGE, place)


def _monthly(place: str) -> WhatIf:
    return WhatIf(Unit.WON_PER_MONTH, place)


def _choice(place: str | None = None) -> WhatIf:
    return WhatIf(Unit.WORDS, place)


class Changes(Input):
    """Absolute values that replace the household's. Amounts are in today's won; ages are one's own unless `spouse_`."""

    retirement_age: Annotated[Age | None, _age("self.retirement_age")] = None
    monthly_expense: Annotated[Won | None, _monthly("plan.monthly_expense")] = None
    monthly_saving: Annotated[Won | None, _monthly("plan.monthly_saving")] = None
    return_rate: Annotated[ReturnRate | None, WhatIf(Unit.RATE, "plan.return_rate")] = None
    inflation_rate: Annotated[InflationRate | None, WhatIf(Unit.RATE, "plan.inflation_rate")] = None
    volatility: Annotated[Rate | None, WhatIf(Unit.RATE, "plan.volatility")] = None
    stock_share: Annotated[Share | None, WhatIf(Unit.RATE, "plan.allocation.stocks")] = None
    plan_to_age: Annotated[Age | None, _age("plan.plan_to_age")] = None
    lifespan: Annotated[Lifespan | None, _choice("plan.lifespan")] = None
    lump_sum: Annotated[SignedWon | None, WhatIf(Unit.WON)] = Field(None, description="An outflow is negative")
    lump_sum_age: Annotated[Age | None, _age()] = None

    pension_start_age: Annotated[Age | None, _age("self.national_pension.start_age")] = None
    pension_deferred_share: Annotated[Share | None, WhatIf(Unit.RATE, "self.national_pension.deferred_share")] = None
    pension_monthly: Annotated[Won | None, _monthly("self.national_pension.expected_monthly")] = None
    post_retirement_income: Annotated[Won | None, _monthly("self.work_after_retirement.monthly_income")] = None
    post_retirement_until_age: Annotated[Age | None, _age("self.work_after_retirement.until_age")] = None
    severance: Annotated[Won | None, WhatIf(Unit.WON, "self.severance.amount")] = None
    severance_as: Annotated[Literal["lump_sum", "pension"] | None, _choice("self.severance.taken_as")] = None
    pension_contribution: Annotated[Won | None, _monthly("self.pension_contribution")] = None
    death_age: Annotated[Age | None, _age()] = None

    spouse_retirement_age: Annotated[Age | None, _age("spouse.retirement_age")] = None
    spouse_pension_start_age: Annotated[Age | None, _age("spouse.national_pension.start_age")] = None
    spouse_pension_deferred_share: Annotated[
        Share | None, WhatIf(Unit.RATE, "spouse.national_pension.deferred_share")
    ] = None
    spouse_pension_monthly: Annotated[Won | None, _monthly("spouse.national_pension.expected_monthly")] = None
    spouse_post_retirement_income: Annotated[Won | None, _monthly("spouse.work_after_retirement.monthly_income")] = None
    spouse_post_retirement_until_age: Annotated[Age | None, _age("spouse.work_after_retirement.until_age")] = None
    spouse_severance: Annotated[Won | None, WhatIf(Unit.WON, "spouse.severance.amount")] = None
    spouse_severance_as: Annotated[Literal["lump_sum", "pension"] | None, _choice("spouse.severance.taken_as")] = None
    spouse_pension_contribution: Annotated[Won | None, _monthly("spouse.pension_contribution")] = None
    spouse_death_age: Annotated[Age | None, _age()] = None

    housing_pension: Annotated[Flag | None, _choice()] = None
    housing_pension_age: Annotated[Age | None, _age("plan.home_pension.start_age")] = None
    downsize: Annotated[Flag | None, _choice()] = None
    downsize_amount: Annotated[Won | None, WhatIf(Unit.WON, "plan.downsizing.amount")] = None
    downsize_age: Annotated[Age | None, _age("plan.downsizing.age")] = None
    care_monthly: Annotated[Won | None, _monthly("plan.care.monthly")] = None
    care_years: Annotated[Years | None, WhatIf(Unit.YEARS, "plan.care.years")] = None
    care_age: Annotated[Age | None, _age("plan.care.start_age")] = None
    withdrawal_order: Annotated[WithdrawalOrder | None, _choice("plan.withdrawal_order")] = None
    spending_rule: Annotated[SpendingRule | None, _choice("plan.spending_rule")] = None
    spending_floor: Annotated[Share | None, WhatIf(Unit.RATE, "plan.spending_floor")] = None
    pension_cut: Annotated[Share | None, WhatIf(Unit.RATE)] = Field(None, description="Share cut from 국민연금")
    stress: Annotated[Stress | None, _choice()] = None

    events: Events = Field((), description="Added to the plan's own, each in place of any with the same `id`")
    without: tuple[Key, ...] = Field((), max_length=MAX_EVENTS, description="The ids of the plan's events to leave out")

    def stated(self) -> dict[str, Any]:
        """Every field given, with `events` and `without` where there are any."""
        return {name: value for name, value in vars(self).items() if value is not None and value != ()}

    def what_ifs(self) -> dict[str, Any]:
        """The fields of `WHAT_IFS` that are given."""
        return {name: value for name, value in vars(self).items() if value is not None and name in WHAT_IFS}

    def then(self, later: "Changes") -> "Changes":
        """Both together. Where they differ on a field or an event's id, `later` wins."""
        added = {event.id for event in later.events if event.id}
        kept = tuple(it for it in self.events if it.id not in added and it.id not in later.without)
        withdrawn = {event.id for event in self.events}  # which the plan itself never had
        without = tuple(it for it in dict.fromkeys(self.without + later.without) if it not in added | withdrawn)
        return self.plus(**later.what_ifs(), events=kept + later.events, without=without)

    def masked(self) -> "Changes":
        """To be stored: an event's names are a person's own words."""
        if not self.events:
            return self
        fields = self.model_dump(mode="json")
        return Changes.model_validate(fields | {"events": mask_fields(fields["events"], distinct=False)})

    def plus(self, **values: Any) -> "Changes":
        """For values that code chose. A caller's go through `validation.parse`."""
        return self.model_copy(update=values)

    @model_serializer(mode="wrap")
    def _only_what_is_stated(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # A return annotation would replace the fields in the OpenAPI document.
        return {name: value for name, value in serialize(self).items() if value not in (None, (), [])}


NO_CHANGES = Changes()
WHAT_IFS = {
    name: mark for name, field in Changes.model_fields.items() for mark in field.metadata if isinstance(mark, WhatIf)
}


def label(field: str) -> Text:
    if field.startswith("spouse_"):
        return _text("of_spouse", label=label(field.removeprefix("spouse_")))
    return _text(f"label.{field}")


def figure(field: str, value: Any, source: Source) -> Figure:
    """A field's value as people read it. A choice keeps its code as the value."""
    unit = WHAT_IFS[field].unit
    if unit is not Unit.WORDS:
        return Figure.of(field, value, unit, source)
    code = str(value).lower()
    words = _text(f"choice.{field}.{code}" if f"choice.{field}.{code}" in _text else f"choice.{code}")
    return Figure(name=field, value=code, unit=unit, text=words, source=source)
