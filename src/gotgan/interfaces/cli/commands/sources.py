from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import importing, terminal

if TYPE_CHECKING:
    from gotgan.importers.report import SourceList

command = typer.Typer(help="List the files, forms and corrections of a household, or take one back.")

_text = Catalog(__file__, "sources.toml")

_Customer = Annotated[int, typer.Argument(help="The customer's id.")]


@command.command("list")
def list_(
    customer: _Customer,
    version: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="An earlier version.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show what a household is made from, and what was made of each source."""
    from gotgan.app.importers import sources

    with terminal.open_app() as app:
        listed = sources(app).listed(customer, version)
    if as_json:
        terminal.print_json(listed.document())
    else:
        _print(listed)


@command.command()
def withdraw(
    customer: _Customer,
    source: Annotated[int, typer.Argument(help="Its id, as `sources list` shows it.")],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Make a new version, as if that source had never been given."""
    from gotgan.app.importers import sources

    with terminal.open_app() as app:
        version = sources(app).withdraw(customer, source)
        report = sources(app).report(customer, version.number)
    if as_json:
        terminal.print_json(report.document())
    else:
        importing.print_report(report)


def _print(listed: "SourceList") -> None:
    console = terminal.console()

    def show(text: Text, indent: str = "", style: str | None = None) -> None:
        console.print(indent + terminal.say(text), style=style, soft_wrap=True)

    for it in listed.items:
        line = _text("replaced" if it.replaced else "source", source_id=it.source_id, name=it.name, day=str(it.as_of))
        show(line, style="dim" if it.replaced else "bold")
        read = [_text("read", name=file.name, count=f"{file.rows_read:,}") for file in it.files if not file.is_stated]
        for detail in (*read, *(_changed(change.place, change.value) for change in it.changes), *it.notes):
            show(detail, "    ")
    show(_text("summary", customer_id=listed.customer_id, version=listed.version, count=len(listed.items)))


def _changed(place: str, value: object) -> Text:
    if value is None or isinstance(value, dict | list):
        return _text("given" if value else "cleared", place=place)
    return _text("set", place=place, value=f"{value:,}" if type(value) is int else str(value))
