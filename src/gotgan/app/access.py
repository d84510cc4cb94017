"""Keys, tokens and the checks on them."""

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.service import Access
from gotgan.app.core import App, wired
from gotgan.app.runs import runs
from gotgan.app.settings import Settings
from gotgan.app.storage import database, households


@wired
def keyring(app: App) -> Keyring:
    return Keyring(database(app), households(app))


@wired
def access(app: App) -> Access:
    return Access(keyring(app), households(app), runs(app), always_guarded=in_production(app))


def in_production(app: App) -> bool:
    return app.settings(Settings).environment == "production"
