from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from fastapi import FastAPI

    from gotgan.app import App


def command(
    host: Annotated[str, typer.Option(help="The address to bind. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes; one for each core is right.")] = 1,
) -> None:
    """Serve the HTTP API and the console."""
    from gotgan.app.background import check_fit_to_serve
    from gotgan.interfaces.api.gate import is_loopback
    from gotgan.interfaces.api.serving import serve

    with _logging_app() as app:
        check_fit_to_serve(app, exposed=not is_loopback(host))
    serve(f"{__name__}:worker", host, port, workers)


def worker() -> "FastAPI":
    from gotgan.app.background import serving
    from gotgan.interfaces.api.server import create_api
    from gotgan.interfaces.web import mount

    return create_api(_logging_app(), mount=mount, background=serving)


def _logging_app() -> "App":
    from gotgan.base.telemetry import log_to_stderr

    app = terminal.open_app()
    log_to_stderr(app.settings.log_level)
    return app
