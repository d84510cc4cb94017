from pathlib import Path
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    file: Annotated[Path | None, typer.Argument(help="JSON with `today` and `transactions`.")] = None,
    example: Annotated[bool, typer.Option("--example", help="Use invented transactions instead.")] = False,
) -> None:
    """Choose card transactions to prepay, in conversation. No money moves."""
    import json
    import sys
    import uuid

    from gotgan.base.errors import BadInput
    from gotgan.base.validation import parse
    from gotgan.prepay.files import EXAMPLE, read_payload
    from gotgan.prepay.wire import PrepayRequest
    from gotgan.prepay.wording import say

    if example == (file is not None):
        raise BadInput(say.text("terminal.no_file"))
    conversation = {"session_id": uuid.uuid4().hex, "data": {"payload": read_payload(file or EXAMPLE)}}

    from gotgan.app.prepay import prepay

    with terminal.open_app() as app:
        typer.echo(terminal.say(say.text("terminal.welcome")))
        while True:
            try:
                message = input("> " if sys.stdin.isatty() else "").strip()
                if not message:
                    continue
                request = parse(PrepayRequest, conversation | {"message_id": uuid.uuid4().hex, "message": message})
            except EOFError:
                return
            except BadInput as error:
                terminal.complain(error.text)
                continue
            reply = json.loads(prepay(app).chat(request, terminal.language()))
            typer.echo(terminal.say(reply["reply"]))
            if reference := reply["reference"]:
                typer.secho(terminal.say(say.text("terminal.reference", reference=reference)), dim=True)
            if confirmation := reply["confirmation_id"]:
                typer.echo(
                    terminal.say(say.text("terminal.confirmation", id=confirmation, run=reply["meta"]["run_id"]))
                )
