import gc
import json
import sys
import uuid
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from gotgan.base.errors import BadInput
from gotgan.base.messages import Catalog, Language
from gotgan.interfaces.cli import terminal

_text = Catalog(__file__, "chat.toml")

_LEAVING = {"exit", "quit", "q", "종료", "끝"}


def command(
    customer: Annotated[int, typer.Argument(help="A customer's id, as `gotgan import` printed it.")],
    message: Annotated[str | None, typer.Argument(help="One question. Leave it out for a prompt.")] = None,
    session: Annotated[str | None, typer.Option(help="Name the conversation, to carry it on later.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Ask about a customer's money: a what-if, a rule, a tax, a balance, or what to do."""
    from gotgan.advice.supervisor.model import RunRequest
    from gotgan.app.chat import chat
    from gotgan.app.household import households
    from gotgan.app.storage import outbox
    from gotgan.base.validation import parse

    if as_json and message is None:
        raise BadInput(_text("json_needs_a_message"))
    conversation = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer}
    session_id = session or uuid.uuid4().hex
    language = Language.EN if terminal.language() is Language.EN else None

    with terminal.open_app() as app:

        def answer(words: str) -> bool:
            turn = {"session_id": session_id, "message_id": uuid.uuid4().hex, "message": words}
            response = json.loads(chat(app).say(parse(RunRequest, conversation | turn), language))
            (terminal.print_json if as_json else _show)(response)
            if response["run_id"]:
                outbox(app).drain(response["run_id"])
            return bool(response["chat"]["status"] != "failed")

        if message is not None:
            raise typer.Exit(0 if answer(message) else 1)
        households(app).get(customer)  # before the person has typed anything
        for words in _typed():
            try:
                answer(words)
            except BadInput as refusal:
                terminal.complain(refusal.text)
            gc.collect()  # while the person reads


def _typed() -> Iterator[str]:
    prompt = "> " if sys.stdin.isatty() else ""
    if prompt:
        typer.echo(terminal.say(_text("welcome")))
    try:
        while (words := input(prompt).strip()).lower() not in _LEAVING:
            if words:
                yield words
    except (EOFError, KeyboardInterrupt):
        return


def _show(response: dict[str, Any]) -> None:
    typer.echo(terminal.say(response["chat"]["reply"]))
    for suggestion in response["chat"]["suggestions"]:
        typer.secho(f"  › {terminal.say(suggestion)}", dim=True)
    if response["reference"]:
        typer.secho(f"  {terminal.say(response['reference'])}", dim=True)
    typer.echo()
