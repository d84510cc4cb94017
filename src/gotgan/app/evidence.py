"""The evidence graph's store."""

from gotgan.app.core import App, wired
from gotgan.app.storage import database
from gotgan.evidence.service import Evidence
from gotgan.evidence.store import SqlEvidence


@wired
def evidence(app: App) -> Evidence:
    return Evidence([SqlEvidence(database(app))])
