"""Everything worth checking before serving: the installation itself, then the servers behind it."""

import difflib
import importlib
import os
import pkgutil
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import gotgan.app
from gotgan.admin.operations.checks import Finding, Probe, Prober, Report, State, wording
from gotgan.app.access import access, in_production, keyring
from gotgan.app.batch import BatchSettings, temporal
from gotgan.app.core import App
from gotgan.app.law import law
from gotgan.app.operations import dependencies
from gotgan.app.settings import SettingsGroup
from gotgan.base.errors import BadInput, Problem, Unavailable
from gotgan.base.messages import Text
from gotgan.storage.db import utc_now

_PATIENCE_SECONDS = 30
_LOW_SPACE_BYTES = 2**30


def examine(app: App) -> Report:
    """Stops at bad settings or an unusable folder, since every later probe would only repeat them."""
    basics = [Probe("settings", partial(_settings, app), State.DOWN), Probe("home", partial(_home, app), State.DOWN)]
    first = Prober(basics, patience_seconds=_PATIENCE_SECONDS).report()
    if first.status is State.DOWN:
        return first
    own = [Probe("law", partial(_law, app), State.DOWN), Probe("access", partial(_access, app), State.DOWN)]
    servers = dependencies(app, needed=["database", "conversations", *["evidence"] * in_production(app)])
    if app.settings(BatchSettings).temporal_address:
        servers.append(Probe("batch", partial(_batch, app), State.DEGRADED))
    probes = [replace(probe, look=partial(_naming_the_cause, probe)) for probe in own + servers]
    return Prober(basics + probes, patience_seconds=_PATIENCE_SECONDS).report()


def _naming_the_cause(probe: Probe) -> Finding:
    """A caller is told to try again; the operator needs the server's own words, such as a refused password."""
    try:
        return probe.look()
    except Unavailable as error:
        cause = getattr(error.__cause__, "orig", error.__cause__)
        own_words = [Text.verbatim(str(cause)[:300])] if cause else []
        return probe.failure, Text.join("\n    ", [error.text, *own_words])


def setting_names() -> set[str]:
    fields = {name for group in _settings_groups() for name in group.model_fields}
    return {f"GOTGAN_{name.upper()}" for name in (*fields, "language")}  # the command reads that one itself


def unknown_settings(names: Iterable[str]) -> list[Text]:
    known = setting_names()
    return [_unknown(name, known) for name in sorted(set(names) - known)]


def _settings_groups() -> list[type[SettingsGroup]]:
    for module in pkgutil.iter_modules(gotgan.app.__path__):
        importlib.import_module(f"gotgan.app.{module.name}")
    return SettingsGroup.__subclasses__()


def _settings(app: App) -> Finding:
    problems: list[Problem] = []
    for group in _settings_groups():
        try:
            app.settings(group)
        except BadInput as error:
            problems += error.problems
    unknown = unknown_settings(name for name in os.environ if name.startswith("GOTGAN_"))
    if remarks := [problem.text for problem in problems] + unknown:
        return State.DOWN if problems else State.DEGRADED, Text.join("; ", remarks)
    return State.OK, wording("settings_valid")


def _unknown(name: str, known: set[str]) -> Text:
    near = difflib.get_close_matches(name, known, n=1, cutoff=0.85)
    return wording("misspelt_setting", name=name, meant=near[0]) if near else wording("unknown_setting", name=name)


def _home(app: App) -> Finding:
    try:
        tempfile.TemporaryFile(dir=app.home).close()
    except OSError as error:
        return State.DOWN, wording("unwritable", cause=error.strerror or "")
    free = shutil.disk_usage(app.home).free
    detail = wording("free_space", path=str(app.home), gigabytes=f"{free / 2**30:.1f}")
    return State.DEGRADED if free < _LOW_SPACE_BYTES else State.OK, detail


def _law(app: App) -> Finding:
    return State.OK, Text.verbatim(law(app).version)


def _batch(app: App) -> Finding:
    cluster = temporal(app)
    workers = cluster.workers() if cluster else 0
    return State.OK if workers else State.DEGRADED, wording("workers", count=workers)


def _access(app: App) -> Finding:
    if not in_production(app) and not access(app).guarded():
        return State.OK, wording("no_keys")
    access(app).insist_on_keys()
    return State.OK, wording("keys", count=sum(key.is_live(utc_now()) for key in keyring(app).listed()))
