"""Reading people's files."""

from gotgan.app.core import App, wired
from gotgan.app.household import households
from gotgan.base.clock import today
from gotgan.importers.service import Importer


@wired
def importer(app: App) -> Importer:
    return Importer(households(app), today)
