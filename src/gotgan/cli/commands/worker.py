from gotgan import batch as package
from gotgan.cli import terminal
from gotgan.errors import NotConfigured
from gotgan.messages import Catalog

_text = Catalog(package.__file__)


def command() -> None:
    """Take shards of a batch from Temporal. Run one for each core, on any number of machines."""
    from gotgan.app.batch import shard_work, temporal
    from gotgan.settings import Settings
    from gotgan.telemetry import log_to_stderr

    with terminal.open_app() as app:
        if (cluster := temporal(app)) is None:
            raise NotConfigured(_text("no_temporal"))
        log_to_stderr(app.settings(Settings).log_level)
        cluster.serve(shard_work(app.overrides))
