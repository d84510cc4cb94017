"""Compiles the kernel with Numba, and keeps it on disk."""

import hashlib
import inspect
import os
import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from gotgan.base.pacing import give_way
from gotgan.law import basic_pension, health, national_pension, scales, tax
from gotgan.retirement.engine import adapting, layout, means_tests, paths, rows, steps

_RULES = (scales, tax, basic_pension, health, national_pension)
_STEPS = (steps, means_tests, adapting)
_BESIDE_THE_CODE = Path(__file__).with_name("__pycache__")
# No path holds a NaN or an infinity, and reordering arithmetic moves a result by far less than a won.
_OPTIONS = {"error_model": "numpy", "fastmath": True}


class Kernel(NamedTuple):
    """The functions of `paths`, each compiled or read from disk on its first call."""

    live_paths: Callable[..., None]
    percentiles: Callable[..., int]


_loading = threading.Lock()
_loaded: list[Kernel] = []


def load(spare_folder: Path | None = None, on_compile: Callable[[], object] = lambda: None) -> Kernel:
    """The compiled code is kept in `spare_folder` if the install is read-only."""
    with _loading:
        if not _loaded:
            folder = cache_folder(spare_folder)
            discard_if_damaged(folder)
            if not any(folder.glob("*/*.nbc")):
                on_compile()
            _loaded.append(_compile(folder))
    return _loaded[0]


def cache_folder(spare_folder: Path | None) -> Path:
    """Named after every file that the kernel is made from, since Numba itself notices edits to only one."""
    files = [inspect.getfile(module) for module in (*_RULES, *_STEPS, layout, rows, paths)] + [__file__]
    digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:16]
    name = f"kernel-{sys.implementation.cache_tag}-numba{version('numba')}-{digest}"
    writable = os.access(_BESIDE_THE_CODE if _BESIDE_THE_CODE.exists() else _BESIDE_THE_CODE.parent, os.W_OK)
    return (_BESIDE_THE_CODE if writable or not spare_folder else spare_folder) / name


def discard_if_damaged(folder: Path) -> bool:
    """Numba checks nothing, and would run damaged machine code. So each file has its digest beside it."""
    damaged = False
    for file in folder.glob("*/*.nb[ci]"):
        with suppress(FileNotFoundError):  # another process is writing it
            damaged |= _seal_of(file).read_bytes() != hashlib.sha256(file.read_bytes()).digest()
    if damaged:
        shutil.rmtree(folder, ignore_errors=True)
    return damaged


def _seal_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.sha256")


def _sealing(function: Any, folder: Path) -> Callable[..., Any]:
    def call(*arguments: object) -> Any:
        give_way()
        known = len(function.overloads)
        result = function(*arguments)
        if len(function.overloads) > known and function.stats.cache_misses:
            for file in folder.glob("*/*.nb[ci]"):
                with suppress(OSError):
                    _seal_of(file).write_bytes(hashlib.sha256(file.read_bytes()).digest())
        return result

    return call


def _compile(folder: Path) -> Kernel:
    import numba
    from numba.extending import register_jitable

    rows.teach_numba()
    for module in (*_RULES, *_STEPS):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(forceinline=True, **_OPTIONS)(function)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
        return Kernel(*(_sealing(compiled(it), folder) for it in (paths.live_paths, paths.percentiles)))
    finally:
        numba.config.CACHE_DIR = usual
