"""Structured logs. A log line holds ids and causes, never a person's words, names or amounts."""

import logging
import sys
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import structlog

log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("gotgan"),
    wrapper_class=structlog.stdlib.BoundLogger,
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.JSONRenderer(ensure_ascii=False),
    ],
)


class _FromALibrary(logging.Handler):
    """Says who complained and where, but not in their words, which may quote data."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        details = describe(error) if error else {"where": [f"{record.filename}:{record.lineno}"]}
        log.warning("library_complained", library=record.name, **details)


def log_to_stderr(level: str) -> None:
    logger = logging.getLogger("gotgan")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.setLevel(level.upper())
    logger.propagate = False
    logging.lastResort = _FromALibrary(logging.WARNING)


@contextmanager
def unlogged() -> Iterator[None]:
    """For a command that reports each failure in its own words."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def describe(error: BaseException) -> dict[str, object]:
    """An exception for the log: its type and where it rose, without its message, which may quote data."""
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    where = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]
    return {"error": type(error).__name__, "where": where}


@contextmanager
def traced(trace_id: str | None = None) -> Iterator[str]:
    """Stamps every log line inside with the caller's trace id, the enclosing one, or a new one."""
    trace_id = trace_id or structlog.contextvars.get_contextvars().get("trace_id") or uuid.uuid4().hex
    with structlog.contextvars.bound_contextvars(trace_id=trace_id):
        yield trace_id
