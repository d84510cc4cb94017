from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    days: Annotated[int | None, typer.Option(min=1, max=36_500, help="In place of GOTGAN_RETENTION_DAYS.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete the runs and replies that are past their period. Households stay, and the audit chains still verify."""
    from gotgan.admin.customers.scrubbing import catch_up
    from gotgan.admin.keeping.backup import wording
    from gotgan.app.admin import retention
    from gotgan.app.storage import database
    from gotgan.base.errors import NotConfigured

    with terminal.open_app() as app:
        if not (days := days or app.settings.retention_days):
            raise NotConfigured(wording("no_period"))
        due = retention(app).due(days)
        typer.echo(terminal.say(wording("due", day=str(due.before.date()), runs=due.runs, replies=due.replies)))
        if not yes:
            typer.confirm(terminal.say(wording("confirm")), abort=True)
        retention(app).expire(days)
        catch_up(database(app))
    typer.echo(terminal.say(wording("expired")))
