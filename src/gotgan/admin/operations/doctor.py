"""Everything worth checking before serving: the installation itself, then the servers behind it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gotgan.admin.operations.checks import Finding, Probe, Prober, Report, State
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text

_PATIENCE_SECONDS = 30


def examine(basics: list[Probe], the_rest: Callable[[], list[Probe]]) -> Report:
    """Stops at bad settings or an unusable folder, since every later probe would only repeat them."""
    first = Prober(basics, patience_seconds=_PATIENCE_SECONDS).report()
    if first.status is State.DOWN:
        return first
    probes = [replace(probe, look=partial(_naming_the_cause, probe)) for probe in the_rest()]
    return Prober(basics + probes, patience_seconds=_PATIENCE_SECONDS).report()


def _naming_the_cause(probe: Probe) -> Finding:
    """A caller is told to try again; the operator needs the server's own words, such as a refused password."""
    try:
        return probe.look()
    except Unavailable as error:
        cause = getattr(error.__cause__, "orig", error.__cause__)
        own_words = [Text.verbatim(str(cause)[:300])] if cause else []
        return probe.failure, Text.join("\n    ", [error.text, *own_words])
