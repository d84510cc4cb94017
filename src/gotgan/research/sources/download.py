"""One HTTP response, within a deadline for the whole of it and a limit on what it unpacks to."""

import socket
import ssl
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import httpx

from gotgan.base.errors import GotganError, NotConfigured
from gotgan.base.messages import Catalog
from gotgan.base.proxies import proxy_for
from gotgan.research.sources.errors import Malformed, Refused, Slow, Transient

_text = Catalog(__file__)

MAX_BYTES = 64 * 2**20
_GZIP = 16 + zlib.MAX_WBITS

_certificates = cache(httpx.create_ssl_context)


def download(source: str, url: httpx.URL, headers: Mapping[str, str], seconds: float) -> tuple[int, bytes]:
    """The status and the body."""

    def failure(kind: type[GotganError], key: str, **words: str | int) -> GotganError:
        return kind(_text(key, source=source, **words))

    # Only gzip is accepted, since it can be unpacked a bounded piece at a time.
    sent = {"User-Agent": _user_agent(), "Accept-Encoding": "gzip", **headers}
    late = threading.Event()
    try:
        with (
            _client(url, seconds) as client,
            _cut_off_after(seconds, late) as trace,
            client.stream("GET", url, headers=sent, extensions={"trace": trace}) as response,
        ):
            body = _body(response)
        if late.is_set():  # a body of unstated length just ends when its socket is cut
            raise httpx.ReadTimeout("")
    except (httpx.LocalProtocolError, UnicodeEncodeError):
        raise failure(Refused, "unsendable") from None
    except (zlib.error, httpx.DecodingError):
        raise failure(Malformed, "malformed") from None
    except httpx.HTTPError as error:
        if late.is_set() or isinstance(error, httpx.TimeoutException):
            raise failure(Slow, "slow", seconds=f"{seconds:g}") from None
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error)):
            raise failure(Refused, "certificate") from None
        raise failure(Transient, "down") from None
    if len(body) > MAX_BYTES:
        raise failure(Malformed, "too_large", limit=MAX_BYTES // 2**20)
    return response.status_code, bytes(body)


@cache
def _user_agent() -> str:
    """Yahoo answers 429 to an HTTP library's own name."""
    return f"Mozilla/5.0 (compatible; Gotgan/{version('gotgan')})"


def _client(url: httpx.URL, seconds: float) -> httpx.Client:
    proxy = proxy_for(str(url))
    try:
        certificates = _certificates() if "https" in (url.scheme, str(proxy)[:5]) else False
    except OSError:
        raise NotConfigured(_text("setup.certificates")) from None
    try:
        return httpx.Client(verify=certificates, proxy=proxy, trust_env=False, timeout=seconds)
    except (ImportError, ValueError, httpx.InvalidURL):
        raise NotConfigured(_text("setup.proxy")) from None


@contextmanager
def _cut_off_after(seconds: float, late: threading.Event) -> Iterator[Callable[[str, Any], None]]:
    """Shuts the connection at the deadline. httpx's own time-out restarts with every byte, of a header too."""
    sockets: list[socket.socket] = []

    def cut() -> None:
        late.set()
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    with ExitStack() as opened:

        def trace(event: str, details: Any) -> None:
            if event.endswith("connect_tcp.complete"):  # a copy, as TLS takes the original over
                sockets.append(opened.enter_context(details["return_value"].get_extra_info("socket").dup()))
                if late.is_set():
                    cut()

        timer = threading.Timer(seconds, cut)
        timer.daemon = True
        timer.start()
        try:
            yield trace
        finally:
            timer.cancel()


def _body(response: httpx.Response) -> bytearray:
    """Stops one byte past the limit."""
    encoding = response.headers.get("Content-Encoding", "identity").lower()
    if encoding not in ("identity", "gzip"):
        raise httpx.DecodingError(encoding)
    body, packed = bytearray(), zlib.decompressobj(_GZIP)
    for chunk in response.iter_raw():
        body += packed.decompress(chunk, MAX_BYTES + 1 - len(body)) if encoding == "gzip" else chunk
        if len(body) > MAX_BYTES or packed.unused_data:
            break
    return body


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
