"""The `gotgan` command."""

from gotgan.interfaces.cli.root import main

__all__ = ["main"]
