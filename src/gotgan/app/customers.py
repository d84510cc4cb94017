"""Finding, exporting and erasing customers."""

from gotgan.admin.customers.directory import Directory
from gotgan.admin.customers.dossiers import Dossiers
from gotgan.app.access import keyring
from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.runs import artifacts
from gotgan.app.storage import database, households
from gotgan.app.turns import turns


@wired
def directory(app: App) -> Directory:
    return Directory(database(app))


@wired
def dossiers(app: App) -> Dossiers:
    return Dossiers(
        database(app), directory(app), households(app), artifacts(app), evidence(app), turns(app), keyring(app)
    )
