"""The package's own patterns and data files, parsed once and kept on disk as Python keeps its modules.

Parsing them all is a third of a command's start. Nothing that a user wrote may come through here.
"""

import _sre
import hashlib
import io
import pickle
import re
import sys
import tomllib
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

FOLDER = Path(__file__).with_name("__pycache__") / f"precomputed-{sys.implementation.cache_tag}"


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Equal to what `re.compile` gives."""
    return precomputed(re.compile, source, int(flags))


def toml(file: Path) -> dict[str, Any]:
    return precomputed(tomllib.loads, file.read_text(encoding="utf-8"))


def precomputed(parse: Callable[..., T], *arguments: str | int) -> T:
    """A new copy each time, of what depends on those alone. Where the install is read-only, it is parsed each time."""
    key = "\0".join(map(str, (sys.version, parse.__module__, parse.__qualname__, *arguments))).encode()
    file = FOLDER / hashlib.sha256(key).hexdigest()[:32]
    with suppress(OSError):
        digest, _, kept = file.read_bytes().partition(b"\n")
        if digest == _digest(kept):
            return pickle.loads(kept)  # type: ignore[no-any-return]
    parsed = parse(*arguments)
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        with (unfinished := FOLDER / uuid.uuid4().hex).open("wb") as opened:
            kept = _pickled(parsed)
            opened.write(b"%b\n%b" % (_digest(kept), kept))
        unfinished.replace(file)
    return parsed


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _pickled(parsed: object) -> bytes:
    pickler = pickle.Pickler(written := io.BytesIO())
    pickler.dispatch_table = {re.Pattern: _as_its_program}
    pickler.dump(parsed)
    return written.getvalue()


def _as_its_program(pattern: re.Pattern[str]) -> tuple[Any, ...]:
    """A pickled pattern is only its source, so this takes the steps of `re.compile` up to the last."""
    parsed = re._parser.parse(pattern.pattern, pattern.flags)  # type: ignore[attr-defined]
    code = [int(it) for it in re._compiler._code(parsed, pattern.flags)]  # type: ignore[attr-defined]
    names = {number: name for name, number in pattern.groupindex.items()}
    by_number = tuple(map(names.get, range(pattern.groups + 1)))
    return _sre.compile, (pattern.pattern, pattern.flags, code, pattern.groups, dict(pattern.groupindex), by_number)
