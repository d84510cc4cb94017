import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.research.statements.model import Statements

_TITLE_WIDTH, _COLUMN_WIDTH = 28, 13


def command(
    company: Annotated[str, typer.Argument(help="A ticker, a Korean name or code, or a saved SEC companyfacts file.")],
    quarters: Annotated[int, typer.Option(min=1, max=80)] = 12,
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use only what had been filed by this day.")
    ] = None,
    as_json: terminal.JsonFlag = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with each value's working and links.")] = False,
) -> None:
    """A company's quarterly statements, each value traced to its filings."""
    day = as_of.date() if as_of else None
    path = Path(company)
    if path.suffix.lower() in (".json", ".gz") or os.path.isfile(company):  # noqa: PTH113 (`Path.is_file` raises on an overlong name)
        from gotgan.research.statements.saved import saved_statements

        statements = saved_statements(path, quarters, day)
    else:
        from gotgan.app.research import filings

        with terminal.open_app() as app:
            statements = filings(app).statements(company, quarters, day)
    if as_json:
        terminal.print_json(statements.document())
    elif as_csv:
        from gotgan.research.statements.layout import statements_csv

        typer.echo(statements_csv(statements, terminal.language()), nl=False)
    else:
        _show(statements)


def _show(statements: "Statements") -> None:
    """As many tables as it takes to fit the terminal's width."""
    from rich import box
    from rich.table import Table

    from gotgan.research.statements.layout import Scale, breach_lines, groups

    console, scale, say = terminal.console(), Scale(statements), terminal.say
    across = max(1, (console.width - _TITLE_WIDTH) // _COLUMN_WIDTH)
    console.print(say(statements.company), style="bold")
    for stop in reversed(range(len(statements.periods), 0, -across)):
        periods = statements.periods[max(0, stop - across) : stop]
        table = Table(say(scale.unit), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), show_edge=False)
        for period in periods:
            table.add_column(period.heading, justify="right", no_wrap=True)
        for title, items in groups():
            table.add_row(say(title), style="bold")
            for item in items:
                values = (period.items[item.name] for period in periods)
                cells = (("*" if it.state == "derived" else "") + say(scale.cell(item, it)) for it in values)
                table.add_row(f" {say(item.title)}", *cells)
        console.print(table, "")
    console.print(say(scale.legend), style="dim")
    for remark in (*statements.notices, *breach_lines(statements)):
        console.print(f"! {say(remark)}")
