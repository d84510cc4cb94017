"""One outside service: paced, retried a bounded number of times, cached, and failing with a cause."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

import httpx
import stamina
from pyrate_limiter import Limiter, Rate

from gotgan.base.errors import GotganError, Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import log
from gotgan.research.sources.cache import HOUR, DiskCache
from gotgan.research.sources.download import download
from gotgan.research.sources.errors import Malformed, NoData, RateLimited, Refused, Slow, Transient
from gotgan.research.unreadable import UNREADABLE

_text = Catalog(__file__)

T = TypeVar("T")

BLOCK_SECONDS = 600  # SEC lifts a block after ten quiet minutes
_LONGEST_WAIT_SECONDS = 60
_HANGING = 2  # with this many addresses timed out, it is the service that hangs
_MOVED = (httpx.codes.MOVED_PERMANENTLY, httpx.codes.PERMANENT_REDIRECT)

_failed: ContextVar[dict[tuple[str, str], Transient] | None] = ContextVar("failed", default=None)


@contextmanager
def sharing_failures() -> Iterator[None]:
    """Within this, an address that was given up on fails at once for whoever wants it next."""
    token = _failed.set({})
    try:
        yield
    finally:
        _failed.reset(token)


def _hide_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"(crtfc_key=)[^&\s\"]+", r"\1***", record.getMessage()), ()
    return True


logging.getLogger("httpx").addFilter(_hide_key)  # httpx logs every address at INFO
# Stamina's own hook would print to standard output, into `--json`.
stamina.instrumentation.set_on_retry_hooks([lambda retry: log.info("retrying", error=type(retry.caused_by).__name__)])


@dataclass(frozen=True)
class Patience:
    timeout_seconds: float = 30
    attempts: int = 3
    first_wait_seconds: float = 0.5


@dataclass
class Remote:
    name: str
    cache: DiskCache
    patience: Patience
    requests_per_second: float
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    secret_query: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self._limiter = Limiter(Rate(1, max(1, round(1000 / self.requests_per_second))), buffer_ms=1)
        self._block = f"blocked by {self.name}"  # kept in the cache, so that the next command respects it too

    def get(
        self, url: str, read: Callable[[bytes], T], *, fresh_for: float, or_stale: bool = False, **query: str | int
    ) -> T:
        """`read` turns the body into a value. Only a body that it accepts, or calls `NoData`, is cached.

        With `or_stale`, an old answer stands in while the service is unavailable.
        """
        request = str(httpx.URL(url, params=query))
        with self.cache.lock(request):
            if (entry := self.cache.read(request)) and entry.age_seconds < fresh_for:
                try:
                    return self._read(entry.body, read)
                except NoData:
                    if entry.age_seconds < HOUR:  # the report may have been filed since
                        raise
                except Malformed:
                    log.warning("cache_entry_damaged", source=self.name)
            try:
                return self._retrying(request, read)
            except Unavailable:
                if entry and or_stale:
                    return self._read(entry.body, read)
                raise

    def failure(self, kind: type[GotganError], key: str, **words: str | int) -> GotganError:
        return kind(_text(key, source=self.name, **words))

    def _retrying(self, request: str, read: Callable[[bytes], T]) -> T:
        failed = {} if (shared := _failed.get()) is None else shared
        slow = [error for (name, _), error in list(failed.items()) if name == self.name and isinstance(error, Slow)]
        if earlier := slow[0] if len(slow) >= _HANGING else failed.get((self.name, request)):
            raise type(earlier)(earlier.text)
        wait = self.patience.first_wait_seconds
        retrying = stamina.RetryingCaller(
            self.patience.attempts, None, wait_initial=wait, wait_max=_LONGEST_WAIT_SECONDS, wait_jitter=wait
        )
        try:
            return retrying(Transient, self._fetch, request, read)
        except Transient as error:
            failed[self.name, request] = error
            raise

    def _fetch(self, request: str, read: Callable[[bytes], T]) -> T:
        self._limiter.try_acquire(self.name)
        if (block := self.cache.read(self._block)) and block.age_seconds < BLOCK_SECONDS:
            raise self.failure(RateLimited, "rate_limited")
        body = None
        try:
            body = self._download(request)
            value = self._read(body, read)
        except RateLimited:
            self.cache.write(self._block, b"")
            raise
        except NoData:
            if body is not None:
                self.cache.write(request, body)
            raise
        self.cache.write(request, body)
        return value

    def _download(self, request: str) -> bytes:
        url = httpx.URL(request).copy_merge_params(self.secret_query)
        status, body = download(self.name, url, self.headers, self.patience.timeout_seconds)
        self._check(status, body)
        return body

    def _check(self, status: int, body: bytes) -> None:
        # SEC's page for a missing contact can bear the title of its page for too many requests.
        if status == httpx.codes.FORBIDDEN and b"undeclared automated" in body.lower():
            raise self.failure(Refused, "undeclared")
        if status == httpx.codes.TOO_MANY_REQUESTS or (status == httpx.codes.FORBIDDEN and b"Rate Threshold" in body):
            raise self.failure(RateLimited, "rate_limited")
        if status == httpx.codes.NOT_FOUND:
            raise self.failure(NoData, "no_data")
        if status in _MOVED:
            raise self.failure(Refused, "moved", status=status)
        if httpx.codes.is_server_error(status) or httpx.codes.is_redirect(status):  # DART's, to its maintenance page
            raise self.failure(Transient, "erring", status=status)
        if status != httpx.codes.OK:
            raise self.failure(Refused, "refused", status=status)

    def _read(self, body: bytes, read: Callable[[bytes], T]) -> T:
        try:
            return read(body)
        except UNREADABLE:
            raise self.failure(Malformed, "malformed") from None
