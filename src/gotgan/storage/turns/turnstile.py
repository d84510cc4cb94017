"""Keeps a busy process on few turns at a time."""

import itertools
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from gotgan.base.pacing import LONG_AFTER_STEPS, pacer


class Turnstile:
    """Threads that compute at once fight over the GIL, often holding the write lock, and all of them finish later.

    A long calculation lets the next one in, and any other holds it up for `patience_seconds` at most.
    """

    def __init__(self, at_once: int, patience_seconds: float) -> None:
        self._patience_seconds = patience_seconds
        self._queue = threading.Lock()
        self._departures: deque[threading.Event] = deque(maxlen=at_once)  # of the latest to enter

    @contextmanager
    def passing(self) -> Iterator[None]:
        with self._queue:
            if len(self._departures) == self._departures.maxlen:
                self._departures[0].wait(self._patience_seconds)
            self._departures.append(left := threading.Event())
        outer, steps = pacer.get(), itertools.count(1)

        def pace() -> None:
            if next(steps) == LONG_AFTER_STEPS:
                left.set()
            if outer:
                outer()

        pacer.set(pace)
        try:
            yield
        finally:
            pacer.set(outer)
            left.set()
