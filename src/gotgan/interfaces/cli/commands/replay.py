from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal

_MOST_SHOWN = 20


def command(run: Annotated[int, typer.Argument(help="A run's id.")], as_json: terminal.JsonFlag = False) -> None:
    """Compute a run again from what it stored. Exits 0 if every figure is equal."""
    from gotgan.app.advice import replays

    with terminal.open_app() as app:
        replayed = replays(app).replay(run)
    if as_json:
        terminal.print_json(replayed.document())
    else:
        typer.echo(terminal.say(replayed.summary))
        for difference in replayed.differences[:_MOST_SHOWN]:
            typer.echo(terminal.say(f"  {difference.place}: {difference.stored} → {difference.recomputed}"))
    raise typer.Exit(0 if replayed.equal else 1)
