"""Runs the API under Uvicorn, in one process or several."""

import asyncio
import logging
import os
import tempfile
from contextlib import nullcontext

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from gotgan.base.telemetry import describe, log
from gotgan.interfaces.api.observer import SHARED_METRICS

DRAIN_SECONDS = 25  # within the 30 that Kubernetes allows by default
_SLOW_START_SECONDS = 60  # a worker that is importing or compiling may not answer its parent for a while
MAX_HEADER_BYTES, HEADER_SECONDS = 64 * 1024, 20


class BoundedHeaders(HttpToolsProtocol):
    """Uvicorn's fast parser takes headers of any size, for any length of time."""

    _room: int | None = MAX_HEADER_BYTES  # None while a body is being read
    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing():
            if self._room == 0:
                self._refuse(b"431 Request Header Fields Too Large")
                return
            taken = data[: self._room]
            data = data[len(taken) :]
            if self._room is not None:
                self._room -= len(taken)
                self._await_headers()
            super().data_received(taken)

    def on_headers_complete(self) -> None:
        self._room = None
        self._stop_waiting()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._room = MAX_HEADER_BYTES
        super().on_message_complete()

    def _await_headers(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(HEADER_SECONDS, self._refuse, b"408 Request Timeout")

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None

    def _refuse(self, status: bytes) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.write(b"HTTP/1.1 %b\r\nconnection: close\r\ncontent-length: 0\r\n\r\n" % status)
        self.transport.close()


class _Structured(logging.Handler):
    """Uvicorn's lines in our format. A traceback is cut to types and places, as its message may quote data."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        log.log(record.levelno, "server", message=record.getMessage().strip(), **(describe(error) if error else {}))


_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"structured": {"class": f"{__name__}._Structured"}},
    "loggers": {"uvicorn": {"handlers": ["structured"], "level": "INFO", "propagate": False}},
}


def serve(factory: str, host: str, port: int, workers: int) -> None:
    """Each worker calls `factory`, a `module:function`. A worker that dies is replaced."""
    with tempfile.TemporaryDirectory(prefix="gotgan-metrics-") if workers > 1 else nullcontext() as folder:
        if folder:
            os.environ[SHARED_METRICS] = folder
        uvicorn.run(
            factory,
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=_LOGGING,
            access_log=False,  # it would print paths, and with them external ids
            server_header=False,
            http=BoundedHeaders,
            ws="none",
            timeout_graceful_shutdown=DRAIN_SECONDS,
            timeout_worker_healthcheck=_SLOW_START_SECONDS,
        )
