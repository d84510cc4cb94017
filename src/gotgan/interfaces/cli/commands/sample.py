from itertools import islice
from typing import Annotated

import typer

from gotgan.advice import batch as package
from gotgan.base.messages import Catalog
from gotgan.interfaces.cli import terminal

_text = Catalog(package.__file__)

_IN_ONE_TRANSACTION = 1_000


def command(
    count: Annotated[int, typer.Argument(min=1, max=10_000_000, help="How many.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same households.")] = 0,
) -> None:
    """Add invented customers, marked as synthetic."""
    from gotgan.advice.batch.samples import sample_households
    from gotgan.app.household import households
    from gotgan.base.clock import today

    invented = sample_households(count, today(), seed)
    with terminal.open_app() as app:
        while some := list(islice(invented, _IN_ONE_TRANSACTION)):
            households(app).create_synthetic(some)
    typer.echo(terminal.say(_text("sampled", count=f"{count:,}")))
