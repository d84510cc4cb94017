"""Somebody else's document is checked for its shape first, so that a fault of our own is never blamed on it."""

import zlib
from functools import cache
from typing import Any, TypeVar
from zipfile import BadZipFile

from pydantic import TypeAdapter

T = TypeVar("T")

UNREADABLE = (ValueError, SyntaxError, BadZipFile, zlib.error, EOFError)  # lxml raises a SyntaxError


def shaped(shape: type[T], document: object) -> T:
    """Raises `ValueError` unless the document has the shape. Keys that the shape does not name are dropped."""
    checked: T = _adapter(shape).validate_python(document)  # type: ignore[arg-type]
    return checked


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
