"""The probes of the servers that Gotgan depends on."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, cast

from gotgan.admin.operations.checks import Finding, Probe, Prober, State, wording
from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.llm import gateway
from gotgan.app.runs import outbox
from gotgan.app.statutes import statutes
from gotgan.app.storage import database
from gotgan.app.turns import turn_store
from gotgan.base.messages import Text
from gotgan.storage.turns.sql import SqlTurnStore

if TYPE_CHECKING:
    from gotgan.storage.turns.redis import RedisTurnStore

_PATIENCE_SECONDS = 2


@wired
def readiness(app: App) -> Prober:
    return Prober(dependencies(app), patience_seconds=_PATIENCE_SECONDS)


def dependencies(app: App, *, needed: Collection[str] = ("database",)) -> list[Probe]:
    """Only the loss of a `needed` one counts as down: a load balancer would stop every other answer along with it."""
    looks = {
        "database": _database,
        "conversations": _conversations,
        "evidence": _evidence,
        "statutes": _statutes,
        "model": _model,
        "outbox": _outbox,
    }
    return [
        Probe(name, partial(look, app), State.DOWN if name in needed else State.DEGRADED)
        for name, look in looks.items()
    ]


def _outbox(app: App) -> Finding:
    dead = outbox(app).given_up()
    return State.DEGRADED if dead else State.OK, wording("backlog", waiting=outbox(app).waiting(), dead=dead)


def _database(app: App) -> Finding:
    with database(app).read() as connection:
        connection.exec_driver_sql("SELECT 1")
        return State.OK, Text.verbatim(connection.dialect.name)


def _conversations(app: App) -> Finding:
    store = turn_store(app)
    store.look("probe", "probe")
    if isinstance(store, SqlTurnStore):
        return State.OK, Text.verbatim("sql")
    if policy := cast("RedisTurnStore", store).eviction_policy():
        return State.DEGRADED, wording("evicts", policy=policy)
    return State.OK, Text.verbatim("redis")


def _evidence(app: App) -> Finding:
    status = evidence(app).status()
    if status.fell_back:
        return State.DEGRADED, wording("fell_back")
    evidence(app).paths(0)  # no store holds this run, so each is asked
    return State.OK, Text.verbatim(status.backend)


def _statutes(app: App) -> Finding:
    status = statutes(app).status()
    if status.degraded:
        return State.DEGRADED, status.degraded
    return State.OK, wording("articles", backend=status.backend, count=status.articles)


def _model(app: App) -> Finding:
    status = gateway(app).status()
    if status.on:
        gateway(app).ping()
    return State.OK, status.text
