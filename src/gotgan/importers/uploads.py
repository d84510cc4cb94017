"""What a caller hands to an import."""

from pathlib import Path
from typing import NamedTuple

from gotgan.errors import BadInput

DATA = Path(__file__).with_name("data")
EXAMPLE = DATA / "example-couple.yaml"


class Upload(NamedTuple):
    name: str
    content: bytes
    password: str | None = None  # for this file alone; otherwise the import's own is tried


class PasswordNeeded(BadInput):
    """A file is locked, and no password or the wrong one was given."""

    code = "password-needed"

    @property
    def file(self) -> str:
        return self.problems[0].file or ""
