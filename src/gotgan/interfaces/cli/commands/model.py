import typer

from gotgan.interfaces.cli import terminal

command = typer.Typer(help="Switch the language model on or off, for every process on this database.")


@command.command()
def on(as_json: terminal.JsonFlag = False) -> None:
    """Let the configured model read questions and word answers."""
    _show(as_json, turn=True)


@command.command()
def off(as_json: terminal.JsonFlag = False) -> None:
    """Stop all calls to the model now, without a restart. Answers go on, in code's own words."""
    _show(as_json, turn=False)


@command.command()
def status(as_json: terminal.JsonFlag = False) -> None:
    """Show the switch and the configured model."""
    _show(as_json, turn=None)


def _show(as_json: bool, turn: bool | None) -> None:
    from gotgan.app.guards import gateway

    with terminal.open_app() as app:
        if turn is not None:
            gateway(app).switch.turn(on=turn)
        now = gateway(app).status()
    if as_json:
        terminal.print_json(now.document())
    else:
        typer.echo(terminal.say(now.text))
