"""Structured logs. A log line holds ids and causes, never a person's words, names or amounts."""

import json
import logging
import sys
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import partialmethod
from pathlib import Path

current_trace: ContextVar[str | None] = ContextVar("trace_id", default=None)


class _Log:
    """A line is one JSON object."""

    def log(self, level: int, event: str, /, **fields: object) -> None:
        if (logger := logging.getLogger("gotgan")).isEnabledFor(level):
            trace = {"trace_id": trace_id} if (trace_id := current_trace.get()) else {}
            name, now = logging.getLevelName(level).lower(), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
            line = trace | fields | {"event": event, "level": name, "timestamp": now}
            logger.log(level, json.dumps(line, ensure_ascii=False, default=repr))

    info = partialmethod(log, logging.INFO)
    warning = partialmethod(log, logging.WARNING)
    error = partialmethod(log, logging.ERROR)


log = _Log()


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
    trace_id = trace_id or current_trace.get() or uuid.uuid4().hex
    earlier = current_trace.set(trace_id)
    try:
        yield trace_id
    finally:
        current_trace.reset(earlier)
