"""A run, and what it takes to start one."""

import hashlib
import os
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import Field
from pydantic_core import to_json

from gotgan.base.errors import Conflict, GotganError
from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.precomputed import precomputed

_text = Catalog(__file__)


class RunStatus(StrEnum):
    RUNNING = "RUNNING"
    COMPLETED = "COMPLETED"
    PARTIAL = "PARTIAL"
    FAILED = "FAILED"


class Failure(Record):
    code: str
    message: Text

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """An unforeseen error is named by its type alone, since its message may quote a customer's data."""
        if isinstance(error, GotganError):
            return cls(code=error.code, message=error.text)
        return cls(code="internal", message=_text("internal", error=type(error).__name__))


ABANDONED = "abandoned"


@dataclass(frozen=True, slots=True)
class NewRun:
    kind: str
    input: dict[str, Any]  # all that a replay needs, besides the household version
    trace_id: str
    customer_id: int | None = None
    household_version: int | None = None
    parent_id: int | None = None
    key: str | None = None  # from `reuse_key`; runs with the same key share one result


class RunSummary(Record):
    run_id: int
    kind: str
    status: RunStatus
    parent_id: int | None
    customer_id: int | None
    household_version: int | None
    trace_id: str
    engine: str = Field(description="The version of Gotgan that made it, and a digest of its code")
    error: Failure | None
    created_at: datetime
    finished_at: datetime | None


class Run(RunSummary):
    input: dict[str, Any]
    result: dict[str, Any] | None
    progress: dict[str, Any] | None


class NoResult(Conflict):
    code = "no-result"
    exit_code = 2

    def __init__(self, run: Run) -> None:
        super().__init__(_text("no_result", run_id=run.run_id, status=run.status.value))


class RunPage(Record):
    items: list[RunSummary] = Field(description="Newest first")
    next_before: int | None = Field(description="Pass as `before` for the next page; null on the last")


def reuse_key(*parts: object) -> str:
    """Equal for runs that must give the same result. The code's own version is always part of it."""
    return hashlib.sha256(to_json([engine_version(), *parts])).hexdigest()


@cache
def engine_version() -> str:
    """The release, and a digest of the package, since the version number does not change with every edit."""
    files: list[str] = []
    for folder, inside, names in os.walk(Path(__file__).parents[2]):
        inside[:] = sorted({*inside} - {"__pycache__"})
        files += (f"{folder}/{it}" for it in sorted(names) if it.endswith((".py", ".toml", ".yaml", ".csv", ".txt")))
    stamps = [(it.st_size, it.st_mtime_ns, it.st_ctime_ns) for it in map(os.stat, files)]
    return f"{version('gotgan')}+{precomputed(_digest_of, str(stamps), *files)}"


def _digest_of(_stamps: str, *files: str) -> str:
    """Read again only once one of them has been written."""
    return hashlib.sha256(b"".join(Path(it).read_bytes() for it in files)).hexdigest()[:16]
