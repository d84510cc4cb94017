"""A household version is a list of sources: files, forms and corrections, each kept as it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from gotgan.base.errors import Conflict
from gotgan.base.messages import Catalog
from gotgan.household.ledger import Version
from gotgan.household.model import Household

_text = Catalog(__file__)


class SourceKind(StrEnum):
    FILE = "file"
    FORM = "form"
    STATEMENT = "statement"  # a whole household from a program, which replaces its earlier ones
    UPDATE = "update"  # what a program changed in a household that has files, without saying which version it saw
    CORRECTION = "correction"  # what somebody changed in the version that they saw
    ANSWERS = "answers"  # what somebody said their transactions were
    MERGED = "merged"  # files that were merged before sources were kept

    def named(self, source_id: int = 0) -> str:
        """The name of a source that is no file."""
        return _text(f"source.{self}", source_id=source_id).ko


@dataclass(frozen=True)
class Source:
    """It never changes. Withdrawing it makes a version whose list lacks it."""

    source_id: int
    kind: SourceKind
    name: str
    version: int  # the first to have it
    given_at: datetime
    given_on: date  # its date, for whatever in it names none
    content: dict[str, Any] | None = None  # None if it says just what the household of that version does
    files: list[dict[str, Any]] | None = None  # the report on reading it


@dataclass(frozen=True)
class History:
    """A version, with what it was made from."""

    version: Version
    sources: Sequence[Source]  # oldest first
    next_source_id: int
    salt: str
    report: dict[str, Any] | None


@dataclass(frozen=True)
class Revision:
    """All that the next version stores."""

    household: Household
    sources: Sequence[Source]
    salt: str | None = None
    report: dict[str, Any] | None = None
    ledger: Sequence[str] = ()
    pages: Mapping[str, bytes] = field(default_factory=dict)


class Stale(Conflict):
    """A change was made to a version that is no longer the latest."""

    code = "stale"
    http_status = 412

    @classmethod
    def now_at(cls, number: int) -> "Stale":
        return cls(_text("changed_meanwhile", number=number))
