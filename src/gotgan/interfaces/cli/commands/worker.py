from gotgan.advice import batch as package
from gotgan.base.errors import NotConfigured
from gotgan.base.messages import Catalog
from gotgan.interfaces.cli import terminal

_text = Catalog(package.__file__)


def command() -> None:
    """Take shards of a batch from Temporal. Run one for each core, on any number of machines."""
    from gotgan.app.advice import shard_work, temporal
    from gotgan.base.telemetry import log_to_stderr

    with terminal.open_app() as app:
        if (cluster := temporal(app)) is None:
            raise NotConfigured(_text("no_temporal"))
        log_to_stderr(app.settings.log_level)
        cluster.serve(shard_work(app.overrides))
