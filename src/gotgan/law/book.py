"""The parameters: loading them, overlaying newer values, and reading the value in force on a day."""

import hashlib
import json
import tomllib
from collections.abc import Iterable, Iterator
from datetime import date
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import Field

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Assumption, Figure, Phrasebook, Source, Unit
from gotgan.base.files import read_up_to, text_of
from gotgan.base.messages import Text
from gotgan.base.validation import Day, Input, Name, parse

_say = Phrasebook(__file__)

R = TypeVar("R")
_SHIPPED = Path(__file__).with_name("parameters")
_OVERLAY_MEGABYTES = 1
_LIKELY_A_SLIP = 10  # times the last amount, or that fraction of it


class Parameter(Input):
    label: Text
    source: Text
    unit: Unit | Literal["table", "rule"]
    confidence: Literal["primary", "corroborated", "secondary", "derived", "unverified"]
    checked_on: Day
    known_until: Day | None = Field(None, description="For a value that is revised on a timetable")
    values: dict[Day, Any] = Field(min_length=1, description="By the day from which each applies")
    overlaid: dict[Day, Text] = Field({}, description="The source of each value that an operator added")


class _Overlay(Input):
    source: Name | None = None
    known_until: Day | None = None
    values: dict[Day, Any] = Field(min_length=1)


class Law:
    def __init__(self, parameters: dict[str, Parameter]) -> None:
        self.parameters = parameters
        self.on = lru_cache(64)(self._on)

    @classmethod
    def load(cls, overlay: Path | None = None) -> Self:
        """The shipped law, with the TOML files of the `overlay` folder merged in date by date."""
        entries = {name: entry for file in _files(_SHIPPED) for name, entry in _entries(file.read_text("utf-8"))}
        law = cls.from_document(entries)
        if overlay is None:
            return law
        if not overlay.is_dir():
            raise BadInput(Problem(_say.text("no_folder"), file=str(overlay)))
        problems = [it.in_file(str(file)) for file in _files(overlay) for it in _merge_file(law.parameters, file)]
        if problems:
            raise BadInput(problems)
        return law

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> Self:
        return cls({name: Parameter.model_validate(entry) for name, entry in document.items()})

    def document(self) -> dict[str, Any]:
        return {name: parameter.model_dump(mode="json") for name, parameter in self.parameters.items()}

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(self.document(), sort_keys=True).encode()).hexdigest()[:16]

    @property
    def names(self) -> list[str]:
        return list(self.parameters)

    def _on(self, day: date) -> "InForce":
        return InForce(self, day)

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Parameter]]]:
        return type(self), (self.parameters,)


class InForce:
    """The law on one day. Outside the dates known, a parameter takes its nearest value, and `caveats` says so."""

    def __init__(self, law: Law, day: date) -> None:
        self.law, self.day = law, day
        self._since = {
            name: max((start for start in parameter.values if start <= day), default=min(parameter.values))
            for name, parameter in law.parameters.items()
        }
        self._exact = {name: _exact(law.parameters[name].values[since]) for name, since in self._since.items()}
        self.floats = {name: _floats(value) for name, value in self._exact.items()}

    def __getitem__(self, name: str) -> Any:
        """An int, a `Fraction`, or a tuple of them."""
        return self._exact[name]

    def rules(self, group: str, shape: type[R], *, exact: bool = True) -> R:
        """A named tuple whose fields are parameters of `group`."""
        values = self._exact if exact else self.floats
        return shape(*(values[f"{group}.{field}"] for field in shape._fields))  # type: ignore[attr-defined]

    def label(self, name: str) -> Text:
        return self.law.parameters[name].label

    def source(self, name: str) -> Source:
        parameter, figure = self.law.parameters[name], self._value(name, Source.stated(name))
        added_from = parameter.overlaid.get(self._since[name])
        citation = _say.text(
            "citation" if figure else "citation_of_table",
            label=parameter.label,
            value=figure.text if figure else "",
            source=added_from or parameter.source,
            since=self._since[name].isoformat(),
            confidence=_say.text("confidence.overlaid" if added_from else f"confidence.{parameter.confidence}"),
        )
        return Source.parameter(name, citation)

    def sources(self, *prefixes: str) -> list[Source]:
        return [self.source(name) for name in self._since if name.startswith(prefixes)]

    def figure(self, name: str) -> Figure:
        """A table or a rule has no one value, and is shown by its name."""
        source = self.source(name)
        return self._value(name, source) or Figure.of(name, self.label(name), Unit.WORDS, source)

    def not_yet_known(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._since[name] > self.day]

    def caveats(self, names: Iterable[str]) -> list[Assumption]:
        """What is doubtful about these parameters: one assumption for each kind of doubt."""
        used = {name: self.law.parameters[name] for name in names}
        doubts = {
            "unverified": [name for name, it in used.items() if it.confidence == "unverified"],
            "carried_forward": [name for name, it in used.items() if it.known_until and it.known_until < self.day],
            "carried_back": self.not_yet_known(used),
        }
        return [self._caveat(doubt, names) for doubt, names in doubts.items() if names]

    def _caveat(self, doubt: str, names: list[str]) -> Assumption:
        source = Source.computed(doubt, *(Source(kind="parameter", ref=name) for name in names))
        rules = Figure.of(doubt, Text.join(", ", map(self.label, names)), Unit.WORDS, source)
        return Assumption(field=f"law.{doubt}", statement=_say(doubt, rules=rules))

    def _value(self, name: str, source: Source) -> Figure | None:
        unit = self.law.parameters[name].unit
        return Figure.of(name, self[name], unit, source) if isinstance(unit, Unit) else None


