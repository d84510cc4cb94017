from typing import TYPE_CHECKING, Annotated

import typer

from gotgan.cli import terminal

if TYPE_CHECKING:
    from rich.tree import Tree

    from gotgan.reports.explanation import Branch


def command(
    run: Annotated[int, typer.Argument(help="A run's id.")],
    figure: Annotated[str | None, typer.Option(help="Trace the figures whose name or text holds this.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show the evidence behind a run, as a tree."""
    from gotgan.app.explanations import explain

    with terminal.open_app() as app:
        root = explain(app, run, figure)
    if as_json:
        terminal.print_json(root.document())
    else:
        terminal.console().print(_tree(root))


def _tree(branch: "Branch") -> "Tree":
    from rich.tree import Tree

    tree = Tree(terminal.say(branch.text) + (f" {terminal.say(branch.url)}" if branch.url else ""))
    tree.children = [_tree(child) for child in branch.children]
    return tree
