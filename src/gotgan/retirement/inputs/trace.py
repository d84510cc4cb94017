"""Which of the law's values a plan has read, by the line of a year that they bear on."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from gotgan.base.figures import Source
from gotgan.household.caches import kept_a_while
from gotgan.law import InForce

P = ParamSpec("P")
T = TypeVar("T")


UNUSED = "unused"  # a line for what the kernel must be handed, but will not apply


class Reading(NamedTuple):
    names: list[str]
    lapsing: list[str]  # read for a year in which they hold only if renewed

    @classmethod
    def of(cls, law: InForce) -> "Reading":
        return cls(law.read, law.lapsing())


class Trace:
    def __init__(self, law: InForce) -> None:
        self._law = law
        self._views: dict[str, InForce] = {}
        self._readings: dict[str, list[Reading]] = defaultdict(list)

    def law(self, line: str) -> InForce:
        """Today's, recording under that line."""
        if line not in self._views:
            self._views[line] = self._law.recording()
        return self._views[line]

    def worked_out(self, line: str, rule: Callable[Concatenate[InForce, P], T], *args: P.args, **named: P.kwargs) -> T:
        """For a rule that runs through many years. Its answer is shared, so it must not be changed."""
        answer, reading = _worked_out(rule, self._law, *args, **named)
        self._readings[line].append(reading)
        return answer  # type: ignore[no-any-return]

    def sources(self, line: str, year: int) -> list[Source]:
        law = self._law.in_year(year)
        return [law.source(name) for name in dict.fromkeys(name for it in self._of(line) for name in it.names)]

    def whole(self, others: Iterable[InForce], last_year: int) -> InForce:
        """One trace that holds every reading, with those of `others`."""
        lines = {*self._views, *self._readings} - {UNUSED}
        readings = [*(it for line in lines for it in self._of(line)), *map(Reading.of, others)]
        law = self._law.recording()
        later = law.in_year(last_year)
        for name in sorted({name for it in readings for name in it.names}):
            law[name]
        for name in sorted({name for it in readings for name in it.lapsing}):
            later[name]
        return law

    def _of(self, line: str) -> list[Reading]:
        return [*self._readings.get(line, ()), *([Reading.of(self._views[line])] if line in self._views else ())]


@kept_a_while
def _worked_out(rule: Callable[..., Any], law: InForce, /, *args: Any, **named: Any) -> tuple[Any, Reading]:
    recording = law.recording()
    return rule(recording, *args, **named), Reading.of(recording)
