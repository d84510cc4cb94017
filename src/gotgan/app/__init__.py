"""Wiring: the only code that reads settings. Each module builds the services of the folder of its name, on first use.

A slow import stands inside the function that needs it, so that a command loads only what it uses.
"""

from gotgan.app.core import App, wired

__all__ = ["App", "wired"]
