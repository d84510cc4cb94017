"""The probes of the servers that Gotgan depends on."""

from functools import partial

from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.llm import gateway
from gotgan.app.runs import outbox
from gotgan.app.statutes import statutes
from gotgan.app.storage import database
from gotgan.app.turns import TurnSettings, turn_store
from gotgan.messages import Text
from gotgan.operations.checks import Finding, Probe, Prober, State, wording

_PATIENCE_SECONDS = 2


@wired
def readiness(app: App) -> Prober:
    return Prober(dependencies(app), patience_seconds=_PATIENCE_SECONDS)


def dependencies(app: App, *, without_graph: State = State.DEGRADED) -> list[Probe]:
    return [
        Probe("database", partial(_database, app), State.DOWN),
        Probe("conversations", partial(_conversations, app), State.DOWN),
        Probe("evidence", partial(_evidence, app), without_graph),
        Probe("statutes", partial(_statutes, app), State.DEGRADED),
        Probe("model", partial(_model, app), State.DEGRADED),
        Probe("outbox", partial(_outbox, app), State.DEGRADED),
    ]


def _outbox(app: App) -> Finding:
    dead = len(outbox(app).dead_letters())
    return State.DEGRADED if dead else State.OK, wording("backlog", waiting=outbox(app).waiting(), dead=dead)


def _database(app: App) -> Finding:
    with database(app).read() as connection:
        connection.exec_driver_sql("SELECT 1")
        return State.OK, Text.verbatim(connection.dialect.name)


def _conversations(app: App) -> Finding:
    turn_store(app).look("probe", "probe")
    return State.OK, Text.verbatim("redis" if app.settings(TurnSettings).redis_url else "sql")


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
