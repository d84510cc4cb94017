"""Saved scenarios."""

from gotgan.app.core import App, wired
from gotgan.app.storage import database
from gotgan.scenarios.service import Scenarios


@wired
def scenarios(app: App) -> Scenarios:
    return Scenarios(database(app))
