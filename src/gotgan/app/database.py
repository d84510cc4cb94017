"""The SQL database. It stands apart so that an import does not wait for what is kept in it."""

from gotgan.app.core import App, wired
from gotgan.app.settings import revealed
from gotgan.storage.db import Database


@wired
def database(app: App) -> Database:
    opened = Database(revealed(app.settings.database_url) or app.home / "gotgan.db")
    app.on_close(opened.close)
    return opened
