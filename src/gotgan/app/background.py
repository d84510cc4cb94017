"""What a long-lived process does besides answering."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gotgan.admin.customers import scrubbing
from gotgan.app.admin import access, keyring, retention
from gotgan.app.core import App
from gotgan.app.prepay import forget_idle_sessions
from gotgan.app.storage import database, evidence, outbox, runs, turns
from gotgan.base.telemetry import describe, log
from gotgan.storage.runs.housekeeper import Chore, Housekeeper


def housekeeper(app: App) -> Housekeeper:
    return Housekeeper(
        [
            Chore("outbox", 0.5, outbox(app).drain),
            Chore("abandoned_runs", 1, runs(app).fail_abandoned),
            Chore("idle_conversations", 300, turns(app).sweep),
            Chore("idle_prepay_sessions", 300, lambda: forget_idle_sessions(app)),
            Chore("expired_tokens", 300, keyring(app).sweep),
        ]
    )


def _slow_chores(app: App) -> Housekeeper:
    """On a thread of their own, so that the outbox does not wait for them."""
    chores = [Chore("scrubbing", 60, lambda: scrubbing.catch_up(database(app)))]
    if days := app.settings.retention_days:
        chores.insert(0, Chore("retention", 6 * 3600, lambda: retention(app).expire(days)))
    return Housekeeper(chores, drains=False)


def check_fit_to_serve(app: App, *, exposed: bool) -> None:
    """Raises if the server must not start. `exposed` means that it binds more than loopback."""
    if exposed or app.settings.in_production:
        access(app).insist_on_keys()
    evidence(app)  # in production, a graph server that is configured must answer
    turns(app)


@contextmanager
def serving(app: App) -> Iterator[None]:
    """A worker's life. Its end drains: the chores are done once more, and then the app is closed."""
    threading.Thread(target=_warm_up, args=(app,), name="warm-up", daemon=True).start()
    with app, housekeeper(app), _slow_chores(app):
        yield


def _warm_up(app: App) -> None:
    """So that the first customer does not wait for the kernel to load."""
    try:
        from gotgan.app.chat import chat
        from gotgan.app.retirement import planner
        from gotgan.chat import understanding

        planner(app).warm_up()
        chat(app)
        understanding.warm_up(planner(app).law)
        gc.freeze()  # what is loaded stays, so no collection need look at it again
    except Exception as error:  # the first request that needs it will say why
        log.warning("warm_up_failed", **describe(error))
