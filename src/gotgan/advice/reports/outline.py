"""A report as sections of plain blocks, so that what it says is decided apart from how it is drawn."""

from dataclasses import dataclass

from gotgan.base.messages import Text
from gotgan.storage.evidence.finding import Severity


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Text
    strong: bool = False


@dataclass(frozen=True, slots=True)
class Items:
    title: Text | None
    items: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """The first column names the row; the others are numbers."""

    title: Text | None
    columns: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True, slots=True)
class Alert:
    severity: Severity
    title: Text
    lines: tuple[Text, ...]
    evidence: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Task:
    number: int
    title: Text
    lines: tuple[Text, ...]
    aside: Text | None


Block = Paragraph | Items | Table | Alert | Task


@dataclass(frozen=True, slots=True)
class Section:
    title: Text
    blocks: tuple[Block, ...]
