"""Responses kept on disk under a digest of the request, so that no address or key is stored."""

import hashlib
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

HOUR = 3600
DAY = 24 * HOUR
LONGEST = 30 * DAY


class Entry(NamedTuple):
    body: bytes
    age_seconds: float


class DiskCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in folder.iterdir():
            with suppress(FileNotFoundError):  # another process may be sweeping too
                if time.time() - path.stat().st_mtime > LONGEST:
                    path.unlink()

    def lock(self, request: str) -> threading.Lock:
        """Held while fetching, so that branches wanting the same response ask for it once."""
        return self._locks.setdefault(request, threading.Lock())

    def read(self, request: str) -> Entry | None:
        path = self._path(request)
        try:
            return Entry(path.read_bytes(), time.time() - path.stat().st_mtime)
        except FileNotFoundError:
            return None

    def write(self, request: str, body: bytes) -> None:
        draft = self._folder / uuid.uuid4().hex
        draft.touch(mode=0o600)
        draft.write_bytes(body)
        draft.replace(self._path(request))

    def _path(self, request: str) -> Path:
        return self._folder / hashlib.sha256(request.encode()).hexdigest()
