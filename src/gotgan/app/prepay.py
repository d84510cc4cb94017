"""The card prepayment agent."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic import Field

from gotgan.app.core import App, wired
from gotgan.app.llm import gateway
from gotgan.app.runs import runs
from gotgan.app.settings import SettingsGroup
from gotgan.app.storage import database
from gotgan.app.turns import TurnSettings, turns
from gotgan.prepay import store
from gotgan.storage.db import utc_now
from gotgan.storage.runs.model import Run

if TYPE_CHECKING:
    from gotgan.prepay.service import PrepayAgent


class PrepaySettings(SettingsGroup):
    proposal_seconds: float = Field(300, gt=0, description="How long a proposed prepayment can be confirmed")


@wired
def prepay(app: App) -> "PrepayAgent":
    from gotgan.prepay.service import PrepayAgent  # LangGraph is slow to import, and sweeping needs none

    return PrepayAgent(
        database(app),
        turns(app),
        runs(app),
        gateway(app),
        proposal_seconds=app.settings(PrepaySettings).proposal_seconds,
        idle_seconds=app.settings(TurnSettings).conversation_idle_seconds,
    )


def forget_idle_sessions(app: App) -> int:
    idle = timedelta(seconds=app.settings(TurnSettings).conversation_idle_seconds)
    with database(app).write() as connection:
        return store.forget_sessions(connection, idle_since=utc_now() - idle)


def recompute(app: App, run: Run) -> dict[str, Any]:
    from gotgan.prepay import service

    return service.recompute(run)
