from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    file: Annotated[Path, typer.Argument(help="A backup of this or an earlier version.")],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Restore a backup into an empty data folder or MySQL database. Exits 1 if its audit chains do not verify."""
    from gotgan.admin.keeping.backup import restore, wording
    from gotgan.app.storage import database, redis
    from gotgan.storage.audit.verifier import verify

    with terminal.open_app() as app:
        contents = restore(file, database(app), redis(app), app.home)
        verified = verify(database(app))
    if as_json:
        terminal.print_json(contents.document() | {"verification": verified.document()})
    else:
        lines = [wording("restored", **dict(contents)), *[verified.summary] * bool(verified.records)]
        typer.echo("\n".join(map(terminal.say, lines)))
    raise typer.Exit(0 if verified.intact else 1)
