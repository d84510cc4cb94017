import typer

from gotgan.interfaces.cli import terminal


def command(as_json: terminal.JsonFlag = False) -> None:
    """Check the settings, the data folder and each configured server. Exits 1 if Gotgan could not serve."""
    from gotgan.admin.operations.checks import State
    from gotgan.app.admin import examine
    from gotgan.base.telemetry import unlogged

    with terminal.open_app() as app, unlogged():
        report = examine(app)
    if as_json:
        terminal.print_json(report.document())
    else:
        for check in report.checks:
            typer.echo(terminal.say(check.line))
    raise typer.Exit(1 if report.status is State.DOWN else 0)
