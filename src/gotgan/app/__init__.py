"""Wiring: the only code that reads settings. Each module builds one feature's services, on first use."""

from gotgan.app.core import App, wired

__all__ = ["App", "wired"]
