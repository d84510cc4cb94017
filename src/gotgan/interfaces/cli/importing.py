"""What `import` and `advise` share: reading paths, asking for passwords, and showing what was read."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.app import App
    from gotgan.importers.report import FileReport, ImportReport
    from gotgan.importers.service import Imported

_text = Catalog(__file__, "importing.toml")

SpouseOption = Annotated[list[Path] | None, typer.Option("--spouse", help="A file of your spouse's. Repeat for more.")]
CustomerOption = Annotated[int | None, typer.Option("--customer", help="Add the files to this stored customer.")]
PasswordOption = Annotated[str | None, typer.Option("--password", help="Of locked files. Asked for if left out.")]

_PASSWORD_TRIES = 3


def import_paths(
    app: "App",
    paths: Sequence[Path],
    spouse: Sequence[Path] | None = (),
    customer_id: int | None = None,
    password: str | None = None,
    replace: bool = False,
) -> "Imported":
    from gotgan.app.importers import importer
    from gotgan.importers.uploads import PasswordNeeded, read_paths

    uploads = read_paths([*paths, *(spouse or ())])
    asked: list[str] = []
    while True:
        try:
            own, others = uploads[: len(paths)], uploads[len(paths) :]
            return importer(app).run(own, spouse=others, customer_id=customer_id, password=password, replace=replace)
        except PasswordNeeded as locked:
            if not sys.stdin.isatty() or asked.count(locked.file) == _PASSWORD_TRIES:
                raise
            question = _text("password_again" if locked.file in asked else "password", file=locked.file)
            typed = typer.prompt(terminal.say(question), hide_input=True, err=True)
            asked.append(locked.file)
            uploads = [it._replace(password=typed) if it.name == locked.file else it for it in uploads]


def print_report(report: "ImportReport", brief: bool = False) -> None:
    console = terminal.console()

    def show(text: Text, prefix: str = "", style: str | None = None) -> None:
        console.print(prefix + terminal.say(text), style=style, soft_wrap=True)

    for file in report.files:
        show(_headline(file), style=None if brief else "bold")
        for line in () if brief else _details(file):
            show(line, "  ")
    if not brief and (report.notes or report.warnings):
        console.print()
        for note in report.notes:
            show(note, "- ")
    for warning in report.warnings:
        show(warning, terminal.say(_text("warning")), "yellow")
    if not brief:
        console.print()
        for line in _totals(report):
            show(line)
        show(_text("stored", customer_id=report.customer_id, version=report.version), style="bold")


def _won(amount: int) -> Text:
    from gotgan.base.figures import Unit, display

    return display(amount, Unit.WON_EXACT)


def _headline(file: "FileReport") -> Text:
    from gotgan.importers.rules import layout_title

    counts = [_text("read", count=f"{file.rows_read:,}")]
    counts += [_text("skipped", count=f"{file.rows_skipped:,}")] if file.rows_skipped else []
    counts += [_text("merged", count=f"{file.rows_merged:,}")] if file.rows_merged else []
    return _text(f"file.{file.owner}", name=file.name, layout=layout_title(file.layout), counts=Text.join(", ", counts))


def _details(file: "FileReport") -> list[Text]:
    lines = []
    if file.money_in_won is not None and file.money_out_won is not None:
        lines.append(_text("money", money_in=_won(file.money_in_won), money_out=_won(file.money_out_won)))
    if file.holdings_read:
        lines.append(_text("holdings", count=file.holdings_read))
    lines += [_text("checked", check=check) for check in file.checks]
    return lines + [_text("skipped_rows", reason=it.reason, count=it.count, rows=it.rows) for it in file.skipped]


def _totals(report: "ImportReport") -> list[Text]:
    from gotgan.base.figures import Unit, display

    def known(amount: int | None) -> Text:
        return _text("unknown") if amount is None else _won(amount)

    # A card's statement shows no income, which is not to say that there is none.
    lines = [_text("flows", income=known(report.income_won or None), spending=known(report.spending_won or None))]
    if report.estimated_won and all(it.priced_by != "no_rate" for it in report.prices):
        lines.append(_text("estimated", amount=_won(report.estimated_won)))
    if report.unsorted_share:
        lines.append(_text("unsorted", share=display(report.unsorted_share, Unit.RATE)))
    return [*lines, _text("net_worth", amount=known(report.net_worth_won))]


def write_file(path: Path, content: bytes, force: bool = False) -> None:
    """Readable by its owner alone. An existing file may hold somebody's answers, so it stays unless `force` is set."""
    try:
        path.touch(mode=0o600, exist_ok=force)
        path.write_bytes(content)
    except OSError as error:
        cause = "exists" if isinstance(error, FileExistsError) else "unwritable"
        raise BadInput(Problem(_text(cause), file=str(path))) from None
    terminal.complain(_text("written", file=str(path)))
