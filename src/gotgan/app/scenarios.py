"""Saved scenarios."""

from gotgan.advice.scenarios.service import Scenarios
from gotgan.app.core import App, wired
from gotgan.app.storage import database


@wired
def scenarios(app: App) -> Scenarios:
    return Scenarios(database(app))
