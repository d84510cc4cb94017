from itertools import islice
from typing import Annotated

import typer

from gotgan import batch as package
from gotgan.cli import terminal
from gotgan.messages import Catalog

_text = Catalog(package.__file__)

_IN_ONE_TRANSACTION = 1_000


def command(
    count: Annotated[int, typer.Argument(min=1, max=10_000_000, help="How many.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same households.")] = 0,
) -> None:
    """Add invented customers, marked as synthetic."""
    from gotgan.app.clock import today
    from gotgan.app.storage import households
    from gotgan.batch.samples import sample_households

    invented = sample_households(count, today(), seed)
    with terminal.open_app() as app:
        while some := list(islice(invented, _IN_ONE_TRANSACTION)):
            households(app).create_synthetic(some)
    typer.echo(terminal.say(_text("sampled", count=f"{count:,}")))
