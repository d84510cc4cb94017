"""A whole diagnosis, as one pure function and as the steps that the subgraph takes one at a time."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from gotgan.base.errors import Problem, TooLittleData
from gotgan.base.figures import Assumption, Figure, Record, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.health.measure import say
from gotgan.health.metrics import Metrics, Snapshot, measure
from gotgan.health.peers import Peers
from gotgan.health.policy import HealthPolicy
from gotgan.health.rulebook import NotAssessed, apply
from gotgan.health.rules import RULES
from gotgan.health.score import AreaScore, grade_of, score_areas, total_of
from gotgan.storage.evidence.finding import Area, Finding, by_severity


class Labelled(Record):
    label: Text
    figure: Figure


class PeerComparison(Record):
    label: Text
    own: Figure
    p25: Figure
    median: Figure
    p75: Figure
    quarter: int = Field(description="1 is the lowest quarter of the age group, 4 the highest")
    estimated: bool = Field(description="P25 and P75 are estimated from a mean and a median, or scaled to one person")
    alone: bool = Field(False, description="The quartiles are of people who live alone")


class Diagnosis(Record):
    score: int | None = Field(description="Null, like the grade, where fewer than three areas are known")
    grade: str | None
    partial: bool = Field(description="An area is unknown, so the score is scaled over the others")
    net_worth: int | None = Field(description="Over the balances that are known")
    summary: Sentence
    areas: dict[Area, AreaScore]
    findings: tuple[Finding, ...] = Field(description="The most severe first")
    not_assessed: tuple[NotAssessed, ...]
    metrics: tuple[Labelled, ...]
    peers: tuple[PeerComparison, ...]
    assumptions: tuple[Assumption, ...]


def diagnose(snapshot: Snapshot, policy: HealthPolicy) -> Diagnosis:
    metrics = measure(snapshot, policy)
    return conclude(metrics, check_rules(metrics, policy), policy)


def check_rules(metrics: Metrics, policy: HealthPolicy) -> list[Finding | NotAssessed]:
    return list(apply(RULES, metrics, policy.limits))


def conclude(metrics: Metrics, outcomes: Sequence[Finding | NotAssessed], policy: HealthPolicy) -> Diagnosis:
    areas = score_areas(metrics, policy)
    if (total := total_of(areas)) is None:
        raise TooLittleData(_what_is_missing(metrics))
    known = sum(area.score is not None for area in areas.values())
    grade = grade_of(total, policy) if known >= policy.score.fewest_areas else None
    return Diagnosis(
        score=total if grade else None,
        grade=grade,
        partial=known < len(areas),
        net_worth=int(metrics.known_net_worth.value) if metrics.known_net_worth else None,
        summary=_with_range(_summary(total, grade, areas), grade, metrics, policy),
        areas=areas,
        findings=tuple(by_severity([outcome for outcome in outcomes if isinstance(outcome, Finding)])),
        not_assessed=tuple(outcome for outcome in outcomes if isinstance(outcome, NotAssessed)),
        metrics=tuple(_headline_metrics(metrics)),
        peers=tuple(_peer_comparisons(metrics)),
        assumptions=tuple(_assumptions(metrics)),
    )


def _summary(total: int, grade: str | None, areas: dict[Area, AreaScore]) -> Sentence:
    titles = [area.title for area in areas.values() if area.score is None]
    unknown = Text.join(", ", titles)
    if grade is None:
        return say("summary.ungraded", unknown=unknown)
    scored = (Source.computed(area.figure.name) for area in areas.values() if area.figure)
    source = Source.computed("health_score", *scored, method=say.text("method.health_score"))
    score = Figure.of("health_score", total, Unit.SCORE, source)
    return say(
        "summary.partial" if titles else "summary.whole", score=score, grade=Text.verbatim(grade), unknown=unknown
    )


def _with_range(summary: Sentence, grade: str | None, metrics: Metrics, policy: HealthPolicy) -> Sentence:
    totals = [total_of(score_areas(it, policy)) for it in metrics.extremes] if grade else ()
    grades = sorted({grade or "", *(grade_of(it, policy) for it in totals if it is not None)})
    if len(grades) < 2:
        return summary
    span = say("summary.range", best=Text.verbatim(grades[0]), worst=Text.verbatim(grades[-1]))
    return Sentence.join(" ", (summary, span))


def _what_is_missing(metrics: Metrics) -> Iterator[Problem]:
    for place in metrics.unknown_balances:
        yield Problem(say.text("supply.balance"), Text.verbatim(place))
    if metrics.income is None or metrics.why_no_flows:
        yield Problem(metrics.why_no_flows or say.text("supply.cashflow"), Text.verbatim("cashflow"))
    if not metrics.covers_known:
        yield Problem(say.text("supply.covers"), Text.verbatim("insurance"))


def _headline_metrics(m: Metrics) -> Iterator[Labelled]:
    stocks = (m.known_net_worth, m.assets, m.debts, m.liquid)
    for it in (*stocks, m.income, m.spending, m.surplus_rate, m.reserve_months, m.dsr, m.debt_to_assets):
        if it and it.value.is_finite():
            yield Labelled(label=say.text(f"label.{it.name}"), figure=it.figure)


def _peer_comparisons(metrics: Metrics) -> Iterator[PeerComparison]:
    compared: list[tuple[str, Peers | None]] = [*metrics.peers.items()]
    compared += [(f"pension_of_{person.role}", person.peers) for person in metrics.pensioners]
    for name, peers in compared:
        if peers and peers.own.value.is_finite():
            yield PeerComparison(
                label=say.text(f"label.{name}"),
                own=peers.own.figure,
                p25=peers.p25.as_surveyed,
                median=peers.median.as_surveyed,
                p75=peers.p75.as_surveyed,
                quarter=peers.quarter,
                estimated=peers.estimated,
                alone=peers.alone,
            )


def _assumptions(m: Metrics) -> Iterator[Assumption]:
    if m.why_no_flows:
        yield Assumption(field="cashflow", statement=say("assumed.no_flows", why=m.why_no_flows))
    if m.estimated and m.estimated.value > 0:
        yield Assumption(field="cashflow", statement=say("assumed.usual_rate", amount=m.estimated.figure))
    if m.extremes:
        yield Assumption(field="cashflow", statement=say("assumed.unsorted"))
    if m.dsr and m.dsr.value and m.dsr_income and m.dsr_income.name != "gross_income":
        worked_out = m.dsr_income is not m.income
        said = (
            say("assumed.gross_for_dsr", gross=m.dsr_income.figure) if worked_out else say("assumed.take_home_for_dsr")
        )
        yield Assumption(field="members.gross_monthly_income", statement=said)
    if m.known_net_worth and m.unknown_balances:
        sections = dict.fromkeys(place.partition("[")[0] for place in m.unknown_balances)
        named = Text.join(", ", (say.text(f"section.{section}") for section in sections))
        yield Assumption(field="net_worth", statement=say("assumed.known_balances", sections=named))
    if any(peers.estimated for peers in m.peers.values()):
        scaled = any(peers.estimated and peers.alone for peers in m.peers.values())
        yield Assumption(
            field="peers", statement=say("assumed.scaled_to_one" if scaled else "assumed.estimated_quartiles")
        )
    elif any(peers.alone for peers in m.peers.values()):
        yield Assumption(field="peers", statement=say("assumed.lives_alone"))
