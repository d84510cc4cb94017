"""Runs probes side by side, and never waits long for one that hangs."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from enum import StrEnum

from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.storage.runs.model import Failure

wording = Catalog(__file__)


class State(StrEnum):
    OK = "ok"
    DEGRADED = "degraded"  # answers go on, with less
    DOWN = "down"


class Check(Record):
    name: str
    state: State
    detail: Text

    @property
    def line(self) -> Text:
        mark = {State.OK: "✓", State.DEGRADED: "!", State.DOWN: "✗"}[self.state]
        return wording("line", mark=mark, title=wording(f"title.{self.name}"), detail=self.detail)


class Report(Record):
    status: State
    checks: list[Check]


Finding = tuple[State, Text]


@dataclass(frozen=True, slots=True)
class Probe:
    name: str
    look: Callable[[], Finding]
    failure: State  # what it means for the service when `look` raises or hangs
    slow: bool = False  # it takes as long as the data is large, and is waited for


class Prober:
    """A probe's answer is shared for `fresh_seconds`, and a hung one is not started again, so asking often is free."""

    def __init__(self, probes: Sequence[Probe], *, patience_seconds: float, fresh_seconds: float = 1) -> None:
        self._probes = probes
        self._patience_seconds = patience_seconds
        self._fresh_seconds = fresh_seconds
        self._latest: dict[Probe, tuple[float, Future[Finding]]] = {}
        self._starting = threading.Lock()

    def report(self) -> Report:
        with self._starting:
            looks = {probe: self._current(probe) for probe in self._probes}
        deadline = max(started for started, _ in looks.values()) + self._patience_seconds
        wait([look for _, look in looks.values()], deadline - time.monotonic())
        wait([look for probe, (_, look) in looks.items() if probe.slow])
        checks = []
        for probe, (_, look) in looks.items():
            state, detail = look.result() if look.done() else (probe.failure, wording("no_answer"))
            checks.append(Check(name=probe.name, state=state, detail=detail))
        return Report(status=max((check.state for check in checks), key=list(State).index), checks=checks)

    def _current(self, probe: Probe) -> tuple[float, Future[Finding]]:
        latest = self._latest.get(probe)
        if latest is None or (latest[1].done() and time.monotonic() - latest[0] >= self._fresh_seconds):
            latest = self._latest[probe] = (time.monotonic(), Future())
            # Not an executor, whose threads the interpreter would wait for at exit.
            threading.Thread(target=_look, args=(probe, latest[1]), name="probe", daemon=True).start()
        return latest


def _look(probe: Probe, answer: Future[Finding]) -> None:
    try:
        answer.set_result(probe.look())
    except Exception as error:
        answer.set_result((probe.failure, Failure.of(error).message))
