from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day; today by default.")] = None,
    limit: Annotated[int, typer.Option(help="How many customers.")] = 20,
    after: Annotated[str | None, typer.Option(help="Go on from where an earlier page ended.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Also write the whole list here, for a spreadsheet.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List the customers to call: those with money about to lapse, or a worse outlook."""
    from gotgan.advice.batch.service import Order
    from gotgan.advice.reports.book import call_list_section
    from gotgan.app.advice import calls
    from gotgan.base.clock import today
    from gotgan.base.validation import parse
    from gotgan.interfaces.cli.drawing import draw_report
    from gotgan.interfaces.cli.importing import write_file

    day = parse(Order, {"on": on or today()}).on
    with terminal.open_app() as app:
        page = calls(app).page(day, after, limit)
        if csv:
            write_file(csv, calls(app).csv(day, terminal.language()), force=True)
    if as_json:
        terminal.print_json(page.document())
    else:
        draw_report([call_list_section(page)])
