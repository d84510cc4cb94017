"""Statutes by article: reading them, citing them, and finding them from a lay question."""

from gotgan.guards.statutes.results import Added, Citation, Found, Hit, LibraryStatus
from gotgan.guards.statutes.service import Library

__all__ = ["Added", "Citation", "Found", "Hit", "Library", "LibraryStatus"]
