"""Lets whoever started a long calculation slow it down or stop it, between two of its steps."""

from collections.abc import Callable
from contextvars import ContextVar

LONG_AFTER_STEPS = 20  # a plain what-if takes under ten, and a search for a strategy a thousand

pacer: ContextVar[Callable[[], None] | None] = ContextVar("pacer", default=None)


def give_way() -> None:
    """May wait, or raise. Call it with no lock or transaction held."""
    if pace := pacer.get():
        pace()