def _files(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.suffix.lower() == ".toml" and not it.name.startswith("."))


def _entries(text: str) -> Iterator[tuple[str, Any]]:
    for group, entries in tomllib.loads(text).items():
        for name, entry in entries.items() if isinstance(entries, dict) else [("", None)]:
            yield f"{group}.{name}".rstrip("."), entry


def _merge_file(parameters: dict[str, Parameter], file: Path) -> Iterator[Problem]:
    """Puts an overlay's entries into `parameters`, and yields what is wrong with them."""
    try:
        entries = list(_entries(text_of(read_up_to(file, _OVERLAY_MEGABYTES))))
    except BadInput as error:
        yield from error.problems
    except (ValueError, RecursionError) as error:
        yield Problem(_say.text("unreadable", reason=str(error)))
    else:
        if not entries:
            yield Problem(_say.text("no_values"))
        for name, entry in entries:
            yield from _merge(parameters, name, entry)


def _merge(parameters: dict[str, Parameter], name: str, entry: Any) -> Iterator[Problem]:
    if name not in parameters or not isinstance(entry, dict):
        yield Problem(_say.text("unknown_parameter"), Text.verbatim(name))
        return
    try:
        old, new = parameters[name], parse(_Overlay, entry)
    except BadInput as error:
        yield from (
            Problem(it.cause, Text.join(".", [Text.verbatim(name), it.place or it.cause])) for it in error.problems
        )
        return
    added, last = {day: it for day, it in new.values.items() if it != old.values.get(day)}, old.values[max(old.values)]
    if faults := {day: fault for day, value in added.items() if (fault := _fault(value, last, old.unit))}:
        for day, fault in faults.items():
            yield Problem(_say.text(fault, example=str(last)[:60]), Text.verbatim(f"{name}.values.{day}"))
        return
    year_end = date(max(new.values).year, 12, 31)
    source = Text.verbatim(new.source) if new.source else old.source
    update = {
        "values": old.values | added,
        "overlaid": old.overlaid | dict.fromkeys(added, source),
        "known_until": new.known_until or (old.known_until and max(old.known_until, year_end)),
    }
    parameters[name] = old.model_copy(update=update)


def _fault(value: Any, last: Any, unit: str) -> str | None:
    if not _fits(value, last, unit):
        return "wrong_shape"
    in_won = unit in (Unit.WON, Unit.WON_EXACT) and last
    return "wrong_unit" if in_won and not last / _LIKELY_A_SLIP < value < last * _LIKELY_A_SLIP else None


def _fits(value: Any, example: Any, unit: str) -> bool:
    if not isinstance(example, list):
        whole = unit in (Unit.AGE, Unit.YEARS, Unit.MONTHS, Unit.YEAR)
        highest = 1 if unit == Unit.RATE else 10**15
        return type(value) in ((int,) if whole else (int, float)) and 0 <= value <= highest
    if not isinstance(value, list) or not value or not all(_fits(row, example[0], unit) for row in value):
        return False
    if not isinstance(example[0], list):
        return len(value) == len(example)
    columns = zip(zip(*value, strict=True), zip(*example, strict=True), strict=True)
    return value == sorted(value) and all(max(new) <= 1 or max(old) > 1 for new, old in columns)  # rates stay rates


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_exact, value))
    return value if isinstance(value, int) else Fraction(str(value))


def _floats(value: Any) -> Any:
    return tuple(map(_floats, value)) if isinstance(value, tuple) else float(value)
