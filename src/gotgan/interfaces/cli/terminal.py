"""What commands share: the chosen language, the consoles and `--json`."""

import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gotgan.base.messages import Language, Text, localize

if TYPE_CHECKING:
    from rich.console import Console

    from gotgan.app import App

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_language = Language.KO


def speak(language: Language) -> None:
    global _language
    _language = language


def language() -> Language:
    return _language


def say(text: Text | str) -> str:
    """The text in the chosen language, with nothing left in it that a terminal would obey."""
    return _CONTROL_CHARACTERS.sub("", text if isinstance(text, str) else text[_language])


def console(*, stderr: bool = False) -> "Console":
    """Markup is off, so that an account named "[red]" stays text. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def complain(text: Text) -> None:
    typer.echo(say(text), err=True)


def print_json(document: Any) -> None:
    from pydantic_core import to_json

    sys.stdout.buffer.write(to_json(localize(document, _language), indent=2) + b"\n")
    sys.stdout.flush()


def open_app() -> "App":
    from gotgan.app import App

    return App()
