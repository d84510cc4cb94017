"""The card prepayment agent."""

from typing import TYPE_CHECKING

from gotgan.app.core import App, wired
from gotgan.app.guards import gateway
from gotgan.app.storage import database, runs, turns
from gotgan.prepay.sweeping import sweep_sessions

if TYPE_CHECKING:
    from gotgan.prepay.service import PrepayAgent


@wired
def prepay(app: App) -> "PrepayAgent":
    from gotgan.prepay.service import PrepayAgent  # LangGraph is slow to import, and sweeping needs none

    return PrepayAgent(
        database(app),
        turns(app),
        runs(app),
        gateway(app),
        proposal_seconds=app.settings.proposal_seconds,
        idle_seconds=app.settings.conversation_idle_seconds,
    )


def forget_idle_sessions(app: App) -> int:
    return sweep_sessions(database(app), app.settings.conversation_idle_seconds)
