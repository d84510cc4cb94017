from typing import Annotated

import typer

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import asking, importing, terminal

_text = Catalog(terminal.__file__, "importing.toml")


def command(
    customer: Annotated[int, typer.Argument(help="The customer's id.")],
    answer: Annotated[
        list[str] | None, typer.Option("--answer", metavar="ID=PURPOSE", help="An answer. Repeat for more.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Also what was presumed, or answered before.")] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Say what the unsorted money was. Later imports follow your answers too."""
    from gotgan.app.importers import importer
    from gotgan.base.validation import parse
    from gotgan.importers.sorting.questions import Answers

    if wrong := [typed for typed in answer or () if typed.count("=") != 1]:
        raise BadInput(Problem(_text("sort.bad_answer"), Text.verbatim(typed[:60])) for typed in wrong)
    answers = parse(Answers, {"answers": dict(typed.split("=") for typed in answer)}).answers if answer else {}
    with terminal.open_app() as app:
        found = importer(app).questions(customer)
        questions = (*found.items, *found.presumed, *found.answered) if every else found.items
        attended = asking.is_attended() and not (answers or as_json)
        if attended and questions:
            answers = asking.ask(questions, found.unsorted_share)
        report = importer(app).answer(customer, answers).report if answers else None
        if as_json:
            terminal.print_json((importer(app).questions(customer) if report else found).document())
    if as_json:
        return
    if report:
        importing.print_report(report)
    elif not questions:
        typer.echo(terminal.say(_text("sort.nothing")))
    elif not attended:
        for question in questions:
            typer.echo(f"{question.id}  " + terminal.say(Text.join("\n  ", asking.lines_of(question, numbered=False))))
        first = questions[0]
        typer.echo(terminal.say(_text("sort.how", customer=customer, id=first.id, purpose=first.choices[0].purpose)))
