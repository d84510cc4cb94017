import re
from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    context: typer.Context,
    name: Annotated[
        str,
        typer.Argument(
            help="national-pension, basic-pension, home-pension, severance-tax, health-premium or life-expectancy."
        ),
    ],
    as_json: terminal.JsonFlag = False,
) -> None:
    """Apply one rule of law: gotgan calc severance-tax --amount 100000000 --years 20 [--on DATE].

    Give only the name to see which fields it needs.
    """
    from gotgan.app.law import law
    from gotgan.base.clock import today
    from gotgan.law.calculators import calculate

    with terminal.open_app() as app:
        reply = calculate(law(app), name, _fields(context.args), today())
    if as_json:
        terminal.print_json(reply.document())
        return
    typer.echo(terminal.say(reply.statement.text))
    for parameter in reply.parameters:
        typer.echo(f"  - {terminal.say(parameter.note or parameter.ref)}")
    for assumption in reply.assumptions:
        typer.echo(terminal.say(assumption.statement.text))


command.context_settings = {"allow_extra_args": True, "ignore_unknown_options": True}  # type: ignore[attr-defined]


def _fields(arguments: list[str]) -> dict[str, object]:
    words = [word for it in arguments for word in (it.split("=", 1) if it.startswith("--") else [it])]
    options, values = words[::2], words[1::2]
    if len(options) != len(values) or not all(option.startswith("--") for option in options):
        raise typer.BadParameter("write each field as --field VALUE")
    return {option[2:].replace("-", "_"): _value(value) for option, value in zip(options, values, strict=True)}


def _value(word: str) -> object:
    """As people type it: 100,000,000, 1억 5천만원, 19.5. What is no number goes on as text."""
    from gotgan.language import read_won

    if re.fullmatch(r"-?\d{1,18}(\.\d+)?", word):
        return float(word) if "." in word else int(word)
    won = read_won(word)
    return word if won is None else won
