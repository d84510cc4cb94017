"""Things that a test needs from outside. Where one is missing the test skips, and in CI it fails.

The reference data is not part of the project, so a bare clone skips those tests even in CI.
"""

import os
import shutil
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("SHARED_DIR", Path(__file__).resolve().parents[2] / "shared"))


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def program(name):
    return shutil.which(name) or missing(f"{name} on PATH")


def shared(relative):
    if not SHARED.is_dir():
        pytest.skip("needs the reference data")
    path = SHARED / relative
    return path if path.exists() else missing(f"the reference data ({relative})")
