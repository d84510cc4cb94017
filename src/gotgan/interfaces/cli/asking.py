"""Asks at the terminal what the unsorted money was, and what foreign amounts came to."""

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
    from gotgan.importers.sorting.prices import PriceQuestion
    from gotgan.importers.sorting.questions import Question

_text = Catalog(__file__, "importing.toml")

_WORTH_INTERRUPTING = 0.05  # of the money


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def once_answered(app: "App", imported: "Imported") -> "Imported":
    """The same import, after whatever the person cares to answer."""
    from gotgan.app.importers import importer
    from gotgan.household.ledger import Price
    from gotgan.household.observed import observe

    version, report, _ = imported
    if not is_attended():
        return imported
    answers = ask(report.questions, report.unsorted_share) if report.unsorted_share >= _WORTH_INTERRUPTING else {}
    is_much = report.estimated_won >= _WORTH_INTERRUPTING * report.spending_won or observe(version.household).doubt
    prices = ask_prices([it for it in report.prices if is_much or it.priced_by is Price.NO_RATE])
    if not (answers or prices):
        return imported
    version, answered, _ = importer(app).answer(report.customer_id, answers, prices)
    return imported._replace(version=version, report=answered.model_copy(update={"files": report.files}))


def ask(questions: Sequence["Question"], unsorted_share: float) -> dict[str, "Purpose"]:
    from gotgan.base.figures import Unit, display

    if questions:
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


def ask_prices(questions: Sequence["PriceQuestion"]) -> dict[str, int]:
    prices = {}
    for question in questions:
        terminal.complain(Text.join("\n  ", (Text.verbatim(""), question.text)))
        typed = "?"
        while typed not in ("", "q") and not question.may_be(won := won_in(typed) or 0):
            typed = typer.prompt(terminal.say(_text("sort.won")), "", show_default=False, err=True).strip().lower()
        if typed == "q":
            break
        if typed:
            prices[question.id] = won
    return prices


def won_in(typed: str) -> int | None:
    from gotgan.language import read_won

    return read_won(typed)


def lines_of(question: "Question", numbered: bool) -> list[Text]:
    now = [_text("sort.now", label=it.label) for it in question.choices if it.purpose is question.answer]
    choices = (
        Text.join(" ", (Text.verbatim(f"{number}." if numbered else f"{it.purpose}:"), it.label))
        for number, it in enumerate(question.choices, 1)
    )
    return [question.text, *now, *choices]
