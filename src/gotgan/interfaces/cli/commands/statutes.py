from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.base.messages import Text
from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.base.figures import Record
    from gotgan.guards.statutes.results import LoadedLaw

command = typer.Typer(help="Load and search the statutes that findings cite.")


@command.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Markdown or 국가법령정보 XML files, or folders of them.")],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Index statutes by article. A newer version of a law replaces the older."""
    from gotgan.app.guards import statutes
    from gotgan.guards.statutes.service import messages

    with terminal.open_app() as app:
        added = statutes(app).add(paths)
    skipped = (messages("skipped", reason=reason) for reason in added.skipped)
    _show(added, as_json, [*map(_describe, added.laws), *skipped], added.degraded)


@command.command()
def search(
    words: Annotated[list[str], typer.Argument(help="A question in everyday words, or a citation: 금소법 21조.")],
    limit: Annotated[int, typer.Option(min=1, max=50, help="How many articles to show.")] = 5,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Find the articles that bear on a question."""
    from gotgan.app.guards import statutes
    from gotgan.guards.statutes.service import messages

    with terminal.open_app() as app:
        found = statutes(app).search(" ".join(words), limit)
        hits = [Text.join("\n", (hit.citation, Text.verbatim(hit.excerpt + "\n"))) for hit in found.hits]
        _show(found, as_json, hits or [messages("no_hits" if statutes(app).status().laws else "empty")], found.degraded)


@command.command("list")
def list_laws(as_json: terminal.JsonFlag = False) -> None:
    """Show the loaded laws and their versions."""
    from gotgan.app.guards import statutes
    from gotgan.guards.statutes.service import messages

    with terminal.open_app() as app:
        status = statutes(app).status()
    _show(status, as_json, [_describe(law) for law in status.laws] or [messages("empty")], status.degraded)


@command.command()
def remove(name: Annotated[str, typer.Argument(help="The law's name, as `list` shows it.")]) -> None:
    """Take a law out of the library, as when it is repealed."""
    from gotgan.app.guards import statutes
    from gotgan.guards.statutes.service import messages

    with terminal.open_app() as app:
        degraded = statutes(app).remove(name)
    _show(None, False, [messages("removed", law=name)], degraded)


@command.command()
def reindex() -> None:
    """Bring Milvus up to date, after an outage or a change of embedding model."""
    from gotgan.app.guards import statutes
    from gotgan.base.errors import Unavailable

    with terminal.open_app() as app:
        if degraded := statutes(app).reindex():
            raise Unavailable(degraded)


def _describe(law: "LoadedLaw") -> Text:
    from gotgan.guards.statutes.service import messages

    return messages("law", law=law.name, date=law.version_date.isoformat(), articles=law.articles)


def _show(result: "Record | None", as_json: bool, lines: Iterable[Text], degraded: Text | None) -> None:
    if as_json and result:
        terminal.print_json(result.document())
    else:
        for line in lines:
            typer.echo(terminal.say(line))
    if degraded:
        terminal.complain(degraded)
