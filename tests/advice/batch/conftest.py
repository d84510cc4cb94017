from tests.support.callers import command

__all__ = ["command"]
