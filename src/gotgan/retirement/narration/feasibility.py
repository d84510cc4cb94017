"""Findings about what the events plan: a loan that no bank would make, and a household left with nowhere to live."""

from collections.abc import Iterator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.household.timeline.postings import Borrowing
from gotgan.law import loans
from gotgan.retirement.narration import events, wording
from gotgan.retirement.projection import Projection
from gotgan.storage.evidence.finding import Area, Finding, Severity

_say = Phrasebook(__file__, "findings.toml")


def find(projection: Projection) -> Iterator[Finding]:
    """Each rule fires once, for the first loan that breaks it."""
    found = [it for borrowing in projection.situation.life.borrowings for it in _limits(projection, borrowing)]
    yield from {it.rule_code: it for it in reversed(found)}.values()
    yield from _nowhere_to_live(projection)


def _finding(projection: Projection, rule: str, **figures: Figure | Sentence) -> Finding:
    members = (projection.situation.choices.row_of(it.role) for it in projection.situation.people)
    return Finding(
        rule_code=f"RT_{rule.upper()}",
        severity=Severity.WARN,
        area=Area.RETIREMENT,
        title=_say.text(f"{rule}.title"),
        problem=wording.fill(_say, f"{rule}.problem", **figures),
        remedy=wording.fill(_say, f"{rule}.remedy", **figures),
        evidence=(Source.row("plan"), *members),
    )


def _limits(projection: Projection, borrowing: Borrowing) -> Iterator[Finding]:
    cause, situation = borrowing.cause, projection.situation
    prices, state = float(situation.calendar.opening_prices[cause.year]), projection.steady[cause.year]
    unearned = sum(state[it.part][name] for it in situation.people for name in ("national", "survivor", "other_income"))
    income = (borrowing.terms.yearly_income or 0) + float(unearned) * prices
    unknown = any(it.gross is None and it.working_years > cause.year for it in situation.people)
    terms = borrowing.terms._replace(yearly_income=None if unknown else income)
    law = situation.trace.law("lending").in_year(cause.law.day.year).recording()
    limit = loans.loan_limit(law, terms)
    source, event = Source.computed("loan_limit", cause.planned.source, *law.sources()), events.described(cause)

    def won(name: str, amount: float) -> Figure:
        return Figure.of(name, wording.about(amount / prices), Unit.WON, source)

    if borrowing.on_housing and borrowing.amount > (most := min(limit.by_value, limit.cap or limit.by_value)) + 10:
        share = Figure.of("ltv", round(borrowing.amount / terms.price, 2), Unit.RATE, source)
        yield _finding(projection, "over_ltv", event=event, share=share, most=won("most_by_value", most))
    if limit.by_income is not None and borrowing.amount > limit.by_income + 10:
        figures = {"most": won("most_by_income", limit.by_income), "allowed": law.figure("lending.dsr")}
        yield _finding(projection, "over_dsr", event=event, **figures)


def _nowhere_to_live(projection: Projection) -> Iterator[Finding]:
    situation = projection.situation
    if not situation.life.opening.is_housed:  # housed in some way that the plan does not know of
        return
    for span, held in situation.spans:
        if span.start < situation.years and not held.is_housed:
            age = Figure.of("unhoused_age", situation.own.age + span.start, Unit.AGE, wording.simulated(projection))
            yield _finding(projection, "nowhere_to_live", age=age)
            return
