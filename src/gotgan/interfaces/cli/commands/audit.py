from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal

command = typer.Typer(help="The hash chain of what each customer was shown.")


@command.command()
def verify(
    customer: Annotated[int | None, typer.Option(help="Only this customer.")] = None,
    against: Annotated[
        typer.FileText | None,
        typer.Option(encoding="utf-8-sig", errors="replace", help="A file written earlier by `audit anchor`."),
    ] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Look for altered or missing records and results. Exits 0 if there are none."""
    from gotgan.app.admin import directory
    from gotgan.app.storage import database
    from gotgan.storage.audit import anchors, verifier

    with terminal.open_app() as app:
        subjects = None if customer is None else directory(app).names_of(customer)
        found = verifier.verify(database(app), subjects, anchors.read_anchors(against, against.name) if against else ())
    if as_json:
        terminal.print_json(found.document())
    else:
        for line in (*(fault.message for fault in found.faults), found.summary):
            typer.echo(terminal.say(line))
    raise typer.Exit(0 if found.intact else 1)


@command.command()
def anchor() -> None:
    """Print the head of every chain. Keep it where the database's administrators cannot write."""
    from gotgan.app.storage import database
    from gotgan.storage.audit.anchors import current_anchors

    with terminal.open_app() as app:
        for head in current_anchors(database(app)):
            typer.echo(head.line)


@command.command()
def show(
    customer: Annotated[int | None, typer.Argument(help="A customer's id.")] = None,
    external_id: Annotated[
        str | None, typer.Option(help="Or their external id, or a card chat's customer_ref.")
    ] = None,
) -> None:
    """Print what a customer was shown, verified, as JSON."""
    from gotgan.admin.customers.directory import identity
    from gotgan.app.admin import directory
    from gotgan.app.storage import database
    from gotgan.storage.audit.verifier import verified_trail

    with terminal.open_app() as app:
        names = directory(app).names_of(identity(customer, external_id))
        terminal.print_json(verified_trail(database(app), names).document())
