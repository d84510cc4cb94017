"""The border for callers' data: strict field types, and Pydantic's errors reworded as `Problem`s."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from enum import Enum
from functools import cache
from itertools import islice
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__, "validation.toml")

MAX_WON = 10**15  # far above any household, and exact in a float64
MOST_PROBLEMS = 200  # that are listed; the rest are counted
FIRST_YEAR, LAST_YEAR = 1900, 2200
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Input(BaseModel):
    """Something a caller wrote. A misspelt field is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Refusal(ValueError):
    """Raised inside a validator to give its cause in both languages."""

    def __init__(self, cause: Text) -> None:
        super().__init__(cause.en)
        self.cause = cause


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _fraction(rate: float) -> float:
    if abs(rate) >= 1:
        raise Refusal(_text("rate_as_percent", typed=f"{rate:g}", meant=f"{rate / 100:g}"))
    return rate


def _iso_day(value: object) -> object:
    # Pydantic would read 19680315 as seconds since 1970.
    if isinstance(value, str) and ISO_DAY.fullmatch(value):
        return value
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    raise Refusal(_text("date"))


def _plausible_day(day: date) -> date:
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise Refusal(_text("year_out_of_range", first=FIRST_YEAR, last=LAST_YEAR))
    return day


Whole = Annotated[int, Field(strict=True), BeforeValidator(_whole)]
Won = Annotated[int, Field(strict=True, ge=0, le=MAX_WON), BeforeValidator(_whole)]
SignedWon = Annotated[int, Field(strict=True, ge=-MAX_WON, le=MAX_WON), BeforeValidator(_whole)]
Age = Annotated[int, Field(strict=True, ge=0, le=120), BeforeValidator(_whole)]
Id = Annotated[int, Field(strict=True, gt=0, lt=2**63)]
Rate = Annotated[float, Field(strict=True, ge=0), AfterValidator(_fraction)]
SignedRate = Annotated[float, Field(strict=True), AfterValidator(_fraction)]
Area = Annotated[float, Field(strict=True, gt=0, le=100_000)]  # m²
Flag = Annotated[bool, Field(strict=True)]
Day = Annotated[date, BeforeValidator(_iso_day), AfterValidator(_plausible_day)]
Month = Annotated[str, Field(pattern=r"^(19|20|21)\d\d-(0[1-9]|1[0-2])$", examples=["2026-06"])]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Key = Annotated[str, Field(min_length=1, max_length=128)]

M = TypeVar("M", bound=BaseModel)
E = TypeVar("E", bound=Enum)

_WORDING_BY_PREFIX = {
    "int_": "whole_number",
    "float_": "number",
    "finite_": "number",
    "bool_": "true_or_false",
    "date_": "date",
    "string_type": "text",
    "string_unicode": "text",
    "list_": "list",
    "tuple_": "list",
    "dict_": "mapping",
    "model_": "mapping",
    "json_": "json",
    "enum": "literal_error",
}


def parse(model: type[M], data: object, *, file: str | None = None) -> M:
    """Validates `data`, or raises `BadInput` listing every problem."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(problem_from(detail, model, file) for detail in causes(error.errors())) from None


def one_of(choices: type[E], value: object, place: str) -> E:
    try:
        return TypeAdapter(choices).validate_python(value)
    except ValidationError as error:
        raise BadInput(problem_from(detail | {"loc": (place,)}) for detail in error.errors()) from None


def causes(details: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Pydantic also calls a list too short when its items were merely invalid; that is noise."""
    remaining = iter(details)
    details = list(islice(remaining, MOST_PROBLEMS))
    if unlisted := sum(1 for _ in remaining):
        details.append({"type": "more_problems", "loc": (), "ctx": {"count": f"{unlisted:,}"}})
    parents = {tuple(detail["loc"][:depth]) for detail in details for depth in range(len(detail["loc"]))}
    return [detail for detail in details if detail["type"] != "too_short" or tuple(detail["loc"]) not in parents]


def place_of(path: Sequence[str | int]) -> str:
    """("accounts", 2, "rate") reads accounts[2].rate."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in path).lstrip(".")


def problem_from(detail: Mapping[str, Any], model: type[BaseModel] | None = None, file: str | None = None) -> Problem:
    """The offending value is never echoed: it may be an identifier typed in the wrong place."""
    place = place_of(detail["loc"])
    return Problem(_cause(detail, model), Text.verbatim(place) if place else None, file)


def _cause(detail: Mapping[str, Any], model: type[BaseModel] | None) -> Text:
    kind, context = detail["type"], detail.get("ctx", {})
    if isinstance(context.get("error"), Refusal):
        return Text(context["error"].cause.ko, context["error"].cause.en)
    if kind == "extra_forbidden" and model and (meant := _nearest_field(str(detail["loc"][-1]), model)):
        return _text("misspelt", meant=meant)
    if kind == "greater_than_equal" and context["ge"] == 0:
        return _text("negative")
    key = next((wording for prefix, wording in _WORDING_BY_PREFIX.items() if kind.startswith(prefix)), kind)
    if key not in _text:
        return _text("other", reason=detail["msg"])
    return _text(key, **{name: str(value).replace(" or ", ", ") for name, value in context.items()})


def _nearest_field(typed: str, model: type[BaseModel]) -> str | None:
    return next(iter(difflib.get_close_matches(typed, sorted(_field_names(model) - {typed}), n=1, cutoff=0.75)), None)


@cache
def _field_names(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    return {name for part in (schema, *schema.get("$defs", {}).values()) for name in part.get("properties", ())}
