"""The evidence behind a run as a tree: from each finding to its rows, and from each figure to its source."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from gotgan.advice.reports.rows import MONTHS_AMOUNTS, Rows, row_of
from gotgan.base.figures import Figure, Record, Source, SourceKind
from gotgan.base.messages import Catalog, Text
from gotgan.storage.evidence.finding import Finding
from gotgan.storage.evidence.model import Path
from gotgan.storage.runs.model import Run

_text = Catalog(__file__)


class Cited(NamedTuple):
    section: str
    position: int
    field: str | None  # where only one of the row's amounts is meant


class Branch(Record):
    text: Text
    where: Text | None = Field(None, description="The place in the user's file, or the name of the source")
    url: str | None = None
    children: tuple["Branch", ...] = ()
    cites: SkipJsonSchema[Cited | None] = Field(None, exclude=True)  # for a page to link to
    kind: SkipJsonSchema[SourceKind | None] = Field(None, exclude=True)  # for a page to say in place of its name


def explain_findings(run: Run, paths: Sequence[Path], rows: Rows) -> Branch:
    """Drawn from the stored graph, so it shows what was validated and kept, not what the result says."""
    results = (run.result or {}).get("analysis_results", {}).values()
    findings = {it["rule_code"]: Finding.model_validate(it) for result in results for it in result["findings"]}
    cited: dict[str, list[Branch]] = {code: [] for code in findings}
    for path in paths:
        if path.rule_code in cited:
            cited[path.rule_code].append(_row(rows, *row_of(path), with_transactions=True))
    branches = tuple(
        Branch(
            text=_text(
                "explain.finding",
                severity=_text(f"severity.{it.severity}"),
                title=it.title,
                code=code,
                problem=it.problem.text,
            ),
            children=tuple(cited[code]) or (Branch(text=_text("explain.not_stored")),),
        )
        for code, it in findings.items()
    )
    return Branch(text=_title(run), children=branches or (Branch(text=_text("explain.nothing_fired")),))


def explain_figures(run: Run, rows: Rows | None, named: str = "") -> Branch:
    """Every figure in the result whose name or text holds `named`."""
    figures = {(it.name, it.value, it.source): it for it in _figures_in(run.result)}.values()
    chosen = (it for it in figures if any(named in words for words in (it.name, it.text.ko, it.text.en)))
    return Branch(text=_title(run), children=tuple(explain_figure(figure, rows) for figure in chosen))


def explain_figure(figure: Figure, rows: Rows | None) -> Branch:
    heading = _text("explain.figure", name=figure.name, value=figure.text)
    return Branch(text=heading, children=(explain_source(figure.source, rows),))


def explain_source(source: Source, rows: Rows | None) -> Branch:
    if source.kind is SourceKind.ROW and rows:
        cited = _cited_rows(source, rows)
        return cited[0] if len(cited) == 1 else Branch(text=_text("source.rows"), children=tuple(cited))
    name = _text(f"source.{source.kind}", ref=source.ref)
    note = source.note or (_text("source.default") if source.kind is SourceKind.ASSUMED else None)
    return Branch(
        text=note or name,
        where=name if note else None,
        url=source.url,
        kind=source.kind,
        children=tuple(branch for operand in source.inputs for branch in _operand(operand, rows, source.ref)),
    )


def _operand(source: Source, rows: Rows | None, calculation: str) -> list[Branch]:
    if source.kind is not SourceKind.ROW or not rows:
        return [explain_source(source, rows)]
    field = calculation.removeprefix("mean_")
    return _cited_rows(source, rows, field if source.ref.startswith("cashflow/") and field in MONTHS_AMOUNTS else None)


def _cited_rows(source: Source, rows: Rows, field: str | None = None) -> list[Branch]:
    return [_row(rows, *row, field) for row in source.rows()]


def _row(
    rows: Rows, section: str, position: int, field: str | None = None, *, with_transactions: bool = False
) -> Branch:
    behind = rows.largest_transactions(position) if with_transactions and section == "cashflow" else ()
    return Branch(
        text=rows.contents(section, position, field),
        where=rows.where(section, position),
        children=tuple(Branch(text=text) for text in behind),
        cites=Cited(section, position, field),
    )


def _title(run: Run) -> Text:
    title = _text("explain.run", run_id=run.run_id, kind=run.kind, status=run.status.value)
    if run.customer_id is None or run.household_version is None:
        return title
    return _text("explain.of_customer", run=title, customer_id=run.customer_id, version=run.household_version)


def _figures_in(document: Any) -> Iterator[Figure]:
    if isinstance(document, dict):
        if document.keys() == Figure.model_fields.keys():
            yield Figure.model_validate(document)
        else:
            for value in document.values():
                yield from _figures_in(value)
    elif isinstance(document, list):
        for item in document:
            yield from _figures_in(item)
