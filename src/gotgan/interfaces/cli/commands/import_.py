from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import asking, importing, terminal


def command(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Exports, statements and household files, in any mix.")
    ] = None,
    spouse: importing.SpouseOption = None,
    customer: importing.CustomerOption = None,
    password: importing.PasswordOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="With --customer: keep nothing from that customer's earlier files.")
    ] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Store one household from your files, and show what was read."""
    with terminal.open_app() as app:
        imported = importing.import_paths(app, files or [], spouse, customer, password, replace)
        report = (imported if as_json else asking.once_answered(app, imported)).report
    if as_json:
        terminal.print_json(report.document())
    else:
        importing.print_report(report)
