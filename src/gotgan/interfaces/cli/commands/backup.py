from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    out: Annotated[Path, typer.Argument(help="The file to make. It must not exist.")],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Write everything stored to one file. Safe while serving."""
    from gotgan.admin.keeping.backup import back_up, wording
    from gotgan.app.storage import database, evidence, redis

    with terminal.open_app() as app:
        contents = back_up(database(app), evidence(app).server, redis(app), out)
    if as_json:
        terminal.print_json(contents.document())
    else:
        typer.echo(terminal.say(wording("backed_up", path=str(out), **dict(contents))))
