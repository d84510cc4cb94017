"""The runs, evidence graphs and conversations kept in the database or beside it."""

from functools import partial
from typing import TYPE_CHECKING

from gotgan.app.core import App, wired
from gotgan.app.database import database as database
from gotgan.app.settings import revealed
from gotgan.base.errors import needing_extra
from gotgan.storage.audit.witness import reply_witness, witness_results
from gotgan.storage.evidence.service import OUTBOX_TOPIC, Evidence
from gotgan.storage.evidence.store import SqlEvidence
from gotgan.storage.runs.artifacts import Artifacts
from gotgan.storage.runs.leases import Heartbeat
from gotgan.storage.runs.outbox import Outbox
from gotgan.storage.runs.parameters import ParameterArchive
from gotgan.storage.runs.service import Runs
from gotgan.storage.turns import Turns, TurnStore
from gotgan.storage.turns.sql import SqlTurnStore, stamp_of

if TYPE_CHECKING:
    from gotgan.storage.turns.redis import RedisTurnStore

_SLOWEST_TURN_SECONDS = 60


@wired
def heartbeat(app: App) -> Heartbeat:
    beating = Heartbeat(app.settings.run_lease_seconds)
    app.on_close(beating.stop)
    return beating


@wired
def runs(app: App) -> Runs:
    return Runs(database(app), heartbeat(app), [witness_results])


@wired
def artifacts(app: App) -> Artifacts:
    return Artifacts(database(app))


@wired
def parameter_archive(app: App) -> ParameterArchive:
    return ParameterArchive(database(app))


@wired
def outbox(app: App) -> Outbox:
    return Outbox(database(app), heartbeat(app), {OUTBOX_TOPIC: evidence(app).write_deferred})


@wired
def evidence(app: App) -> Evidence:
    local, settings = SqlEvidence(database(app)), app.settings
    if settings.neo4j_url is None:
        return Evidence(local)
    with needing_extra("neo4j"):
        from gotgan.storage.evidence.graph_server import Neo4jEvidence, connect
    password = revealed(settings.neo4j_password)
    server = Neo4jEvidence(settings.neo4j_url, settings.neo4j_user, password, settings.neo4j_database, local.stamps)
    app.on_close(server.close)
    return connect(local, server, may_fall_back=not settings.in_production)


@wired
def turn_store(app: App) -> TurnStore:
    return redis(app) or SqlTurnStore(database(app), **_turn_times(app))


@wired
def redis(app: App) -> "RedisTurnStore | None":
    if (url := revealed(app.settings.redis_url)) is None:
        return None
    with needing_extra("redis"):
        from gotgan.storage.turns.redis import RedisTurnStore
    store = RedisTurnStore(url, partial(stamp_of, database(app)), **_turn_times(app))
    app.on_close(store.close)
    return store


@wired
def turns(app: App) -> Turns:
    # Long enough to outwait both a dead holder's lease and a slow turn.
    wait_seconds = heartbeat(app).lease_seconds + _SLOWEST_TURN_SECONDS
    store = turn_store(app)
    in_sql = isinstance(store, SqlTurnStore)
    witness = reply_witness(database(app), flush=not in_sql)  # in SQL, the reply's commit flushes the audit record too

    def result_of(run_id: int) -> bytes:
        result = runs(app).result_text(run_id)
        return result if in_sql else b""  # Redis may outlive a database that is restored

    return Turns(store, heartbeat(app), wait_seconds=wait_seconds, witness=witness, result_of=result_of)


def _turn_times(app: App) -> dict[str, float]:
    return {"lease_seconds": heartbeat(app).lease_seconds, "idle_seconds": app.settings.conversation_idle_seconds}
