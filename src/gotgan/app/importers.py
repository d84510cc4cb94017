"""Reading people's files, and the other sources of a household."""

from gotgan.app.core import App, wired
from gotgan.app.household import households
from gotgan.base.clock import today
from gotgan.importers.service import Importer
from gotgan.importers.sources import Sources


@wired
def importer(app: App) -> Importer:
    return Importer(households(app), today)


@wired
def sources(app: App) -> Sources:
    return Sources(households(app), today)
