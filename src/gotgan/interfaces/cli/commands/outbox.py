import typer

from gotgan.interfaces.cli import terminal

command = typer.Typer(help="Work that follows a run, such as writing its evidence graph.")


@command.command("list")
def list_(as_json: terminal.JsonFlag = False) -> None:
    """Show how much is waiting, and each dead letter with its cause."""
    from gotgan.admin.operations.checks import wording
    from gotgan.app.storage import outbox

    with terminal.open_app() as app:
        waiting, dead = outbox(app).waiting(), outbox(app).dead_letters()
    if as_json:
        terminal.print_json({"waiting": waiting, "dead_letters": [letter.document() for letter in dead]})
        return
    for it in dead:
        line = wording("dead_letter", run_id=it.run_id, topic=it.topic, attempts=it.attempts, cause=it.error.message)
        typer.echo(terminal.say(line))
    typer.echo(terminal.say(wording("backlog", waiting=waiting, dead=len(dead))))


@command.command()
def retry() -> None:
    """Give the dead letters fresh attempts, and do all that is due now."""
    from gotgan.admin.operations.checks import wording
    from gotgan.app.storage import outbox

    with terminal.open_app() as app:
        revived = outbox(app).retry_dead_letters()
        typer.echo(terminal.say(wording("retried", revived=revived, finished=outbox(app).drain())))
