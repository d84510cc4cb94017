"""Single rules on their own, in exact arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field

from gotgan.base.errors import BadInput, NotFound, Problem
from gotgan.base.figures import Assumption, Figure, Phrasebook, Record, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.base.validation import Age, Day, Input, Key, Whole, Won, parse
from gotgan.law import basic_pension, health, home_pension, life_table, national_pension, tax
from gotgan.law.book import InForce, Law
from gotgan.law.scales import floor10

_say = Phrasebook(__file__)


class Fields(Input):
    on: Day | None = Field(None, description="Selects the law; today if left out")
    trace_id: Key | None = None


class Reply(Record):
    on: date
    statement: Sentence
    parameters: tuple[Source, ...] = Field(description="Each with its article")
    assumptions: tuple[Assumption, ...]


class NationalPensionFields(Fields):
    monthly_income: Won = Field(description="Mean insured income, in today's won")
    years: Annotated[Whole, Field(ge=1, le=60)]
    first_year: Annotated[Whole, Field(ge=1988, le=2200)]
    months_late: Annotated[Whole, Field(ge=-60, le=60)] = Field(0, description="Negative for an early pension")


class Monthly(Reply):
    monthly_won: int


class SeveranceFields(Fields):
    amount: Won
    years: Annotated[float, Field(strict=True, gt=0, le=70)] = Field(description="Of service; a part year counts whole")


class SeveranceTax(Reply):
    income_tax_won: int
    local_tax_won: int
    total_won: int


class HealthFields(Fields):
    public_pension: Won = Field(description="A year")
    property_tax_base: Won
    financial_income: Won = Field(0, description="Interest and dividends, a year")


class HealthPremium(Reply):
    income_premium_won: int
    property_premium_won: int
    care_premium_won: int
    total_won: int = Field(description="A month")


class LifeFields(Fields):
    age: Annotated[Age, Field(le=110)]
    sex: Literal["male", "female"]


class LifeExpectancy(Reply):
    years: float


class HomePensionFields(Fields):
    age: Annotated[Age, Field(ge=55)] = Field(description="Of the younger spouse")
    market_value: Won


class BasicPensionFields(Fields):
    """For one person living alone."""

    recognised_income: Won = Field(description="소득인정액, a month")
    national_pension: Won = Field(0, description="A month")
    a_part: Won | None = Field(None, description="A급여; half the national pension if left out")


def _exactly(won: int) -> Any:
    """The rules are annotated for floats, and stay exact when given a fraction."""
    return Fraction(won)


def _national_pension(law: InForce, asked: NationalPensionFields) -> dict[str, float]:
    earned = national_pension.entitlement(law, [(asked.first_year, asked.years * 12, asked.monthly_income)])
    return {"monthly_won": national_pension.old_age_pension(law, earned, asked.months_late)}


def _severance_tax(law: InForce, asked: SeveranceFields) -> dict[str, float]:
    national, local = tax.severance_tax(law, _exactly(asked.amount), -int(-asked.years // 1))
    return {"income_tax_won": national, "local_tax_won": local, "total_won": national + local}


def _health_premium(law: InForce, asked: HealthFields) -> dict[str, float]:
    rules = law.rules("health", health.HealthRules)
    financial = health.counted_financial_income(rules, asked.financial_income)
    on_income = floor10(health.income_premium(rules, asked.public_pension, financial))
    on_property = floor10(health.property_premium(law, asked.property_tax_base))
    care = floor10(health.care_premium(rules, on_income + on_property))
    parts = {"income_premium_won": on_income, "property_premium_won": on_property, "care_premium_won": care}
    return {**parts, "total_won": sum(parts.values())}


def _life_expectancy(law: InForce, asked: LifeFields) -> dict[str, float]:
    return {"years": round(life_table.life_expectancy(law, asked.age, asked.sex), 2)}


def _home_pension(law: InForce, asked: HomePensionFields) -> dict[str, float]:
    return {"monthly_won": home_pension.monthly_payment(law, asked.age, asked.market_value)}


def _basic_pension(law: InForce, asked: BasicPensionFields) -> dict[str, float]:
    rules = law.rules("basic_pension", basic_pension.BasicPensionRules)
    a_part = _exactly(asked.national_pension) / 2 if asked.a_part is None else asked.a_part
    linked = basic_pension.after_link(rules, asked.national_pension, a_part)
    return {"monthly_won": floor10(basic_pension.household_amount(rules, linked, 1, 1, asked.recognised_income))}


@dataclass(frozen=True)
class Calculator:
    fields: type[Fields]
    reply: type[Reply]
    compute: Callable[[InForce, Any], dict[str, float]]
    parameters: list[str]


def _in(group: str, names: str) -> list[str]:
    return [f"{group}.{name}" for name in names.split()]


CALCULATORS = {
    "national-pension": Calculator(
        NationalPensionFields,
        Monthly,
        _national_pension,
        _in("national_pension", "a_value accrual income_floor income_ceiling minimum_months early_cut deferral_rise"),
    ),
    "basic-pension": Calculator(
        BasicPensionFields,
        Monthly,
        _basic_pension,
        _in("basic_pension", "standard single_threshold link_from link_share link_guarantee minimum_share"),
    ),
    "home-pension": Calculator(HomePensionFields, Monthly, _home_pension, _in("home_pension", "payments between_ages")),
    "severance-tax": Calculator(
        SeveranceFields,
        SeveranceTax,
        _severance_tax,
        _in("severance", "service_deduction pay_deduction") + _in("tax", "scale local_share"),
    ),
    "health-premium": Calculator(
        HealthFields,
        HealthPremium,
        _health_premium,
        _in("health", "rate care_rate floor pension_and_wage_share property_deduction property_points won_per_point"),
    ),
    "life-expectancy": Calculator(LifeFields, LifeExpectancy, _life_expectancy, _in("life_table", "male female")),
}


def calculate(law: Law, name: str, fields: object, today: date) -> Reply:
    if name not in CALCULATORS:
        raise NotFound(_say.text("no_calculator", names=", ".join(CALCULATORS)))
    calculator = CALCULATORS[name]
    asked = parse(calculator.fields, fields)
    in_force = law.on(asked.on or today)
    if unknown := in_force.not_yet_known(calculator.parameters):
        first_day = max(min(law.parameters[parameter].values) for parameter in unknown)
        cause = _say.text("too_early", names=", ".join(unknown), first=first_day.isoformat())
        raise BadInput(Problem(cause, Text.verbatim("on")))

    values = calculator.compute(in_force, asked)
    source = Source.computed(name, Source.stated("fields"))
    figures = {
        key: Figure.of(key, value, Unit.WON_EXACT if key.endswith("_won") else Unit.YEARS, source)
        for key, value in values.items()
    }
    return calculator.reply(
        on=in_force.day,
        statement=_say(f"result.{name}", **figures),
        parameters=tuple(map(in_force.source, calculator.parameters)),
        assumptions=tuple(in_force.caveats(calculator.parameters)),
        **values,
    )
