"""The `gotgan` command."""

from gotgan.cli.root import main

__all__ = ["main"]
