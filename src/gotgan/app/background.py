"""What a long-lived process does besides answering."""

from gotgan.app.core import App
from gotgan.app.runs import outbox, runs
from gotgan.app.turns import turns
from gotgan.runs.housekeeper import Chore, Housekeeper


def housekeeper(app: App) -> Housekeeper:
    return Housekeeper(
        [
            Chore("outbox", 0.5, outbox(app).drain),
            Chore("abandoned_runs", 1, runs(app).fail_abandoned),
            Chore("idle_conversations", 300, turns(app).sweep),
        ]
    )
