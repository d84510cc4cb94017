from testbed.callers import command

__all__ = ["command"]
