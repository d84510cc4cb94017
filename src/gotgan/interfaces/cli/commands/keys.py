from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.admin.access.model import Credential, Issued

command = typer.Typer(help="Make and revoke API keys and customers' tokens. The first key closes the API to strangers.")


@command.command()
def create(
    name: Annotated[str, typer.Argument(help="Whose it is. A key of the same name and role continues its chats.")],
    role: Annotated[str, typer.Option(help="service, adviser, auditor, monitor or admin.")],
    days: Annotated[int | None, typer.Option(help="When it expires; never by default.")] = None,
    per_minute: Annotated[int | None, typer.Option(help="Its rate limit; the role's by default.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Make a key. Standard output is its secret, shown this once."""
    from gotgan.admin.access.model import NewKey
    from gotgan.app.admin import keyring
    from gotgan.base.validation import parse

    new = parse(NewKey, {"name": name, "role": role, "days": days, "per_minute": per_minute})
    with terminal.open_app() as app:
        _hand_over(keyring(app).create_key(new), as_json)


@command.command()
def token(
    customer: Annotated[int, typer.Argument(help="A customer's id.")],
    minutes: Annotated[int | None, typer.Option(help="How long it lasts: 15 by default, a day at most.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Make a short-lived token that sees one customer."""
    from gotgan.admin.access.model import NewToken
    from gotgan.app.admin import keyring
    from gotgan.base.validation import parse

    new = parse(NewToken, {} if minutes is None else {"minutes": minutes})
    with terminal.open_app() as app:
        _hand_over(keyring(app).create_token(customer, new), as_json)


@command.command("list")
def list_(
    customer: Annotated[int | None, typer.Option(min=1, max=2**63 - 1, help="This customer's tokens instead.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List the keys, without their secrets."""
    from gotgan.app.admin import keyring

    with terminal.open_app() as app:
        _show(keyring(app).listed(customer), as_json)


@command.command()
def revoke(
    credential_id: Annotated[str, typer.Argument(metavar="ID", help="From `keys list`.")],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Revoke a key with the tokens it asked for, or one token. It holds from the next request, on every server."""
    from gotgan.app.admin import keyring

    with terminal.open_app() as app:
        _show([keyring(app).revoke(credential_id)], as_json)


def _hand_over(issued: "Issued", as_json: bool) -> None:
    if as_json:
        terminal.print_json(issued.document())
    else:
        terminal.complain(issued.notice)
        typer.echo(issued.secret)


def _show(credentials: list["Credential"], as_json: bool) -> None:
    from gotgan.storage.db import utc_now

    if as_json:
        terminal.print_json({"items": [credential.document() for credential in credentials]})
    else:
        for credential in credentials:
            typer.echo(terminal.say(credential.describe(utc_now())))
