import sys
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal

command = typer.Typer(help="List, label, export and erase customers.")

_Id = Annotated[int | None, typer.Argument(help="A customer's id.")]
_ExternalId = Annotated[str | None, typer.Option(help="The caller's own id for them, or a card chat's customer_ref.")]


@command.command("list")
def list_(
    search: Annotated[str | None, typer.Argument(help="An id, or part of a label or an external id.")] = None,
    before: Annotated[int | None, typer.Option(min=1, max=2**63 - 1, help="Only ids below this.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 50,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List customers, newest first."""
    from gotgan.app.admin import directory

    with terminal.open_app() as app:
        page = directory(app).page(search, before, limit)
    if as_json:
        terminal.print_json(page.document())
    else:
        typer.echo("\n".join(map(terminal.say, page.lines)))


@command.command()
def label(
    customer: Annotated[int, typer.Argument(help="A customer's id.")],
    words: Annotated[str, typer.Argument(metavar="LABEL", help='"" removes it.')],
) -> None:
    """Name a customer in lists."""
    from gotgan.admin.customers.directory import Label
    from gotgan.app.admin import directory
    from gotgan.base.validation import parse

    with terminal.open_app() as app:
        typer.echo(terminal.say(directory(app).set_label(customer, parse(Label, {"label": words}).label).line))


@command.command()
def export(customer: _Id = None, external_id: _ExternalId = None) -> None:
    """Print everything held about a customer, as JSON."""
    from gotgan.admin.customers.directory import identity
    from gotgan.app.admin import exports

    with terminal.open_app() as app:
        sys.stdout.buffer.writelines(exports(app).of(identity(customer, external_id), terminal.language()))
    typer.echo()


@command.command()
def erase(
    customer: _Id = None,
    external_id: _ExternalId = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a customer from every store. It cannot be undone."""
    from gotgan.admin.customers.directory import identity, wording
    from gotgan.admin.customers.scrubbing import catch_up
    from gotgan.app.admin import directory, erasure
    from gotgan.app.storage import database

    who = identity(customer, external_id)
    with terminal.open_app() as app:
        if not yes:
            for customer_id in (name for name in directory(app).names_of(who) if isinstance(name, int)):
                typer.echo(terminal.say(directory(app).get(customer_id).line))
            typer.confirm(terminal.say(wording("confirm")), abort=True)
        erasure(app).erase(who)
        catch_up(database(app))  # no server may be running to do it
    typer.echo(terminal.say(wording("erased")))
