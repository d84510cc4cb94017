"""The retirement chat."""

from typing import TYPE_CHECKING

from gotgan.advice.supervisor.dialogue import Dialogue
from gotgan.advice.supervisor.turn import RetirementChat
from gotgan.app.advice import plans, supervisor
from gotgan.app.core import App, wired
from gotgan.app.guards import compliance, gateway
from gotgan.app.storage import database, turns
from gotgan.storage.turns.turnstile import Turnstile

if TYPE_CHECKING:
    from gotgan.importers.sources import Sources

_PATIENCE_SECONDS = 0.25  # a few plain what-ifs; a solver takes longer, and then shares the processor


@wired
def chat(app: App) -> RetirementChat:
    dialogue = Dialogue(supervisor(app), compliance(app), lambda: _sources(app), lambda *whose: plans(app).plan(*whose))
    waits_for_a_model = gateway(app).endpoint is not None
    at_once = 1 if database(app).is_sqlite else 2  # one computes while the other waits for the server
    turnstile = Turnstile(at_once, 0 if waits_for_a_model else _PATIENCE_SECONDS)
    return RetirementChat(supervisor(app), dialogue, turns(app), turnstile)


def _sources(app: App) -> "Sources":
    from gotgan.app.importers import sources

    return sources(app)
