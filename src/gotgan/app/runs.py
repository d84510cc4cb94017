"""Runs, their leases, and the work that follows them."""

from gotgan.app.audit import witness_results
from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.settings import Settings
from gotgan.app.storage import database
from gotgan.storage.evidence.service import OUTBOX_TOPIC
from gotgan.storage.runs.artifacts import Artifacts
from gotgan.storage.runs.leases import Heartbeat
from gotgan.storage.runs.outbox import Outbox
from gotgan.storage.runs.parameters import ParameterArchive
from gotgan.storage.runs.service import Runs


@wired
def heartbeat(app: App) -> Heartbeat:
    beating = Heartbeat(app.settings(Settings).run_lease_seconds)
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
