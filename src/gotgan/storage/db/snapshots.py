"""A SQLite database as one gzipped file, whose checksum shows any damage."""

import gzip
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_BEFORE_MIGRATING, _SCRATCH = ".before-", ".gotgan-scratch-"
_LONGEST_COPY_SECONDS = 24 * 3600


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An empty private file on the same disk, so that it can be moved into place."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=path.parent) as folder:
        (scratch := Path(folder, "gotgan.db")).touch(mode=0o600)
        yield scratch


def copy_live(file: Path, empty: Path) -> None:
    """All that was committed at one moment, the log included. No writer waits for it."""
    with closing(sqlite3.connect(file, timeout=30)) as source:
        source.execute("VACUUM INTO ?", [str(empty)])


def pack(copy: Path, out: Path) -> None:
    """`out` appears whole or not at all."""
    (packed := copy.with_suffix(".gz")).touch(mode=0o600)
    with copy.open("rb") as plain, gzip.open(packed, "wb", compresslevel=3) as squeezed:
        shutil.copyfileobj(plain, squeezed)
    move_durably(packed, out)


def unpack(file: Path, empty: Path) -> None:
    with gzip.open(file) as squeezed, empty.open("wb") as plain:
        shutil.copyfileobj(squeezed, plain)


def move_durably(made: Path, out: Path) -> None:
    with made.open("rb+") as written:
        os.fsync(written.fileno())
    made.replace(out)
    if os.name == "posix":
        folder = os.open(out.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def keep_before_migrating(file: Path, revision: str) -> None:
    with scratch_beside(file) as copy:
        copy_live(file, copy)
        pack(copy, file.with_name(f"{file.name}{_BEFORE_MIGRATING}{revision}.gz"))


def kept_before_migrating(file: Path) -> list[Path]:
    return [it for it in file.parent.iterdir() if it.name.startswith(file.name + _BEFORE_MIGRATING)]


def remove_abandoned_scratch(file: Path) -> None:
    """A copy that was killed midway would otherwise outlive every erasure."""
    for folder in file.parent.glob(f"{_SCRATCH}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _LONGEST_COPY_SECONDS:
                shutil.rmtree(folder)
