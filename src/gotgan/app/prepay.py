"""The card prepayment agent."""

from typing import Any

from pydantic import Field

from gotgan.app.core import App, wired
from gotgan.app.llm import gateway
from gotgan.app.runs import runs
from gotgan.app.storage import database
from gotgan.app.turns import TurnSettings, turns
from gotgan.prepay import service
from gotgan.runs.model import Run
from gotgan.settings import SettingsGroup


class PrepaySettings(SettingsGroup):
    proposal_seconds: float = Field(300, gt=0, description="How long a proposed prepayment can be confirmed")


@wired
def prepay(app: App) -> service.PrepayAgent:
    return service.PrepayAgent(
        database(app),
        turns(app),
        runs(app),
        gateway(app),
        proposal_seconds=app.settings(PrepaySettings).proposal_seconds,
        idle_seconds=app.settings(TurnSettings).conversation_idle_seconds,
    )


def recompute(app: App, run: Run) -> dict[str, Any]:
    return service.recompute(run)
