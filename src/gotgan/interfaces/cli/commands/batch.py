import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Annotated

import typer

from gotgan.advice import batch as package
from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import terminal

_text = Catalog(package.__file__)

_BAR_SECONDS, _LINE_SECONDS = 2, 60


def command(
    on: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The evaluation date; today by default.")
    ] = None,
    plan: Annotated[bool, typer.Option("--plan", help="Make each customer's action plan too.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes on this machine; one a core by default.")
    ] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Diagnose every customer. After an interruption, run it again to go on."""
    from gotgan.advice.batch.service import Order
    from gotgan.app.advice import batch, run_batch, temporal
    from gotgan.base.clock import today
    from gotgan.base.validation import parse

    day = parse(Order, {"on": on or today()}).on
    with terminal.open_app() as app:
        whole, count = batch(app).whole(day, plan=plan)
        if (cluster := temporal(app)) and not cluster.workers():
            terminal.complain(_text("no_workers"))
        with _showing_progress(_text("progress", on=whole.on), count, lambda: batch(app).dealt_with(whole)):
            run_batch(app, whole, workers)
        summary = batch(app).summary(day)
    if as_json:
        terminal.print_json(summary.document())
        return
    counts = summary.model_dump(include={"diagnosed", "planned", "set_aside", "got_worse"})
    lines = [_text("summary", on=whole.on, **{name: f"{count:,}" for name, count in counts.items()})]
    lines += (_text("worse", **worse.model_dump()) for worse in summary.largest_falls)
    lines += (_text("set_aside", customer_id=it.customer_id, cause=it.error.message) for it in summary.first_set_aside)
    typer.echo(terminal.say(Text.join("\n", lines)))


@contextmanager
def _showing_progress(title: Text, total: int, done: Callable[[], int]) -> Iterator[None]:
    """Counted in the database, so it is right whichever machines do the work. A log gets a line a minute."""
    from rich.progress import MofNCompleteColumn, Progress

    from gotgan.base.errors import Unavailable

    stopped = threading.Event()
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=terminal.console(stderr=True)) as bar:
        task = bar.add_task(terminal.say(title), total=total, completed=done())

        def follow() -> None:
            while not stopped.wait(_BAR_SECONDS if bar.console.is_terminal else _LINE_SECONDS):
                with suppress(Unavailable):  # the work itself reports that
                    bar.update(task, completed=(so_far := done()))
                    if not bar.console.is_terminal:
                        terminal.complain(_text("done_so_far", title=title, done=f"{so_far:,}", total=f"{total:,}"))

        threading.Thread(target=follow, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()
        bar.update(task, completed=done())
