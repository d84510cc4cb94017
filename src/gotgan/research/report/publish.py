"""The last step of the graph: the summary, a model's part if there is one, and the files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from gotgan.base.figures import Phrasebook, Sentence, Source
from gotgan.base.messages import Text
from gotgan.base.rendering.templates import html_templates, markdown_templates
from gotgan.guards.compliance import Compliance, ComplianceResult, Rewording
from gotgan.guards.llm import Gateway, Model, ModelError
from gotgan.research.analysis.figures import origins
from gotgan.research.analysis.financial import Financials
from gotgan.research.analysis.section import Section
from gotgan.research.analysis.stock import PriceRecord
from gotgan.research.branches import Assignment
from gotgan.research.report.editor import Calculations, Editor
from gotgan.research.report.links import Links
from gotgan.research.request import BranchStatus
from gotgan.research.result import ResearchResult, figures_of
from gotgan.research.shelf import Shelf, Shelved
from gotgan.research.sources.prices import Prices
from gotgan.research.statements.layout import statements_csv
from gotgan.research.statements.model import Statements
from gotgan.storage.audit import references

_say = Phrasebook(__file__)
_text = _say.text

_MODEL_CALLS, _MODEL_TOKENS = 20, 60_000


@dataclass
class _Draft:
    sections: dict[str, Section]
    statements: Statements | None
    prices: Prices | None
    summary: Sentence | None = None
    asked_for: Calculations = field(default_factory=Calculations)
    compliance: ComplianceResult | None = None
    model_note: Text | None = None


@dataclass(frozen=True)
class Publisher:
    gateway: Gateway
    compliance: Compliance

    def publish(
        self, assignment: Assignment, shelf: Shelf, statuses: Sequence[BranchStatus], shelved: Mapping[str, Shelved]
    ) -> ResearchResult:
        shelved = {status.key: shelved[status.key] for status in statuses if status.key in shelved}
        sections = {key: shelf.section(names) for key, names in shelved.items()}
        financials, prices = (
            shelf.material(key, shelved[key]) if key in shelved else None for key in ("financial", "price")
        )
        draft = _Draft(
            dict(sections),
            financials.statements if isinstance(financials, Financials) else None,
            prices.prices if isinstance(prices, PriceRecord) else None,
        )
        model = self.gateway.open(calls=_MODEL_CALLS, tokens=_MODEL_TOKENS) if sections else None
        if model:
            _consult(Editor(model), draft)
        self._summarise(draft, model, assignment, shelf.run_id)
        figures = figures_of(sections)
        cited = {
            it.ref: it for group in figures.values() for figure in group for it in origins(figure.source) if it.url
        }
        evidence = tuple(cited[ref] for ref in sorted(cited))
        files = _render(assignment, shelf, statuses, shelved, draft, evidence) if sections else {}
        if files:
            shelf.put(files)
        return ResearchResult(
            company=assignment.company,
            branches=tuple(statuses),
            summary=draft.summary,
            findings=tuple(finding for section in sections.values() for finding in section.findings),
            figures=figures,
            asked_for=tuple(it.model_dump() for it in (*draft.asked_for.on_statements, *draft.asked_for.on_prices)),
            evidence_refs=evidence,
            shelved=shelved,
            files=(*files, *(chart for names in shelved.values() for chart in names.charts)),
            compliance_result=draft.compliance,
            model_calls=model.calls if model else 0,
        )

    def _summarise(self, draft: _Draft, model: Model | None, assignment: Assignment, run_id: int) -> None:
        headlines = [sentence for section in draft.sections.values() for sentence in section.headlines]
        if not headlines:
            return
        rewording = (
            None
            if model is None
            else Rewording(
                model=model,
                language=assignment.request.language,
                run_id=run_id,
                customer_id=None,
                purpose="The opening summary of a report on a listed company. It gives no buy or sell call.",
                writer=Editor(model).write,
            )
        )
        answer = Sentence.join(" ", [*headlines, *draft.asked_for.answers(draft.statements, draft.prices)])
        released = self.compliance.release(answer, rewording)
        draft.summary, draft.compliance = released.sentence, released.result


def _consult(editor: Editor, draft: _Draft) -> None:
    """The cheap model's choices. Where it fails, code's own stand, and the report says so."""
    try:
        draft.sections = {key: editor.choose_passages(section) for key, section in draft.sections.items()}
        draft.model_note = _text("model.chose")
        draft.asked_for = editor.choose_calculations(draft.sections)
    except ModelError as error:
        draft.model_note = Text.join(" ", filter(None, (draft.model_note, _text("model.failed", cause=error.text))))


def _render(
    assignment: Assignment,
    shelf: Shelf,
    statuses: Sequence[BranchStatus],
    shelved: Mapping[str, Shelved],
    draft: _Draft,
    evidence: Sequence[Source],
) -> dict[str, bytes]:
    language, folder = assignment.request.language, Path(__file__).parent
    failures: dict[Text, list[Text]] = {}
    for status in statuses:
        if status.cause:
            failures.setdefault(status.cause, []).append(status.title)
    content = {
        "t": _text,
        "company": assignment.company,
        "as_of": str(assignment.as_of),
        "reference": references.of_run(shelf.run_id),
        "failures": [(Text.join(", ", titles), cause) for cause, titles in failures.items()],
        "draft": draft,
        "shelved": shelved,
        "drawing": lambda name: Markup(shelf.content(name).decode()),
        "evidence": evidence,
    }
    environments = {"report.html": html_templates(folder, language), "report.md": markdown_templates(folder, language)}
    files = {
        name: environment.get_template(f"{name}.jinja").render(content, links=Links(language)).encode()
        for name, environment in environments.items()
    }
    if draft.statements:
        files["statements.csv"] = statements_csv(draft.statements, language)
    return files
