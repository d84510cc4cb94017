"""What every event has: who and when, its fields as slots to fill, and its words."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.base.validation import Age, Input, Key, Month, Name, Refusal, Whole

if TYPE_CHECKING:  # it is made from a household, which holds events
    from gotgan.household.timeline.life import Life

_say = Phrasebook(__file__)
text = _say.text

Who = Literal["self", "spouse"]
CalendarYear = Annotated[Whole, Field(ge=1950, le=2200)]
Term = Annotated[Whole, Field(ge=1, le=100)]

STARTS, ENDS = ("age", "year", "at"), ("years", "until_age", "until_year", "until_month")


class Turn(IntEnum):
    """The order of events within a year."""

    PRICE = 0
    DISPOSAL = 1
    LOAN = 2
    PURCHASE = 3
    LEASE = 4
    PLEDGE = 5
    OTHER = 6
    ON_PAY = 7  # once the year's pay is known


@dataclass(frozen=True)
class Names:
    """Marks a field that names a row in this section of the household, or one that an earlier event added."""

    section: Literal["properties", "loans", "children"]


@dataclass(frozen=True)
class Slot:
    """A field, as a form or a conversation needs it."""

    name: str  # with a dot inside a part, as in `loan.amount`
    label: Text
    unit: Unit
    required: bool
    choices: dict[Any, Text]  # empty unless the value is one of a few
    names: str | None  # the section of the household whose rows it names
    common: bool  # says who or when, as in every kind


class Example(NamedTuple):
    """Worked out on the household that `tests/household/test_events.py` sets out. The API shows the fields."""

    case: str
    fields: dict[str, Any]
    gains: dict[int, float]  # by age: millions of won that it has added to savings by the end of that year
    left: float | None = None  # and to what is left at the end, where that differs from the last of them


def _without_nones(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: _without_nones(it) if isinstance(it, dict) else it for name, it in fields.items() if it is not None}


def _complete_schema(schema: dict[str, Any], model: type["Event"]) -> None:
    schema["examples"] = [{"kind": model.model_fields["kind"].default} | it.fields for it in model.examples]
    if schema["properties"]["kind"].get("default") != "sum":
        schema["required"] = ["kind", *schema.get("required", ())]


class Event(Input):
    """Starts at `age`, in `year`, `at` retirement, or else now. Amounts are in today's won."""

    model_config = ConfigDict(json_schema_extra=_complete_schema, defer_build=True)  # a plan has few of the kinds

    turn: ClassVar[Turn] = Turn.OTHER
    carries_on: ClassVar[bool] = False  # still matters once its start has passed; `life.now.begun` then says so
    examples: ClassVar[tuple[Example, ...]] = ()

    kind: str
    id: Key | None = Field(None, description="By which a scenario replaces it or leaves it out")
    name: Name | None = None
    who: Who = "self"
    age: Annotated[Age | None, Unit.AGE] = Field(None, description="That of `who`")
    year: Annotated[CalendarYear | None, Unit.YEAR] = Field(None, description="The age that `who` turns in it")
    at: Literal["retirement"] | None = None

    @model_validator(mode="after")
    def _starts_once(self) -> Self:
        self.takes_one_of(*STARTS)
        return self

    def happen(self, life: "Life") -> None:
        """Checks itself against that year's holdings, changes them, and posts what moves."""
        raise NotImplementedError

    def parts_with(self) -> str | None:
        """The property that it takes out of the household, for an earlier purchase to look ahead to."""
        return None

    def takes_one_of(self, *fields: str, required: bool = False) -> None:
        given = [field for field in fields if getattr(self, field) is not None]
        if len(given) > 1 or (required and not given):
            raise Refusal(text("only_one" if given else "needs_one", fields=", ".join(given or fields)))

    def but(self, **values: Any) -> Self:
        """For values that code chose. A new start or end replaces the old one, however that was given."""
        for group in (STARTS, ENDS):
            if values.keys() & group:
                values = dict.fromkeys(group) | values
        return self.model_copy(update=values)

    @model_serializer(mode="wrap")
    def _only_what_is_stated(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # A return annotation would replace the fields in the OpenAPI document.
        stated = _without_nones(serialize(self))
        return stated if self.kind == "sum" else {"kind": self.kind} | stated  # even where defaults are left out

    @classmethod
    def words(cls) -> Phrasebook:
        return _words_of(cls)

    @classmethod
    def label(cls) -> Text:
        return cls.words().text("label")

    @classmethod
    def slots(cls) -> tuple[Slot, ...]:
        return _slots_of(cls)

    def value_of(self, slot: str) -> Any:
        value: Any = self
        for step in slot.split("."):
            value = getattr(value, step, None)
        return value

    def describe(self, source: Source) -> Sentence:
        """One phrase that holds every field given."""
        slots = {
            it.name: it for it in self.slots() if it.name not in ("who", "at") and self.value_of(it.name) is not None
        }
        shown = {name: self._figure(slot, source) for name, slot in slots.items()}
        key = self.phrase()
        placed = {name: it for name, it in shown.items() if f"{{{name}}}" in self.words().text(key).en}
        what = self.words()(key, **placed)
        defaults = type(self).model_fields
        given = {name for name, value in vars(self).items() if value != defaults[name].default}
        if details := [
            _say("detail", label=slot.label, value=shown[name])
            for name, slot in slots.items()
            if not slot.common and name not in placed and name.partition(".")[0] in given
        ]:
            what = _say("detailed", what=what, details=Sentence.join(", ", details))
        if self.name:
            what = _say("named", name=shown["name"], what=what)
        return _say(f"whole.{self.who}", when=self._when(shown), what=what)

    def phrase(self) -> str:
        """Its key in the kind's catalogue."""
        return "phrase"

    def _when(self, shown: dict[str, Figure]) -> Sentence:
        return self._start(shown, "on")

    def _start(self, shown: dict[str, Figure], way: str) -> Sentence:
        if given := next((field for field in ("age", "year") if field in shown), None):
            return _say(f"{way}.{given}", value=shown[given])
        return _say(f"{way}.{self.at or 'now'}")

    def _figure(self, slot: Slot, source: Source) -> Figure:
        value = self.value_of(slot.name)
        if slot.choices:
            return Figure(name=slot.name, value=str(value), unit=Unit.WORDS, text=slot.choices[value], source=source)
        return Figure.of(slot.name, abs(value) if slot.unit is Unit.WON else value, slot.unit, source)


class Flow(Event):
    """Ends after `years`, or on reaching `until_age`, `until_year` or `until_month`, or else lasts for life."""

    years: Annotated[Term | None, Unit.YEARS] = None
    until_age: Annotated[Age | None, Unit.AGE] = Field(None, description="The first age that it no longer covers")
    until_year: Annotated[CalendarYear | None, Unit.YEAR] = None
    until_month: Annotated[Month | None, Unit.MONTH] = Field(None, description="The last month that it covers")

    @model_validator(mode="after")
    def _ends_once_and_later(self) -> Self:
        self.takes_one_of(*ENDS)
        for start, end in ((self.age, self.until_age), (self.year, self.until_year)):
            if start is not None and end is not None and end <= start:
                raise Refusal(text("ends_before_start"))
        return self

    def _when(self, shown: dict[str, Figure]) -> Sentence:
        start = self._start(shown, "from")
        end = next((field for field in ENDS if field in shown), None)
        return _say(f"until.{end}", start=start, value=shown[end]) if end else start


@cache
def _words_of(kind: type[Event]) -> Phrasebook:
    file = inspect.getfile(kind)
    return Phrasebook(file, Path(file).with_suffix(".toml").name)


@cache
def _slots_of(kind: type[Event]) -> tuple[Slot, ...]:
    common = (Flow if issubclass(kind, Flow) else Event).model_fields
    return tuple(_slots(kind, kind, "", set(common)))


def _slots(kind: type[Event], model: type[BaseModel], prefix: str, common: set[str]) -> Iterator[Slot]:
    for field, info in model.model_fields.items():
        name, types = prefix + field, list(_types_in(info.annotation))
        if name in ("kind", "id"):
            continue
        if part := next((it for it in types if isinstance(it, type) and issubclass(it, BaseModel)), None):
            yield from _slots(kind, part, f"{name}.", common)
            continue
        words = text if name in common else kind.words().text
        options = [option for it in types if get_origin(it) is Literal for option in get_args(it)]
        choices = {option: words(f"choice.{name}.{option}") for option in options}
        yield Slot(
            name=name,
            label=words(f"field.{name}"),
            unit=next((it for it in info.metadata if isinstance(it, Unit)), Unit.WORDS),
            required=info.is_required() and not prefix,
            choices={True: text("yes"), False: text("no")} if bool in types else choices,
            names=next((it.section for it in info.metadata if isinstance(it, Names)), None),
            common=name in common,
        )


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    if get_origin(annotation) is not Literal:
        for inner in get_args(annotation):
            yield from _types_in(inner)
