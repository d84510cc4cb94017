from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    overlay: Annotated[Path, typer.Argument(help="A folder of changes to the law, as for GOTGAN_LAW_OVERLAY.")],
    on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The date; today by default.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes; one a core by default.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Say who gains and loses by a change in the law, and how much. Stores nothing."""
    from gotgan.advice.batch.service import Order
    from gotgan.advice.reports.book import impact_section
    from gotgan.app.advice import impact
    from gotgan.base.clock import today
    from gotgan.base.validation import parse
    from gotgan.interfaces.cli.drawing import draw_report

    day = parse(Order, {"on": on or today()}).on
    with terminal.open_app() as app:
        found = impact(app, overlay, day, workers)
    if as_json:
        terminal.print_json(found.document())
    else:
        draw_report([impact_section(found)])
