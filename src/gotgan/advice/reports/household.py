"""The household report: one page to act on, and then the detail, each part with what it assumes."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from gotgan.advice.plans.results import ActionPlan
from gotgan.advice.reports.outline import Alert, Block, Items, Paragraph, Section, Table
from gotgan.advice.reports.plan import plan_blocks
from gotgan.advice.reports.retirement import retirement_blocks
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunResponse
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.health.diagnosis import Diagnosis
from gotgan.household.model import Household, Role
from gotgan.retirement.results import Outlook, RetirementReport
from gotgan.storage.evidence.finding import Finding, by_severity

_text = Catalog(__file__)

_MOST_ROWS_CITED, _MOST_FINDINGS_LEADING, _MOST_QUESTIONS_LEADING = 4, 4, 2
_WEIGHED_BY_THE_PLAN = ("RT_UNUSED_TAX_CREDIT", "RT_IDLE_CHECKING")  # it gives them, or has found that they do harm
_SPENDS_MORE_THAN_PEERS = "FH_LIVING_COST_ABOVE_PEER_P75"
_FRESH_FOR = timedelta(days=31)


def first_page(run: RunResponse, plan: ActionPlan | None, *, brief: bool) -> Iterator[Block]:
    """With no plan, as when retirement could not be projected, it leads with what there is."""
    for error in run.agent_errors:
        lines = (it.splitlines() for it in (error.message.ko, error.message.en))
        yield Items(_text(f"failed.{error.agent}"), tuple(map(Text, *lines)))
    if plan:
        yield from plan_blocks(plan, brief=brief)
    elif health := run.analysis_results.financial_health:
        yield Paragraph(health.summary.text, strong=True)
        if brief and (findings := health.findings[:_MOST_FINDINGS_LEADING]):
            yield Items(None, tuple(_text("not_assessed", title=it.title, supply=it.remedy.text) for it in findings))
    if run.summary and run.compliance_result and run.compliance_result.written_by == "model":
        yield Paragraph(run.summary.text)
    if asked := questions(run):
        yield Items(_text("heading.questions"), asked[:_MOST_QUESTIONS_LEADING] if brief else asked)


def detail(run: RunResponse, rows: Rows, *, every_year: bool = False) -> list[Section]:
    results = beside_the_plan(run).analysis_results
    health, plan = results.financial_health, results.retirement_simulation
    findings = by_severity([it for result in (health, plan) if result for it in result.findings])
    sections: dict[str, Iterable[Block]] = {
        "findings": [_alert(finding, rows) for finding in findings],
        "retirement": retirement_blocks(plan, every_year) if isinstance(plan, RetirementReport) else (),
        "health": _health(health) if health else (),
    }
    filled = {name: tuple(blocks) for name, blocks in sections.items()}
    if plan and (first := next((name for name, blocks in filled.items() if blocks), None)):
        filled[first] = (Paragraph(_text("note.before_actions")), *filled[first])
    return [Section(_text(f"section.{name}"), blocks) for name, blocks in filled.items() if blocks]


def beside_the_plan(run: RunResponse) -> RunResponse:
    """Without the findings whose advice would repeat or contradict the first page, or each other."""
    results = run.analysis_results
    health, plan = results.financial_health, results.retirement_simulation
    left_out = set(_WEIGHED_BY_THE_PLAN if plan else ())
    if health and any(it.rule_code == "FH_CASHFLOW_RISK_SUSTAINED" for it in health.findings):
        left_out |= {"FH_CASHFLOW_NEGATIVE", _SPENDS_MORE_THAN_PEERS}
    if plan and plan.outlook is Outlook.SECURE and not plan.years[0].earnings:
        left_out.add(_SPENDS_MORE_THAN_PEERS)  # which a retired household has been told that it can afford
    kept = {
        name: it.model_copy(update={"findings": tuple(one for one in it.findings if one.rule_code not in left_out)})
        for name, it in (("financial_health", health), ("retirement_simulation", plan))
        if it
    }
    return run.model_copy(update={"analysis_results": results.model_copy(update=kept)})


def questions(run: RunResponse) -> tuple[Text, ...]:
    return tuple(dict.fromkeys(it.question for it in run.assumptions if it.question))


def heading(customer_id: int, household: Household, on: date, label: str | None = None) -> Text:
    """Whose report it is, and of when."""
    ages = [display(household.age_of(it, on), Unit.AGE) for role in Role if (it := household.member(role))]
    names = [Text.verbatim(label) if label else _text("customer", id=customer_id)]
    if len(ages) > 1:
        names.append(_text("who.couple", age=ages[0], spouse_age=ages[1]))
    elif ages:
        names.append(_text("who.alone", age=ages[0]))
    return _text("who.heading", who=Text.join(" · ", names), on=display(on, Unit.DATE))


def staleness(on: date, today: date) -> Iterator[Block]:
    if on < today - _FRESH_FOR:
        yield Paragraph(_text("stale", on=display(on, Unit.DATE), today=today.isoformat()))


def _alert(finding: Finding, rows: Rows) -> Alert:
    cited = [row for source in finding.evidence for row in source.rows()]
    evidence = [rows.describe(*row) for row in cited[:_MOST_ROWS_CITED]]
    if len(cited) > _MOST_ROWS_CITED:
        evidence.append(_text("more_rows", count=len(cited) - _MOST_ROWS_CITED))
    return Alert(
        finding.severity,
        _text("alert.title", severity=_text(f"severity.{finding.severity}"), title=finding.title),
        (finding.problem.text, _text("alert.remedy", remedy=finding.remedy.text)),
        tuple(_text("alert.evidence", row=row) for row in evidence),
    )


def _health(health: Diagnosis) -> Iterator[Block]:
    yield Paragraph(Text.join(" ", [health.summary.text, _text("note.grade")]), strong=True)
    scores = (
        _text("unknown") if area.score is None else Text.verbatim(f"{area.score} / {area.max}")
        for area in health.areas.values()
    )
    yield Table(
        None,
        (_text("column.area"), *(area.title for area in health.areas.values())),
        ((_text("column.score"), *scores),),
    )
    if health.metrics:
        yield Table(None, _columns("measure", "own"), tuple((it.label, it.figure.text) for it in health.metrics))
    if health.peers:
        title = _text("heading.estimated_peers" if any(it.estimated for it in health.peers) else "heading.peers")
        rows = tuple((it.label, it.own.text, it.p25.text, it.median.text, it.p75.text) for it in health.peers)
        yield Table(title, _columns("measure", "own", "p25", "median", "p75"), rows)
    if health.not_assessed:
        unassessed = (_text("not_assessed", title=it.title, supply=it.supply) for it in health.not_assessed)
        yield Items(_text("heading.not_assessed"), tuple(unassessed))
    if health.assumptions:
        yield Items(_text("heading.assumptions"), tuple(it.statement.text for it in health.assumptions))


def disclaimer() -> Block:
    return Paragraph(_text("disclaimer"))


def _columns(*names: str) -> tuple[Text, ...]:
    return tuple(_text(f"column.{name}") for name in names)
