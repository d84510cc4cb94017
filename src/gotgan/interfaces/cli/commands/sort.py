from typing import Annotated

import typer

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.interfaces.cli import asking, importing, terminal

_text = Catalog(terminal.__file__, "importing.toml")


def command(
    customer: Annotated[int, typer.Argument(help="The customer's id.")],
    answer: Annotated[
        list[str] | None, typer.Option("--answer", metavar="ID=ANSWER", help="A purpose, or won. Repeat for more.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Also what was presumed, or answered before.")] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Say what the unsorted money was, or what a foreign amount cost. Later imports follow your answers too."""
    from gotgan.app.importers import importer
    from gotgan.base.validation import parse
    from gotgan.importers.sorting.questions import Answers

    if wrong := [typed for typed in answer or () if typed.count("=") != 1]:
        raise BadInput(Problem(_text("sort.bad_answer"), Text.verbatim(typed[:60])) for typed in wrong)
    typed = dict(it.split("=") for it in answer or ())
    prices = {key: won for key, it in typed.items() if (won := asking.won_in(it)) is not None}
    purposes = {key: it for key, it in typed.items() if key not in prices}
    answers = parse(Answers, {"answers": purposes, "prices": prices}).answers if typed else {}
    with terminal.open_app() as app:
        found = importer(app).questions(customer)
        questions = (*found.items, *found.presumed, *found.answered) if every else found.items
        unpriced = (*found.prices, *found.other_prices) if every else found.prices
        attended = asking.is_attended() and not (typed or as_json)
        if attended:
            answers, prices = asking.ask(questions, found.unsorted_share), asking.ask_prices(unpriced)
        report = importer(app).answer(customer, answers, prices).report if answers or prices else None
        if as_json:
            terminal.print_json((importer(app).questions(customer) if report else found).document())
    if as_json:
        return
    if report:
        importing.print_report(report)
    elif not (questions or unpriced):
        typer.echo(terminal.say(_text("sort.nothing")))
    elif not attended:
        for question in questions:
            typer.echo(f"{question.id}  " + terminal.say(Text.join("\n  ", asking.lines_of(question, numbered=False))))
        for price in unpriced:
            typer.echo(f"{price.id}  {terminal.say(price.text)}")
        examples = [f"{it.id}={it.choices[0].purpose}" for it in questions] + [f"{it.id}={it.won}" for it in unpriced]
        typer.echo(terminal.say(_text("sort.how", customer=customer, answer=examples[0])))
