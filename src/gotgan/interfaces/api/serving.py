"""Runs the API under Uvicorn, in one process or several."""

import logging
import os
import tempfile
from contextlib import nullcontext

import uvicorn

from gotgan.base.telemetry import describe, log
from gotgan.interfaces.api.observer import SHARED_METRICS

DRAIN_SECONDS = 25  # within the 30 that Kubernetes allows by default
_SLOW_START_SECONDS = 60  # a worker that is importing or compiling may not answer its parent for a while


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
            ws="none",
            timeout_graceful_shutdown=DRAIN_SECONDS,
            timeout_worker_healthcheck=_SLOW_START_SECONDS,
        )
