"""The law book: every parameter, and the values in force on a day, with a record of those that were read."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from fractions import Fraction
from functools import cache, cached_property, lru_cache, wraps
from operator import itemgetter
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from gotgan.base import precomputed
from gotgan.base.errors import Conflict
from gotgan.base.figures import Assumption, Figure, Phrasebook, Source, SourceKind, Unit, display
from gotgan.base.messages import Text
from gotgan.law.overlay import entries_of, overlaid, toml_files
from gotgan.law.parameter import Parameter

_say = Phrasebook(__file__)

P = ParamSpec("P")
R = TypeVar("R")
_Trace = dict[tuple[str, date], None]  # (parameter, the day it was read for), in the order read
_NAME = itemgetter(0)


class MissingParameter(Conflict):
    """The law in hand was stored before a rule that is now asked of it."""

    code = "missing-parameter"


class _Parameters(dict[str, Parameter]):
    def __missing__(self, name: str) -> Parameter:
        raise MissingParameter(_say.text("missing_parameter", name=name))


class Law:
    def __init__(self, parameters: Mapping[str, Parameter], added: Iterable[str] = ()) -> None:
        self.parameters: dict[str, Parameter] = _Parameters(parameters)
        self.added = tuple(added)  # by `completed`
        self.on = lru_cache(64)(self._on)
        self.ahead = lru_cache(1024)(self._ahead)

    @classmethod
    def load(cls, overlay: Path | None = None) -> Self:
        """The shipped law, with the TOML files of the `overlay` folder merged in date by date."""
        return cls(_shipped() if overlay is None else overlaid(_shipped(), overlay))

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> Self:
        return cls({name: Parameter.model_validate(entry) for name, entry in document.items()})

    def completed(self) -> Self:
        """An archived law with its own values, and from the shipped one whatever has been added since."""
        parameters = dict(self.parameters)
        for name, new in _shipped().items():
            if (old := parameters.setdefault(name, new)).indexed is None:
                parameters[name] = old.model_copy(update={"indexed": new.indexed, "if_lapsed": new.if_lapsed})
        return type(self)(parameters, (name for name in parameters if name not in self.parameters))

    @cached_property
    def lapsed(self) -> "Law":
        """Reliefs are taken as renewed. This is the other way: each ends on the day that its text says."""
        return Law({name: parameter.lapsed() for name, parameter in self.parameters.items()})

    @cached_property
    def reliefs(self) -> dict[str, date]:
        """The last day of each, unless it is renewed."""
        return {
            name: it.known_until for name, it in self.parameters.items() if it.known_until and it.if_lapsed is not None
        }

    def document(self) -> dict[str, Any]:
        return {name: parameter.model_dump(mode="json") for name, parameter in self.parameters.items()}

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(self.document(), sort_keys=True).encode()).hexdigest()[:16]

    @property
    def names(self) -> list[str]:
        return list(self.parameters)

    def _on(self, day: date) -> "InForce":
        return InForce(_Values(self, day, day, None))

    def _ahead(self, today: date, year: int, inflation: float) -> "InForce":
        day = today if year == today.year else date(year, 7, 1)
        return InForce(_Values(self, day, today, {"prices": inflation, "wages": inflation}))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Parameter]]]:
        return type(self), (dict(self.parameters),)


class _Values(dict[str, Any]):
    """One day's values, each worked out when first asked for. With `growth` they are a projection, in floats."""

    def __init__(self, law: Law, day: date, today: date, growth: dict[str, float] | None) -> None:
        self.law, self.day, self.today, self.growth = law, day, today, growth
        self.floats: dict[str, Any] = {}

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]  # to key a cache, though it fills up

    def __missing__(self, name: str) -> Any:
        parameter = self.law.parameters[name]
        since = parameter.since(self.day)
        if self.growth is None:
            value = _each(parameter.values[since], lambda it: it if isinstance(it, int) else Fraction(str(it)))
        else:
            years = max(self.day.year - max(since.year, self.today.year), 0)
            factor = (1 + self.growth.get(parameter.indexed or "none", 0)) ** years
            value = _in_floats(self.law, name, since, factor)
        self[name] = value
        return value


class _Floats:
    def __init__(self, law: "InForce", known: dict[str, Any]) -> None:
        self._law, self._known = law, known

    def __getitem__(self, name: str) -> Any:
        value = self._law[name]
        if name not in self._known:
            self._known[name] = _each(value, float)
        return self._known[name]


