from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import importing, terminal

command = typer.Typer(help="The survey figures that households are compared with.")


@command.command()
def build(file: Annotated[Path, typer.Argument(help="KLoSA's light file (Lt09), as Excel or CSV.")]) -> None:
    """Recompute the peer quartiles from your own KLoSA download, for use in place of the built-in ones."""
    from gotgan.base.messages import Catalog
    from gotgan.health.policy import KLOSA_FILE
    from gotgan.importers.klosa import build_peers
    from gotgan.importers.uploads import read_paths

    table = build_peers(read_paths([file])[0])
    with terminal.open_app() as app:
        importing.write_file(app.home / KLOSA_FILE, table.content, force=True)
    built = Catalog(importing.__file__, "importing.toml")("peers_built", people=table.people, rows=table.rows)
    typer.echo(terminal.say(built))
