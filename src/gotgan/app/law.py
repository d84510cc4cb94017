"""The law in use: what ships, and the operator's newer values."""

from pathlib import Path

from pydantic import Field

from gotgan.app.core import App, wired
from gotgan.app.settings import SettingsGroup
from gotgan.law import Law


class LawSettings(SettingsGroup):
    law_overlay: Path | None = Field(None, description="A folder of TOML files with newer legal values")


@wired
def law(app: App) -> Law:
    return Law.load(app.settings(LawSettings).law_overlay)
