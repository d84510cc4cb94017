"""The database and the households in it."""

from gotgan.app.core import App, wired
from gotgan.app.settings import Settings
from gotgan.household.service import Households
from gotgan.storage.db import Database


@wired
def database(app: App) -> Database:
    url = app.settings(Settings).database_url
    opened = Database(url.get_secret_value() if url else app.home / "gotgan.db")
    app.on_close(opened.close)
    return opened


@wired
def households(app: App) -> Households:
    return Households(database(app))
