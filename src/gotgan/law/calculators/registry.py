"""What a calculator is: its fields, its amounts, and the function between them. Its words are in messages.toml."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple, NoReturn, TypeVar, get_type_hints

from pydantic import ConfigDict, Field, create_model

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Assumption, Figure, Phrasebook, Record, Sentence, Source
from gotgan.base.messages import Text
from gotgan.base.validation import Day, Input, Key, Whole

say = Phrasebook(__file__)

Count = Annotated[Whole, Field(ge=0, le=100)]
Homes = Annotated[Whole, Field(ge=1, le=1000)]
Year = Annotated[Whole, Field(ge=1900, le=2200)]
Years = Annotated[float, Field(strict=True, ge=0, le=100)]
Term = Annotated[Whole, Field(ge=1, le=50)]
Months = Annotated[Whole, Field(ge=0, le=720)]
F = TypeVar("F", bound=Callable[..., Any])


def _describe(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        if f"field.{name}" in say.text:
            field.setdefault("description", say.text(f"field.{name}").en)


class Fields(Input):
    model_config = ConfigDict(json_schema_extra=_describe)

    on: Day | None = Field(None, description="Selects the law, and dates a sale or a payment; today if left out")
    trace_id: Key | None = None


class Amounts(Record):
    """The first field is the answer, and the rest its parts or its working. A name's ending gives its unit."""

    def wording(self) -> tuple[str, ...]:
        """The calculator's messages that state these amounts."""
        return ("result",)


class Reply(Record):
    on: date
    statement: Sentence
    figures: tuple[Figure, ...] = Field((), description="Every amount, the answer first")
    if_lapsed: tuple[Figure, ...] = Field((), description="Those that differ if a relief is not renewed")
    parameters: tuple[Source, ...] = Field(description="Each that was read, with its article")
    assumptions: tuple[Assumption, ...]


class Slot(NamedTuple):
    name: str
    label: Text
    required: bool


@dataclass(frozen=True)
class Calculator:
    name: str
    fields: type[Fields]
    amounts: type[Amounts]
    compute: Callable[..., Amounts]
    unsure: Mapping[str, Any]  # for a field that decides much and is often left out, the other value to show

    @property
    def title(self) -> Text:
        return say.text(f"{self.name}.title")

    def slots(self) -> list[Slot]:
        own = (it for it in self.fields.model_fields.items() if it[0] not in Fields.model_fields)
        return [Slot(name, say.text(f"field.{name}"), field.is_required()) for name, field in own]

    @property
    def reply(self) -> type[Reply]:
        return _reply_with(self.amounts)


@cache
def _reply_with(amounts: Any) -> type[Reply]:
    return create_model(f"{amounts.__name__}Reply", __base__=(amounts, Reply))


CALCULATORS: dict[str, Calculator] = {}


def calculator(name: str, **unsure: Any) -> Callable[[F], F]:
    """Registers `compute(law, asked: SomeFields) -> SomeAmounts`.

    An unsure value may be a function of `(law, asked)`, which gives None where the field cannot matter.
    """

    def register(compute: F) -> F:
        hints = get_type_hints(compute)
        CALCULATORS[name] = Calculator(name, hints["asked"], hints["return"], compute, unsure)
        return compute

    return register


def exactly(number: float) -> Any:
    """The rules are annotated for floats, and stay exact when given a fraction."""
    return Fraction(str(number))


def a_point_more(rate: float) -> float:
    return round(float(rate) + 0.01, 6)


def refuse(field: str, reason: str, **arguments: Text | str | int) -> NoReturn:
    raise BadInput(Problem(say.text(f"refused.{reason}", **arguments), Text.verbatim(field)))
