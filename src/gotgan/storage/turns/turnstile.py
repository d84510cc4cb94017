"""Keeps a busy process on few turns at a time."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class Turnstile:
    """Threads that compute at once fight over the GIL, often holding the write lock, and all of them finish later.

    A slow one holds up the next for `patience_seconds` at most.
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
        try:
            yield
        finally:
            left.set()
