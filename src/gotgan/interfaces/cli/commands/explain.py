from typing import Annotated

import typer

from gotgan.interfaces.cli import terminal


def command(
    run: Annotated[int, typer.Argument(help="A run's id.")],
    figure: Annotated[str | None, typer.Option(help="Trace the figures whose name or text holds this.")] = None,
    age: Annotated[int | None, typer.Option(help="Open that year of the plan, down to the articles of law.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show the evidence behind a run, as a tree."""
    from gotgan.app.advice import explanations
    from gotgan.interfaces.cli.drawing import draw_tree

    with terminal.open_app() as app:
        root = explanations(app).explain(run, figure) if age is None else explanations(app).explain_year(run, age)
    if as_json:
        terminal.print_json(root.document())
    else:
        draw_tree(root)
