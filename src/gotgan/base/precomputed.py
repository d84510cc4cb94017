"""The package's own patterns and data files, parsed once and kept on disk as Python keeps its modules.

Parsing them all is a third of a command's start. Nothing that a user wrote may come through here.
"""

import _sre
import hashlib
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
    return _sre.compile(source, *precomputed(_program, source, int(flags)))  # type: ignore[no-any-return]


def toml(file: Path) -> dict[str, Any]:
    return precomputed(tomllib.loads, file.read_text(encoding="utf-8"))


def precomputed(parse: Callable[..., T], text: str, *options: int) -> T:
    """A new copy each time. Where the install is read-only, it is parsed each time."""
    key = f"{sys.version} {parse.__module__}.{parse.__qualname__} {options} {text}".encode()
    file = FOLDER / hashlib.sha256(key).hexdigest()[:32]
    with suppress(OSError):
        digest, _, kept = file.read_bytes().partition(b"\n")
        if digest == _digest(kept):
            return pickle.loads(kept)  # type: ignore[no-any-return]
    parsed = parse(text, *options)
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        kept, unfinished = pickle.dumps(parsed), FOLDER / uuid.uuid4().hex
        unfinished.write_bytes(b"%b\n%b" % (_digest(kept), kept))
        unfinished.replace(file)
    return parsed


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _program(source: str, flags: int) -> tuple[Any, ...]:
    """A pickled pattern is only its source, so this takes the steps of `re.compile` up to the last."""
    parsed = re._parser.parse(source, flags)  # type: ignore[attr-defined]
    code, state = re._compiler._code(parsed, flags), parsed.state  # type: ignore[attr-defined]
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(names.get(number) for number in range(state.groups))
    return int(flags | state.flags), [int(it) for it in code], state.groups - 1, state.groupdict, by_number
