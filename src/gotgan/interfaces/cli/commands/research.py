from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.research.request import BranchStatus


def command(
    company: Annotated[str, typer.Argument(help="A US ticker, or a Korean company's name or stock code.")],
    peer: Annotated[list[str] | None, typer.Option(help="A competitor; suggested by industry code if none.")] = None,
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use only what was public by this day.")
    ] = None,
    prices: Annotated[Path | None, typer.Option(help="A CSV of daily prices, with Date and Close columns.")] = None,
    index_prices: Annotated[Path | None, typer.Option(help="The same, for an index to compare with.")] = None,
    customer: Annotated[int | None, typer.Option(help="Add this customer's holding of the share.")] = None,
    out: Annotated[Path | None, typer.Option(help="The folder to write to; under the data folder if unset.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Write a company report in which every number links to a filing."""
    from gotgan.base.rendering.charts import warm_up

    warm_up()
    from gotgan.app.research import research
    from gotgan.base.validation import parse
    from gotgan.research.request import ResearchRequest
    from gotgan.research.service import BUNDLE
    from gotgan.research.sources.price_file import read_prices

    request = parse(
        ResearchRequest,
        {
            "company": company,
            "peers": peer or (),
            "as_of": as_of,
            "customer_id": customer,
            "language": terminal.language(),
            "prices": read_prices(prices) if prices else (),
            "index_prices": read_prices(index_prices) if index_prices else (),
        },
    )
    with terminal.open_app() as app:
        status = research(app).run(request, _show_progress)
        folder = out or app.home / "reports" / f"research-{status.run_id}"
        saved = research(app).save(status, folder)
    files = [name for name in status.files if name != BUNDLE]
    if as_json:
        terminal.print_json(status.document() | {"files": files, "folder": str(folder) if files else None})
    elif not status.error:
        if status.summary:
            typer.echo(f"\n{terminal.say(status.summary)}")
        for finding in status.findings:
            typer.echo(f"\n! {terminal.say(finding.statement.text)}")
        typer.echo(f"\n{terminal.say(saved)}")
        for name in files:
            if not name.endswith(".svg"):
                typer.echo(f"  {folder / name}")
    if status.error:
        terminal.complain(status.error.message)
        raise typer.Exit(1)


def _show_progress(branch: "BranchStatus") -> None:
    if branch.cause:
        typer.echo(f"✗ {terminal.say(branch.title)}: {terminal.say(branch.cause)}", err=True)
    elif branch.state == "done":
        typer.echo(f"✓ {terminal.say(branch.title)}", err=True)
