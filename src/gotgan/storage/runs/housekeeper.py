"""Chores that whichever process lives must do: drain the outbox, fail abandoned runs, sweep what expired."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from gotgan.base.telemetry import describe, log

_TICK_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Chore:
    name: str
    every_seconds: float
    do: Callable[[], object]


class Housekeeper:
    """Does each chore on its schedule while the block lasts, and once more at the end, so that shutdown drains."""

    def __init__(self, chores: Sequence[Chore], *, drains: bool = True) -> None:
        """Chores that may take minutes do not drain, and must bear being cut short."""
        self._drains = drains
        self._chores = chores
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="housekeeper", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        if self._drains:
            self._thread.join()
            for chore in self._chores:
                _attempt(chore)

    def _work(self) -> None:
        due = dict.fromkeys(self._chores, 0.0)
        while not self._stopped.wait(_TICK_SECONDS):
            for chore in self._chores:
                if time.monotonic() >= due[chore]:
                    _attempt(chore)
                    due[chore] = time.monotonic() + chore.every_seconds


def _attempt(chore: Chore) -> None:
    try:
        chore.do()
    except Exception as error:  # it comes round again
        log.warning("chore_failed", chore=chore.name, **describe(error))
