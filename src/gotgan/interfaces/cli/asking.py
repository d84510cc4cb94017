"""Asks at the terminal what the unsorted money was."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import terminal

if TYPE_CHECKING:
    from gotgan.app import App
    from gotgan.household.ledger import Purpose
    from gotgan.importers.service import Imported
    from gotgan.importers.sorting.questions import Question

_text = Catalog(__file__, "importing.toml")

_WORTH_INTERRUPTING = 0.05  # of the money


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def once_answered(app: "App", imported: "Imported") -> "Imported":
    """The same import, after whatever the person cares to answer."""
    from gotgan.app.importers import importer

    report = imported.report
    if not (is_attended() and report.questions and report.unsorted_share >= _WORTH_INTERRUPTING):
        return imported
    if not (answers := ask(report.questions, report.unsorted_share)):
        return imported
    version, answered, _ = importer(app).answer(report.customer_id, answers)
    return imported._replace(version=version, report=answered.model_copy(update={"files": report.files}))


def ask(questions: Sequence["Question"], unsorted_share: float) -> dict[str, "Purpose"]:
    from gotgan.base.figures import Unit, display

    terminal.complain(_text("sort.intro", share=display(unsorted_share, Unit.PROBABILITY)))
    answers = {}
    for question in questions:
        choices = {str(number): choice for number, choice in enumerate(question.choices, 1)}
        terminal.complain(Text.join("\n  ", (Text.verbatim(""), *lines_of(question, numbered=True))))
        typed = "?"
        while typed not in (*choices, "", "q"):
            typed = typer.prompt(terminal.say(_text("sort.prompt")), "", show_default=False, err=True).strip().lower()
        if typed == "q":
            break
        if typed:
            answers[question.id] = choices[typed].purpose
    return answers


def lines_of(question: "Question", numbered: bool) -> list[Text]:
    now = [_text("sort.now", label=it.label) for it in question.choices if it.purpose is question.answer]
    choices = (
        Text.join(" ", (Text.verbatim(f"{number}." if numbered else f"{it.purpose}:"), it.label))
        for number, it in enumerate(question.choices, 1)
    )
    return [question.text, *now, *choices]
