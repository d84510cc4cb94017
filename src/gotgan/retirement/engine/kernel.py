"""Has the kernel compiled once, keeps the machine code on disk, and calls it. Running it needs no Numba."""

import ctypes
import hashlib
import inspect
import os
import shutil
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import numpy as np

from gotgan.law import basic_pension, health, national_pension, scales, tax
from gotgan.retirement.engine import adapting, bands, layout, means_tests, paths, steps

COMPILED = (scales, tax, basic_pension, health, national_pension, steps, means_tests, adapting, paths, bands)
ENTRY = "live_paths"

_BESIDE_THE_CODE = Path(__file__).with_name("__pycache__")
_COMPILER = Path(__file__).with_name("compiler.py")
_SEAL = hashlib.sha256().digest_size


class Build(NamedTuple):
    precision: str
    lanes: int
    tiers: tuple[int, ...] = layout.TIERS


QUICK, EXACT = Build("float32", 64), Build("float64", 1)  # for the random paths, and for the steady one

Entry = Callable[..., None]  # `compiler` has its arguments. It lets go of the GIL

_loading = threading.Lock()
_loaded: dict[Build, Entry] = {}


def load(build: Build, spare_folder: Path | None = None, on_compile: Callable[[], object] = lambda: None) -> Entry:
    """The machine code is kept in `spare_folder` if the install is read-only."""
    with _loading:
        if build not in _loaded:
            folder = cache_folder(spare_folder)
            code = _read(folder / _name(build))
            if code is None:
                on_compile()
                usual = (it._replace(tiers=build.tiers) for it in (QUICK, EXACT))
                builds = [build, *(it for it in usual if it != build and not _read(folder / _name(it)))]
                with ThreadPoolExecutor() as pool:
                    code, *_ = pool.map(lambda it: _compile(it, folder), builds)
            _loaded[build] = _link(build, code)
    return _loaded[build]


def cache_folder(spare_folder: Path | None) -> Path:
    """Named after the processor, and every file that the kernel is made from."""
    llvm = _llvm()
    files = [*map(inspect.getfile, (*COMPILED, layout)), str(_COMPILER), __file__]
    made_for = f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"
    digest = hashlib.sha256(b"".join([made_for.encode(), *(Path(file).read_bytes() for file in files)]))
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
        # A gather is slower than one load after another, and LLVM would use half of an Intel processor's vectors.
        features.update({"prefer-no-gather": True, "prefer-no-scatter": True, "prefer-256-bit": False})
    return target.create_target_machine(llvm.get_host_cpu_name(), features.flatten(), 3, jit=True)


def _llvm() -> Any:
    import llvmlite.binding  # slow, and a diagnosis alone has no need of it

    return llvmlite.binding


def _name(build: Build) -> str:
    return "-".join(map(str, (build.precision, build.lanes, *build.tiers))) + ".o"


def _read(file: Path) -> bytes | None:
    """Damaged machine code would run all the same, so a file ends with its digest."""
    with suppress(OSError):
        sealed = file.read_bytes()
        if hashlib.sha256(sealed[:-_SEAL]).digest() == sealed[-_SEAL:]:
            return sealed[:-_SEAL]
    return None


def _compile(build: Build, folder: Path) -> bytes:
    command = [sys.executable, "-P", "-m", f"{__package__}.compiler", *_name(build).removesuffix(".o").split("-")]
    settings = {name: it for name, it in os.environ.items() if not name.startswith("NUMBA_")}
    settings |= {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    code = subprocess.run(command, env=settings, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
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
    signature = ctypes.CFUNCTYPE(None, *[array] * 3, real, *[array] * 11, *[ctypes.c_ssize_t] * 7)
    entry: Any = signature(engine.get_function_address(ENTRY))
    entry.engine = engine  # which owns the code
    return entry  # type: ignore[no-any-return]
