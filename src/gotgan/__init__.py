"""Gotgan (곳간): financial advice for Korean households.

The names here are the public Python API; every module below is internal. They load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gotgan.app.library import Gotgan
    from gotgan.base.errors import BadInput, GotganError, NotFound

__all__ = ["BadInput", "Gotgan", "GotganError", "NotFound"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gotgan' has no attribute {name!r}")
    return getattr(importlib.import_module("gotgan.app.library" if name == "Gotgan" else "gotgan.base.errors"), name)
