"""A token bucket for each caller, in this process."""

import math
import threading
import time
from collections.abc import Callable

from cachetools import LRUCache
from pyrate_limiter import Duration, Rate, RateItem, StateBucket

from gotgan.admin.access.model import Credential, RateLimited

_CALLERS_REMEMBERED = 50_000


class Rates:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: LRUCache[object, StateBucket] = LRUCache(_CALLERS_REMEMBERED)
        self._lock = threading.Lock()

    def spend(self, credential: Credential) -> None:
        who, request = credential.caller.account, RateItem("", round(self._clock() * 1000))
        with self._lock:
            if (bucket := self._buckets.get(who)) is None:
                bucket = self._buckets[who] = StateBucket([Rate(credential.per_minute, Duration.MINUTE)])
            if bucket.put(request):
                return
            wait_ms = bucket.waiting(request)
        assert isinstance(wait_ms, int)  # only a bucket on a server gives an awaitable
        raise RateLimited(credential.per_minute, max(1, math.ceil(wait_ms / 1000)))
