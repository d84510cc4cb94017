"""The compliance check."""

from gotgan.app.core import App, wired
from gotgan.app.statutes import statutes
from gotgan.app.storage import database
from gotgan.guards.compliance import Compliance


@wired
def compliance(app: App) -> Compliance:
    return Compliance(database(app), statutes(app))
