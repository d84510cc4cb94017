"""What a caller hands to an import."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gotgan.base.errors import BadInput, Problem, TooLarge
from gotgan.base.files import read_up_to
from gotgan.importers import limits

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


def read_paths(paths: Iterable[str | os.PathLike[str]]) -> list[Upload]:
    uploads: list[Upload] = []
    problems: list[Problem] = []
    for path in map(Path, paths):
        try:
            uploads.append(Upload(str(path), read_up_to(path, limits.MAX_TOTAL_BYTES // limits.MEGABYTE)))
        except TooLarge:
            raise
        except BadInput as error:
            problems += error.problems
        limits.check(sum(len(it.content) for it in uploads), limits.MAX_TOTAL_BYTES, "total_bytes", str(path))
    if problems:
        raise BadInput(problems)
    return uploads
