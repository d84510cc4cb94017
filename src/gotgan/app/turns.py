"""Where conversations are kept."""

from pydantic import Field, SecretStr

from gotgan.app.audit import reply_witness
from gotgan.app.core import App, wired
from gotgan.app.runs import heartbeat
from gotgan.app.settings import SettingsGroup
from gotgan.app.storage import database
from gotgan.base.errors import needing_extra
from gotgan.storage.turns import Turns, TurnStore
from gotgan.storage.turns.sql import SqlTurnStore

_SLOWEST_TURN_SECONDS = 60


class TurnSettings(SettingsGroup):
    redis_url: SecretStr | None = Field(None, description="Keeps conversations in Redis instead of the database")
    conversation_idle_seconds: float = Field(
        24 * 3600, gt=0, description="How long an idle conversation and its message ids are kept"
    )


@wired
def turn_store(app: App) -> TurnStore:
    settings = app.settings(TurnSettings)
    times = {"lease_seconds": heartbeat(app).lease_seconds, "idle_seconds": settings.conversation_idle_seconds}
    if settings.redis_url is None:
        return SqlTurnStore(database(app), **times)
    with needing_extra("redis"):
        from gotgan.storage.turns.redis import RedisTurnStore
    store = RedisTurnStore(settings.redis_url.get_secret_value(), **times)
    app.on_close(store.close)
    return store


@wired
def turns(app: App) -> Turns:
    # Long enough to outwait both a dead holder's lease and a slow turn.
    wait_seconds = heartbeat(app).lease_seconds + _SLOWEST_TURN_SECONDS
    store = turn_store(app)
    witness = reply_witness(app, flush=not isinstance(store, SqlTurnStore))  # in SQL, the reply's commit flushes both
    return Turns(store, heartbeat(app), wait_seconds=wait_seconds, witness=witness)
