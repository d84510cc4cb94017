"""One branch's part of the report."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from gotgan.base.figures import Figure, Record, Sentence
from gotgan.base.messages import Text

Cell = Figure | Text


class Row(Record):
    title: Text
    cells: tuple[Cell, ...]


class Table(Record):
    title: Text
    columns: tuple[Text, ...]
    rows: tuple[Row, ...]
    note: Text | None = None


class Chart(Record):
    title: Text
    spec: dict[str, Any] = Field({}, exclude=True)  # the drawing is stored instead


class Quotation(Record):
    """Somebody else's words: shown as a quotation, never taken as a fact or an instruction."""

    words: str
    citation: str
    url: str


class Quotations(Record):
    title: Text
    candidates: tuple[Quotation, ...]  # code's choice first
    shown: int


class Finding(Record):
    rule_code: str
    statement: Sentence


class Section(Record):
    title: Text
    headlines: tuple[Sentence, ...] = ()  # for the summary
    findings: tuple[Finding, ...] = ()
    details: tuple[Sentence, ...] = ()
    charts: tuple[Chart, ...] = ()
    tables: tuple[Table, ...] = ()
    quotations: tuple[Quotations, ...] = ()
    warnings: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()

    def figures(self) -> Iterator[Figure]:
        for sentence in (*self.headlines, *(it.statement for it in self.findings), *self.details):
            yield from sentence.figures
        for table in self.tables:
            yield from (cell for row in table.rows for cell in row.cells if isinstance(cell, Figure))