class InForce:
    """The law on one day. Outside the dates known, a parameter takes its nearest value, and `caveats` says so."""

    __slots__ = ("_traces", "_values", "day", "law")

    def __init__(self, values: _Values, traces: tuple[_Trace, ...] = ()) -> None:
        self.law, self.day, self._values, self._traces = values.law, values.day, values, traces

    def __getitem__(self, name: str) -> Any:
        """An int, a `Fraction` (a float in a projection), or a tuple of them."""
        value = self._values[name]
        for trace in self._traces:
            trace[name, self.day] = None
        return value

    @property
    def floats(self) -> _Floats:
        return _Floats(self, self._values.floats)

    def rules(self, group: str, shape: type[R], *, exact: bool = True) -> R:
        """A named tuple whose fields are parameters of `group`."""
        values = self if exact else self.floats
        return shape(*(values[f"{group}.{field}"] for field in shape._fields))  # type: ignore[attr-defined]

    def on(self, day: date) -> "InForce":
        """Another day's law, as it is written, in the same trace."""
        return InForce(self.law.on(day)._values, self._traces)

    def in_year(self, year: int, inflation: float = 0) -> "InForce":
        """What is enacted for that year, in its won: an indexed amount grows from today, and the rest stand still."""
        return InForce(self.law.ahead(self._values.today, year, inflation)._values, self._traces)

    def recording(self) -> "InForce":
        """The same law with a trace of its own. What it reads, in any year, also reaches the traces above it."""
        return InForce(self._values, (*self._traces, {}))

    @property
    def untraced(self) -> "InForce":
        """The same law in no trace, for asking what another fact would change."""
        return InForce(self._values)

    @property
    def read(self) -> list[str]:
        return list(dict.fromkeys(map(_NAME, self._trace)))

    def lapsing(self) -> list[str]:
        """The reliefs read for a day on which they hold only if renewed."""
        ends = self.law.reliefs
        if ends.keys().isdisjoint(map(_NAME, self._trace)):
            return []
        return list(dict.fromkeys([name for name, day in self._trace if name in ends and ends[name] < day]))

    def label(self, name: str) -> Text:
        return self.law.parameters[name].label

    def source(self, name: str) -> Source:
        return _cite(self.law, name, self.law.parameters[name].since(self.day))

    def sources(self) -> list[Source]:
        """Of each value that was read."""
        values = dict.fromkeys((name, self.law.parameters[name].since(day)) for name, day in self._trace)
        return [_cite(self.law, name, since) for name, since in values]

    def figure(self, name: str) -> Figure:
        """A table or a rule has no one value, and is shown by its name."""
        self[name]
        return _figure(self._values, name)

    def not_yet_known(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if min(self.law.parameters[name].values) > self.day]

    def caveats(self, names: Iterable[str] | None = None) -> list[Assumption]:
        """What is doubtful about the parameters read, or about these: one assumption for each kind of doubt."""
        used = tuple(sorted(self.read) if names is None else names)
        return list(_caveats(self.law.on(self.day), used, tuple(self.lapsing())))

    def _doubts(self, names: tuple[str, ...], lapsing: tuple[str, ...]) -> list[Assumption]:
        used = {name: self.law.parameters[name] for name in names}
        renewed = [name for name, it in used.items() if name in lapsing or it.needs_renewal(self.day)]
        doubts = {
            "unverified": [name for name, it in used.items() if it.confidence == "unverified"],
            "carried_forward": [name for name, it in used.items() if it.is_stale(self.day) and name not in renewed],
            "carried_back": self.not_yet_known(used),
            "renewed": renewed,
        }
        return [self._caveat(doubt, names) for doubt, names in doubts.items() if names]

    def _caveat(self, doubt: str, names: list[str]) -> Assumption:
        source = Source.computed(doubt, *(Source(kind=SourceKind.PARAMETER, ref=name) for name in names))
        rules = Figure.of(doubt, Text.join(", ", map(self.label, names)), Unit.WORDS, source)
        return Assumption(field=f"law.{doubt}", statement=_say(doubt, rules=rules))

    @property
    def _trace(self) -> _Trace:
        return self._traces[-1] if self._traces else {}

    def __eq__(self, other: object) -> bool:
        """Two traces are never one, so a plain cache keyed on the law cannot hide a reading from either."""
        return isinstance(other, InForce) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[int, ...]:
        return id(self._values), *map(id, self._traces)


_caveats = lru_cache(256)(InForce._doubts)


def remembered(rule: Callable[Concatenate[InForce, P], R]) -> Callable[Concatenate[InForce, P], R]:
    """A cache shared by all traces of one law. An answer from it is recorded as if it had been worked out again."""

    @lru_cache(1024)
    def worked_out(values: _Values, /, *arguments: Any, **named: Any) -> tuple[R, _Trace]:
        recording = InForce(values).recording()
        return rule(recording, *arguments, **named), recording._trace

    @wraps(rule)
    def remembering(law: InForce, /, *arguments: P.args, **named: P.kwargs) -> R:
        answer, read = worked_out(law._values, *arguments, **named)  # type: ignore[arg-type]
        for trace in law._traces:
            trace.update(read)
        return answer

    return remembering


@cache
def _shipped() -> dict[str, Parameter]:
    files = toml_files(Path(__file__).with_name("parameters"))
    return {name: Parameter.model_validate(it) for file in files for name, it in entries_of(precomputed.toml(file))}


@lru_cache(1024)
def _figure(values: _Values, name: str) -> Figure:
    law, unit = InForce(values), values.law.parameters[name].unit
    if isinstance(unit, Unit):
        return Figure.of(name, law[name], unit, law.source(name))
    return Figure.of(name, law.label(name), Unit.WORDS, law.source(name))


@lru_cache(2048)
def _cite(law: Law, name: str, since: date) -> Source:
    parameter = law.parameters[name]
    unit, added_from = parameter.unit, parameter.overlaid.get(since)
    citation = _say.text(
        "citation" if isinstance(unit, Unit) else "citation_of_table",
        label=parameter.label,
        value=display(Fraction(str(parameter.values[since])), unit) if isinstance(unit, Unit) else "",
        source=added_from or parameter.source,
        since=since.isoformat(),
        confidence=_say.text("confidence.overlaid" if added_from else f"confidence.{parameter.confidence}"),
    )
    return Source(kind=SourceKind.PARAMETER, ref=name, note=citation, url=None if added_from else parameter.link)


def _each(value: Any, convert: Callable[[Any], Any]) -> Any:
    return tuple(_each(it, convert) for it in value) if isinstance(value, list | tuple) else convert(value)


@lru_cache(4096)
def _in_floats(law: Law, name: str, since: date, factor: float) -> Any:
    """A table that is not indexed is the same in every year."""
    return _each(law.parameters[name].values[since], lambda it: _projected(it, factor))


def _projected(value: int | float | str, factor: float) -> float:
    number = float(Fraction(value)) if isinstance(value, str) else value
    return number if factor == 1 else number * factor
