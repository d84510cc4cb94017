"""The failures that a caller can act on. The CLI and the API each map these in one place."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import ClassVar

from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__, "validation.toml")


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong with an input, and where it is."""

    cause: Text
    place: Text | None = None
    file: str | None = None

    def in_file(self, file: str) -> "Problem":
        return replace(self, file=file)

    @property
    def text(self) -> Text:
        parts = (Text.verbatim(self.file) if self.file else None, self.place, self.cause)
        return Text.join(": ", (part for part in parts if part))


class GotganError(Exception):
    """Carries a message fit to show to the caller, in both languages."""

    code: ClassVar[str] = "error"
    http_status: ClassVar[int] = 500
    exit_code: ClassVar[int] = 1

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return self.text.en


class BadInput(GotganError):
    """Every problem found in an input, so that one pass is enough to mend it."""

    code = "bad-input"
    http_status = 422
    exit_code = 2

    def __init__(self, problems: Iterable[Problem] | Problem | Text) -> None:
        if isinstance(problems, Text):
            problems = Problem(problems)
        self.problems = (problems,) if isinstance(problems, Problem) else tuple(problems)
        super().__init__(Text.join("\n", (problem.text for problem in self.problems)))
        self.args = (self.problems,)  # lets the error cross a process pool


class TooLittleData(BadInput):
    """The input is valid, but lacks what the answer needs. Each problem names something to supply."""

    code = "too-little-data"


class TooLarge(BadInput):
    code = "too-large"
    http_status = 413


class NotFound(GotganError):
    code = "not-found"
    http_status = 404
    exit_code = 2


class Conflict(GotganError):
    code = "conflict"
    http_status = 409


class NotConfigured(GotganError):
    """A setting or an optional package is missing; the message says how to supply it."""

    code = "not-configured"
    http_status = 503
    exit_code = 2


class Unavailable(GotganError):
    """A server that the operator configured did not answer. Trying again may succeed."""

    code = "unavailable"
    http_status = 503


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the import of a server's client, which is installed only with that extra."""
    try:
        yield
    except ModuleNotFoundError:
        raise NotConfigured(_text("missing_extra", extra=extra)) from None
