"""The law in use: what ships, and the operator's newer values."""

from gotgan.app.core import App, wired
from gotgan.law import Law


@wired
def law(app: App) -> Law:
    return Law.load(app.settings.law_overlay)
