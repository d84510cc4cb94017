"""Keys, the customer directory, export, erasure and retention, and the probes."""

import os
from collections.abc import Collection
from datetime import timedelta
from typing import TYPE_CHECKING

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.service import Access
from gotgan.admin.access.shares import Shares
from gotgan.admin.operations import looks
from gotgan.admin.operations.checks import Probe, Prober, Report, State
from gotgan.app.core import App, wired
from gotgan.app.guards import gateway, statutes
from gotgan.app.household import households
from gotgan.app.settings import unknown_settings
from gotgan.app.storage import artifacts, database, evidence, outbox, runs, turn_store, turns

if TYPE_CHECKING:
    from gotgan.admin.answers.service import Answers
    from gotgan.admin.customers.directory import Directory
    from gotgan.admin.customers.erasure import Erasure
    from gotgan.admin.customers.exports import Exports
    from gotgan.admin.keeping.retention import Retention

_READINESS_PATIENCE_SECONDS = 2


@wired
def keyring(app: App) -> Keyring:
    return Keyring(database(app), households(app))


@wired
def access(app: App) -> Access:
    return Access(keyring(app), households(app), runs(app), always_guarded=app.settings.in_production)


@wired
def directory(app: App) -> "Directory":
    from gotgan.admin.customers.directory import Directory

    return Directory(database(app))


@wired
def answers(app: App) -> "Answers":
    from gotgan.admin.answers.service import Answers

    return Answers(database(app), directory(app), households(app), runs(app))


@wired
def exports(app: App) -> "Exports":
    from gotgan.admin.customers.exports import Exports

    idle = timedelta(seconds=app.settings.conversation_idle_seconds)
    return Exports(
        database(app), directory(app), households(app), artifacts(app), evidence(app), turns(app), keyring(app), idle
    )


@wired
def erasure(app: App) -> "Erasure":
    from gotgan.admin.customers.erasure import Erasure

    return Erasure(database(app), directory(app), households(app), evidence(app), turns(app))


@wired
def retention(app: App) -> "Retention":
    from gotgan.admin.keeping.retention import Retention

    return Retention(database(app), evidence(app))


@wired
def shares(app: App) -> Shares:
    return Shares()


@wired
def readiness(app: App) -> Prober:
    return Prober(_servers(app, needed=["database"]), patience_seconds=_READINESS_PATIENCE_SECONDS)


def examine(app: App) -> Report:
    """What `gotgan doctor` says."""
    from gotgan.admin.operations.doctor import examine

    unknown = unknown_settings(name for name in os.environ if name.startswith("GOTGAN_"))
    basics = [
        Probe("settings", lambda: looks.at_settings(lambda: app.settings, unknown), State.DOWN),
        Probe("home", lambda: looks.at_home(app.home), State.DOWN),
    ]
    return examine(basics, lambda: _installation(app))


def _installation(app: App) -> list[Probe]:
    from gotgan.app.advice import temporal
    from gotgan.app.law import law

    in_production = app.settings.in_production
    probes = [
        Probe("law", lambda: looks.at_law(law(app).version), State.DOWN),
        Probe("access", lambda: looks.at_access(access(app), keyring(app), in_production=in_production), State.DOWN),
        *_servers(app, needed=["database", "conversations", *["evidence"] * in_production]),
        Probe("integrity", lambda: looks.at_integrity(database(app)), State.DOWN, slow=True),
        Probe("kernel", lambda: looks.at_kernel(app.home), State.DOWN),
    ]
    if app.settings.temporal_address:
        probes.append(Probe("batch", lambda: looks.at_workers(temporal(app)), State.DEGRADED))
    return probes


def _servers(app: App, *, needed: Collection[str]) -> list[Probe]:
    """Only the loss of a `needed` one counts as down: a load balancer would stop every other answer along with it."""
    by_name = {
        "database": lambda: looks.at_database(database(app)),
        "conversations": lambda: looks.at_conversations(turn_store(app)),
        "evidence": lambda: looks.at_evidence(evidence(app)),
        "statutes": lambda: looks.at_statutes(statutes(app)),
        "model": lambda: looks.at_model(gateway(app)),
        "outbox": lambda: looks.at_outbox(outbox(app)),
    }
    return [Probe(name, look, State.DOWN if name in needed else State.DEGRADED) for name, look in by_name.items()]
