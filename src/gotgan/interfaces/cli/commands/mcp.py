from gotgan.interfaces.cli import terminal


def command() -> None:
    """Offer Gotgan's tools to an assistant, over MCP on standard input and output."""
    from gotgan.app.library import Gotgan
    from gotgan.interfaces.mcp.server import create_server

    with Gotgan(terminal.language()) as gotgan:
        create_server(gotgan, terminal.language()).run()
