"""Reading people's files."""

from gotgan.app.clock import today
from gotgan.app.core import App, wired
from gotgan.app.storage import households
from gotgan.importers.service import Importer


@wired
def importer(app: App) -> Importer:
    return Importer(households(app), today)
