"""The stored households."""

from gotgan.app.core import App, wired
from gotgan.app.database import database
from gotgan.household.service import Households


@wired
def households(app: App) -> Households:
    return Households(database(app))
