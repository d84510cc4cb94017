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

from gotgan.errors import BadInput, Problem
from gotgan.figures import Assumption, Figure, Phrasebook, Source, Unit
from gotgan.messages import Text
from gotgan.validation import Day, Input, parse

_say = Phrasebook(__file__)

R = TypeVar("R")
_SHIPPED = Path(__file__).with_name("parameters")


class Parameter(Input):
    label: Text
    source: Text
    unit: Unit | Literal["table", "rule"]
    confidence: Literal["primary", "corroborated", "secondary", "derived", "unverified"]
    checked_on: Day
    known_until: Day | None = Field(None, description="For a value that is revised on a timetable")
    values: dict[Day, Any] = Field(min_length=1, description="By the day from which each applies")


class Law:
    def __init__(self, parameters: dict[str, Parameter]) -> None:
        self.parameters = parameters
        self.on = lru_cache(64)(self._on)

    @classmethod
    def load(cls, overlay: Path | None = None) -> Self:
        """The shipped law, with the TOML files of the `overlay` folder merged in date by date."""
        entries = {name: entry for file in sorted(_SHIPPED.glob("*.toml")) for name, entry in _read(file)}
        law = cls.from_document(entries)
        if overlay is None:
            return law
        if not overlay.is_dir():
            raise BadInput(Problem(_say.text("no_folder"), file=str(overlay)))
        problems: list[Problem] = []
        for file in sorted(overlay.glob("*.toml")):
            try:
                for name, entry in _read(file):
                    problems += [problem.in_file(str(file)) for problem in _merge(law.parameters, name, entry)]
            except (tomllib.TOMLDecodeError, UnicodeError, OSError) as error:
                problems.append(Problem(_say.text("unreadable", reason=str(error)), file=str(file)))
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
        parameter = self.law.parameters[name]
        figure = self._value(name, Source.stated(name))
        citation = _say.text(
            "citation" if figure else "citation_of_table",
            label=parameter.label,
            value=figure.text if figure else "",
            source=parameter.source,
            since=self._since[name].isoformat(),
            confidence=_say.text(f"confidence.{parameter.confidence}"),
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


def _read(file: Path) -> Iterator[tuple[str, Any]]:
    for group, entries in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
        for name, entry in entries.items() if isinstance(entries, dict) else [("", None)]:
            yield f"{group}.{name}".rstrip("."), entry


def _merge(parameters: dict[str, Parameter], name: str, entry: Any) -> Iterator[Problem]:
    """Puts an overlay's entry into `parameters`, or yields what is wrong with it."""
    if name not in parameters or not isinstance(entry, dict):
        yield Problem(_say.text("unknown_parameter"), Text.verbatim(name))
        return
    old = parameters[name]
    if isinstance(source := entry.get("source"), str):
        entry = entry | {"source": Text.verbatim(source)}
    try:
        new = parse(Parameter, vars(old) | entry)
    except BadInput as error:
        yield from (
            Problem(it.cause, Text.join(".", [Text.verbatim(name), it.place or it.cause])) for it in error.problems
        )
        return
    example = old.values[max(old.values)]
    for day, value in new.values.items():
        if value != old.values.get(day) and not _fits(value, example, old.unit):
            place = Text.verbatim(f"{name}.values.{day}")
            yield Problem(_say.text("wrong_shape", example=str(example)[:60]), place)
    update: dict[str, Any] = {"values": old.values | new.values}
    if old.known_until and "known_until" not in entry:
        update["known_until"] = max(old.known_until, date(max(new.values).year, 12, 31))
    parameters[name] = new.model_copy(update=update)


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
