"""Answers "this or that?": every way of making one choice, on the same draws, the one that allows most first."""

from collections.abc import Iterable, Iterator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.comparing import dearest_first, shared_by
from gotgan.chat.context import Context
from gotgan.chat.restating import restated
from gotgan.chat.understanding.model import Act, Ask
from gotgan.chat.wording import lines, listed, quoted
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Comparison, Outcome

_say = Phrasebook(__file__, "alternatives.toml")

_SLIGHT = 0.01  # of what can be spent


def weigh(
    ask: Ask, context: Context, compared: Comparison, lump_sum_tax: Figure | None
) -> tuple[Sentence, Changes | None]:
    """The comparison, and the whole scenario of the way that comes out ahead."""
    choice = ask.act
    ranked = sorted(compared.outcomes, key=lambda it: -it.monthly_gain)
    barred = [
        _say("barred", title=it.title, cause=quoted("problem", it.cause, Source.computed("validation")))
        for it in compared.failed
    ]
    if not ranked:
        dearest = _dearest(context) if choice is Act.WEIGH_DEBTS else None
        return lines(dearest, _say(f"{choice}.none"), listed(barred)), None
    level, shared = context.baseline.study.confidence, shared_by(ask.options)
    sentence = lines(
        (_dearest(context) if choice is Act.WEIGH_DEBTS else None) or _conclusion(ranked),
        _say("heading", confidence=Figure.of("confidence", level, Unit.RATE, Source.assumed("plan.confidence"))),
        listed([*(_way(it, choice) for it in ranked), *barred]),
        _say("compare.shared", conditions=restated(shared, context.baseline.household)) if shared.stated() else None,
        _say("weigh_severance.tax", tax=lump_sum_tax) if lump_sum_tax else None,
        *_loans_against_returns([it.changes for it in ranked], context),
        _say(f"{choice}.note"),
    )
    return sentence, ranked[0].changes if choice in (Act.COMPARE, Act.WEIGH_DEBTS) else context.changes.then(
        ranked[0].changes
    )


def _loans_against_returns(options: Iterable[Changes], context: Context) -> Iterator[Sentence]:
    """Repaying earns the loan's rate for certain, which is what investing has to beat."""
    repaid = {event.value_of("loan") for it in options for event in it.events if event.kind == "repay"}
    expected = context.baseline.study.baseline().get("return_rate")
    for place, loan in enumerate(context.baseline.household.loans or ()):
        if loan.name in repaid and loan.rate is not None and expected:
            source = Source.row("loans", place)
            rate = Figure.of("loan_rate", loan.rate, Unit.RATE, source)
            yield _say("compare.loan", name=quoted("row", loan.name, source), rate=rate, expected=expected)


def _conclusion(ranked: list[Outcome]) -> Sentence | None:
    if len(ranked) < 2:
        return None
    best, worst = ranked[0], ranked[-1]
    gain = best.monthly_gain - worst.monthly_gain
    if gain <= _SLIGHT * best.monthly_spending:
        return _say("alike")
    return _say("ahead", best=best.title, worst=worst.title, gain=_simulated("monthly_gain", gain, Unit.WON_PER_MONTH))


def _way(outcome: Outcome, choice: Act) -> Sentence:
    """Spending or giving capital trades income against what is passed on, so there both are given."""
    figures = {
        "spending": _simulated("spending", outcome.monthly_spending, Unit.WON_PER_MONTH),
        "success": _simulated("success", outcome.success_probability, Unit.PROBABILITY),
    }
    if choice not in (Act.WEIGH_HOME, Act.COMPARE):
        return _say("way", title=outcome.title, **figures)
    return _say(
        "way_with_estate", title=outcome.title, estate=_simulated("estate", outcome.estate, Unit.WON), **figures
    )


def _simulated(name: str, value: float, unit: Unit) -> Figure:
    return Figure.of(name, value, unit, Source.computed("simulation"))


def _dearest(context: Context) -> Sentence | None:
    loans = dearest_first(context)
    if len(loans) < 2 or any(it.rate is None for it in loans):
        return None
    source = Source.row("loans", (context.baseline.household.loans or ()).index(loans[0]))
    rate = Figure.of("loan_rate", loans[0].rate or 0, Unit.RATE, source)
    return _say("weigh_debts.dearest", name=quoted("row", loans[0].name, source), rate=rate)
