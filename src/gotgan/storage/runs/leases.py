"""A claim lasts only while its holder keeps renewing it, so a dead process blocks nothing for long."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from gotgan.base.telemetry import describe, log
from gotgan.storage.db import utc_now

_RENEWALS_PER_LEASE = 3


class Heartbeat:
    """One thread that renews every claim this process holds."""

    def __init__(self, lease_seconds: float) -> None:
        self.lease_seconds = lease_seconds
        self._renewals: dict[object, Callable[[], object]] = {}
        self._stopped = threading.Event()
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def deadline(self) -> datetime:
        return utc_now() + timedelta(seconds=self.lease_seconds)

    @contextmanager
    def keeping(self, renew: Callable[[], object]) -> Iterator[None]:
        """Calls `renew` a few times a lease for as long as the block lasts."""
        token = object()
        self._renewals[token] = renew
        try:
            yield
        finally:
            del self._renewals[token]

    def stop(self) -> None:
        self._stopped.set()

    def _beat(self) -> None:
        while not self._stopped.wait(self.lease_seconds / _RENEWALS_PER_LEASE):
            for renew in self._renewals.copy().values():
                try:
                    renew()
                except Exception as error:  # the holder learns of it at its final write
                    log.warning("lease_not_renewed", **describe(error))
