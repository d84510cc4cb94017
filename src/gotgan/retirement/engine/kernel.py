"""Has the kernel compiled once, keeps the machine code on disk, and calls it."""

import ctypes
import hashlib
import os
import shutil
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import numpy as np

from gotgan.retirement.engine import layout

ENTRY = "live_paths"
_HERE = Path(__file__).parent
_LAW = ("scales", "tax", "basic_pension", "health", "national_pension", "livelihood")
SOURCES = (*sorted(_HERE.glob("*.py")), *(_HERE.parents[1] / "law" / f"{name}.py" for name in _LAW))

_BESIDE_THE_CODE = _HERE / "__pycache__"
_SEAL = hashlib.sha256().digest_size


class Build(NamedTuple):
    precision: str
    lanes: int
    keeps_ledger: bool = False
    drawn_lives: bool = True  # or else the same on every path, which makes most of a year's income so too
    tiers: tuple[int, ...] = layout.TIERS


QUICK, EXACT = Build("float32", 64), Build("float64", 1, keeps_ledger=True)  # for the random paths, and the steady one

Entry = Callable[..., None]  # `paths` has its arguments. It lets go of the GIL

_loading = threading.Lock()
_loaded: dict[Build, Entry] = {}


def load(build: Build, spare_folder: Path | None = None, on_compile: Callable[[], object] = lambda: None) -> Entry:
    """The machine code is kept in `spare_folder` if the install is read-only."""
    if build in _loaded:  # which must not wait while another is compiled
        return _loaded[build]
    with _loading:
        if build not in _loaded:
            folder = cache_folder(spare_folder)
            if (code := _read(folder / _name(build))) is None:
                if build.lanes > 1:  # one lane takes under a second
                    on_compile()
                code = _compile(build, folder)
            _loaded[build] = _link(build, code)
    return _loaded[build]


def cache_folder(spare_folder: Path | None) -> Path:
    """Named after the processor, and every file that the kernel is made from."""
    llvm = _llvm()
    made_for = f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"
    digest = hashlib.sha256(b"".join([made_for.encode(), *(file.read_bytes() for file in SOURCES)]))
    name = f"kernel-llvmlite{llvmlite.__version__}-{digest.hexdigest()[:16]}"
    writable = os.access(_BESIDE_THE_CODE if _BESIDE_THE_CODE.exists() else _BESIDE_THE_CODE.parent, os.W_OK)
    return (_BESIDE_THE_CODE if writable or not spare_folder else spare_folder) / name


def discard_if_damaged(folder: Path) -> bool:
    if damaged := any(_read(file) is None for file in folder.glob("*.o")):
        shutil.rmtree(folder, ignore_errors=True)
    return damaged


def host() -> Any:
    llvm = _llvm()
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features()
    if "avx2" in features:
        features["prefer-256-bit"] = False  # or LLVM would use half of an Intel processor's vectors
    return target.create_target_machine(llvm.get_host_cpu_name(), features.flatten(), 3, jit=True)


def _llvm() -> Any:
    import llvmlite.binding  # slow, and a diagnosis alone has no need of it

    return llvmlite.binding


def _name(build: Build) -> str:
    return "-".join(map(str, (*build[:-1], *build.tiers))) + ".o"


def _read(file: Path) -> bytes | None:
    """Damaged machine code would run all the same, so a file ends with its digest."""
    with suppress(OSError):
        sealed = file.read_bytes()
        if hashlib.sha256(sealed[:-_SEAL]).digest() == sealed[-_SEAL:]:
            return sealed[:-_SEAL]
    return None


def _compile(build: Build, folder: Path) -> bytes:
    from gotgan.retirement.engine.compiler import optimised  # which few runs need

    code: bytes = host().emit_object(optimised(build))
    with suppress(OSError):  # on a full disk it is compiled again next time
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = folder / uuid.uuid4().hex
        unfinished.write_bytes(code + hashlib.sha256(code).digest())
        unfinished.replace(folder / _name(build))
    return code


def _link(build: Build, code: bytes) -> Entry:
    llvm = _llvm()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    array, real = ctypes.c_void_p, np.ctypeslib.as_ctypes_type(np.dtype(build.precision))
    signature = ctypes.CFUNCTYPE(None, *[array] * 12, real, *[ctypes.c_ssize_t] * 7)
    entry: Any = signature(engine.get_function_address(ENTRY))
    entry.engine = engine  # which owns the code
    return entry  # type: ignore[no-any-return]
