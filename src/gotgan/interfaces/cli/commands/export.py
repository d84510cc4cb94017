from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import importing, terminal


class Format(StrEnum):
    YAML = "yaml"
    CSV = "csv"
    FORM = "form"


def command(
    customer: Annotated[int, typer.Argument(help="The customer's id.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The file to write; standard output if left out.")
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help="yaml: the household. csv: its transactions. form: a file to fill in. By default, as --out ends.",
        ),
    ] = None,
    version: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="An earlier version.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Write a stored household as a household file, or its transactions as CSV."""
    from gotgan.app.household import households
    from gotgan.importers import writing

    with terminal.open_app() as app:
        stored = households(app).get(customer, version)
        if form is Format.CSV or (form is None and out and out.suffix.lower() == ".csv"):
            content = writing.transactions_csv(households(app).transactions(stored))
        elif form is Format.FORM:
            content = writing.prefilled_file(stored.household, terminal.language()).encode()
        else:
            content = writing.household_file(stored.household).encode()
    if out:
        importing.write_file(out, content, force)
    else:
        typer.echo(content, nl=False)
