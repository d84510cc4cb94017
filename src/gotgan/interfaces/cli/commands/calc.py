import re
from typing import TYPE_CHECKING, Annotated, get_origin

import typer

from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.law.calculators import Calculator

_FLAGS = {
    "true": True,
    "yes": True,
    "예": True,
    "네": True,
    "false": False,
    "no": False,
    "아니요": False,
    "아니오": False,
}


def command(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Such as gift-tax. Leave it out to list them all.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Apply one rule of law: gotgan calc severance-tax --amount 100000000 --years 20 [--on DATE].

    Give only the name to see which fields it takes.
    """
    from gotgan.app.law import law
    from gotgan.base.clock import today
    from gotgan.law.calculators import CALCULATORS, calculate

    if name is None:
        _list(as_json)
        return
    calculator = CALCULATORS.get(name)
    with terminal.open_app() as app:
        if calculator and not context.args:
            _show_fields(calculator)
        reply = calculate(law(app), name, _fields(context.args, calculator), today())
    if as_json:
        terminal.print_json(reply.document())
        return
    typer.echo(terminal.say(reply.statement.text))
    for parameter in reply.parameters:
        typer.echo(f"  - {terminal.say(parameter.note or parameter.ref)}")
    for assumption in reply.assumptions:
        typer.echo(terminal.say(assumption.question or assumption.statement.text))


command.context_settings = {"allow_extra_args": True, "ignore_unknown_options": True}  # type: ignore[attr-defined]


def _list(as_json: bool) -> None:
    from gotgan.law.calculators import CALCULATORS

    if as_json:
        terminal.print_json({"items": [{"name": name, "title": it.title} for name, it in sorted(CALCULATORS.items())]})
        return
    for name, calculator in sorted(CALCULATORS.items()):
        typer.echo(f"{name:28}{terminal.say(calculator.title)}")


def _show_fields(calculator: "Calculator") -> None:
    typer.echo(terminal.say(calculator.title), err=True)
    for slot in calculator.slots():
        option = f"--{slot.name.replace('_', '-')}"
        typer.echo(f"  {option if slot.required else f'[{option}]':46}{terminal.say(slot.label)}", err=True)


def _fields(arguments: list[str], calculator: "Calculator | None") -> dict[str, object]:
    words = [word for it in arguments for word in (it.split("=", 1) if it.startswith("--") else [it])]
    options, values = words[::2], words[1::2]
    if len(options) != len(values) or not all(option.startswith("--") for option in options):
        raise typer.BadParameter("write each field as --field VALUE")
    known = calculator.fields.model_fields if calculator else {}
    lists = {name for name, field in known.items() if get_origin(field.annotation) is tuple}
    typed = zip((option[2:].replace("-", "_") for option in options), values, strict=True)
    return {
        name: [_value(word, name) for word in re.findall(r"[^,\s]+", it)] if name in lists else _value(it, name)
        for name, it in typed
    }


def _value(word: str, field: str) -> object:
    """As people type it: 100,000,000, 1억 5천만원, 19.5, 4.5%, 20년, 2016.6.1, yes. Anything else goes on as text."""
    from gotgan.language import read_day, read_rate, read_whole, read_won

    if re.fullmatch(r"-?\d{1,18}(\.\d+)?", word):
        return float(word) if "." in word else int(word)
    readings = _FLAGS.get(word.lower()), read_day(word), read_won(word), read_whole(word, field), read_rate(word)
    return next((it for it in readings if it is not None), word)
