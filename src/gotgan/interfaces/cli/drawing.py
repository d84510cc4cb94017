"""Draws reports and trees on a terminal."""

from collections.abc import Iterable
from itertools import zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text as Styled
from rich.tree import Tree

from gotgan.advice.reports.explanation import Branch
from gotgan.advice.reports.outline import Alert, Block, Items, Paragraph, Section, Table, Task
from gotgan.base.messages import Text
from gotgan.interfaces.cli.terminal import console, say
from gotgan.storage.evidence.finding import Severity

_WIDEST = 110
_COLOURS = {Severity.DANGER: "bold red", Severity.WARN: "bold yellow", Severity.INFO: "bold cyan"}


def draw_report(sections: Iterable[Section]) -> None:
    screen = console()
    screen.width = min(screen.width, _WIDEST)
    for section in sections:
        screen.print(Rule(_styled(section.title, "bold"), align="left"), "", sep="")
        for block, following in zip_longest(section.blocks, section.blocks[1:]):
            screen.print(*_draw(block), sep="\n")
            if not _runs_on(block, following):
                screen.print()


def _runs_on(block: Block, following: Block | None) -> bool:
    """Short things of one kind are read together, and must fit a screen."""
    short = isinstance(block, Paragraph) or (isinstance(block, Task) and len(block.lines) == 1)
    return short and type(following) is type(block)


def draw_tree(root: Branch) -> None:
    console().print(_tree(root))


def _tree(branch: Branch) -> Tree:
    asides = ((f"  {say(aside)}", "dim") for aside in (branch.where, branch.url) if aside)
    tree = Tree(Styled.assemble(say(branch.text), *asides))
    tree.children = [_tree(child) for child in branch.children]
    return tree


def _styled(text: Text, style: str = "") -> Styled:
    return Styled(say(text), style, overflow="fold")


def _draw(block: Block) -> list[RenderableType]:
    match block:
        case Paragraph(text, strong):
            return [_styled(text, "bold" if strong else "")]
        case Items(title, items):
            return [*_heading(title), _indented("•", [_styled(item) for item in items])]
        case Alert(severity, title, lines, evidence):
            below = [*map(_styled, lines), *(_styled(row, "dim") for row in evidence)]
            return [_styled(title, _COLOURS[severity]), _indented(" ", below)]
        case Task(number, title, lines, aside):
            below = [*map(_styled, lines), *([_styled(aside, "dim")] if aside else [])]
            return [Styled(f"{number}. {say(title)}", "bold"), _indented("  ", below)]
        case Table(title, columns, rows):
            grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for position, column in enumerate(columns):
                widest = max(cell_len(say(row[position])) for row in rows)  # a number is never broken in two
                grid.add_column(
                    _styled(column), justify="right" if position else "left", min_width=widest if position else 4
                )
            for row in rows:
                grid.add_row(*map(_styled, row))
            return [*_heading(title), grid]


def _heading(title: Text | None) -> list[RenderableType]:
    return [_styled(title, "bold")] if title else []


def _indented(marker: str, lines: list[Styled]) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for line in lines:
        grid.add_row(marker, line)
    return grid
