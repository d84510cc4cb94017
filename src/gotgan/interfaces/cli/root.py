"""Finds the commands, and turns errors into messages and exit codes."""

import atexit
import functools
import gc
import importlib
import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from gotgan.base.errors import GotganError
from gotgan.base.messages import Language
from gotgan.interfaces.cli import commands, terminal

# Imports and ledgers make a million objects and few cycles. At the default of 700, collecting is a fifth of the time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_OVER_IN_SECONDS = ("advise", "chat", "import", "research", "statements")  # and so do not collect unasked

_LanguageOption = Annotated[
    Language, typer.Option("--lang", envvar="GOTGAN_LANGUAGE", help="The language of the output.")
]


def _with_language(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command the `--lang` option, and shows the product's errors in that language."""

    @functools.wraps(command)
    def run(*arguments: Any, lang: Language, **options: Any) -> Any:
        terminal.speak(lang)
        try:
            return command(*arguments, **options)
        except GotganError as error:
            terminal.complain(error.text)
            raise typer.Exit(error.exit_code) from None

    signature = inspect.signature(command, eval_str=True)
    option = inspect.Parameter("lang", inspect.Parameter.KEYWORD_ONLY, default=Language.KO, annotation=_LanguageOption)
    run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), option])  # type: ignore[attr-defined]
    run.__annotations__ = {**command.__annotations__, "lang": _LanguageOption}
    return run


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("gotgan"))
        raise typer.Exit


def build(only: str | None = None) -> typer.Typer:
    """The whole command, or just the part named `only` if there is one."""
    root = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @root.callback()
    def gotgan(
        version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
    ) -> None:
        """Gotgan (곳간): financial advice for Korean households. Start with `gotgan advise --example`."""

    modules = {found.name.rstrip("_"): found.name for found in pkgutil.iter_modules(commands.__path__)}
    for name in [only] if only and only in modules else modules:
        command = importlib.import_module(f"{commands.__name__}.{modules[name]}").command
        if isinstance(command, typer.Typer):
            group = typer.Typer(no_args_is_help=True, help=command.info.help, rich_markup_mode=None)
            for member in command.registered_commands:
                if member.callback:
                    group.command(member.name)(_with_language(member.callback))
            root.add_typer(group, name=name)
        else:
            root.command(name, context_settings=getattr(command, "context_settings", None))(_with_language(command))
    return root


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else None
    gc.set_threshold(0 if name in _OVER_IN_SECONDS else _ALLOCATIONS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin as they start, and no matrix here is large
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # first, so that it runs after the others
    try:
        build(only=name)(prog_name="gotgan")
    except SystemExit as ending:
        statuses += [ending.code] if isinstance(ending.code, int) else []
        raise


def _leave(statuses: list[int]) -> None:
    """Or the interpreter would take every module apart on its way out."""
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
