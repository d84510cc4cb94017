from typing import Annotated

import typer

from gotgan.cli import terminal


def command(
    host: Annotated[str, typer.Option(help="The address to bind.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve the HTTP API."""
    import uvicorn

    from gotgan.api.server import create_api
    from gotgan.settings import Settings
    from gotgan.telemetry import log_to_stderr

    with terminal.open_app() as app:
        log_to_stderr(app.settings(Settings).log_level)
        uvicorn.run(create_api(app), host=host, port=port, access_log=False)
