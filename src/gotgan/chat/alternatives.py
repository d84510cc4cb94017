"""Answers "this or that?": every way of making one choice, on the same draws, the one that allows most first."""

from collections.abc import Iterable, Iterator
from typing import get_args

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.context import Context
from gotgan.chat.restating import restated
from gotgan.chat.understanding.model import Act, Ask
from gotgan.chat.wording import lines, listed, quoted, say
from gotgan.household.events.kinds.repay import Repay
from gotgan.household.model import PENSION_KINDS, Loan
from gotgan.household.plan import WithdrawalOrder
from gotgan.retirement.changes import NO_CHANGES, Changes, figure
from gotgan.retirement.results import Comparison, Outcome, Scenario

_say = Phrasebook(__file__, "alternatives.toml")

_MOST_LOANS = 3
_SLIGHT = 0.01  # of what can be spent


def weigh(ask: Ask, context: Context) -> tuple[Sentence, Changes | None]:
    """The comparison, and the whole scenario of the way that comes out ahead."""
    choice = ask.act
    compared = _options(ask.options, context) if choice is Act.COMPARE else _CHOICES[choice](context)
    ranked = sorted(compared.outcomes, key=lambda it: -it.monthly_gain)
    barred = [
        _say("barred", title=it.title, cause=quoted("problem", it.cause, Source.computed("validation")))
        for it in compared.failed
    ]
    if not ranked:
        dearest = _dearest(context) if choice is Act.WEIGH_DEBTS else None
        return lines(dearest, _say(f"{choice}.none"), listed(barred)), None
    level = context.baseline.study.confidence
    sentence = lines(
        (_dearest(context) if choice is Act.WEIGH_DEBTS else None) or _conclusion(ranked),
        _say("heading", confidence=Figure.of("confidence", level, Unit.RATE, Source.assumed("plan.confidence"))),
        listed([*(_way(it, choice) for it in ranked), *barred]),
        _tax_on_the_lump_sum(context) if choice is Act.WEIGH_SEVERANCE else None,
        *_loans_against_returns([it.changes for it in ranked], context),
        _say(f"{choice}.note"),
    )
    return sentence, ranked[0].changes if choice in (Act.COMPARE, Act.WEIGH_DEBTS) else context.changes.then(
        ranked[0].changes
    )


def _options(options: Iterable[Changes], context: Context) -> Comparison:
    """Each is a whole scenario."""
    household = context.baseline.household
    ways = (
        Scenario(key=f"option.{place}", title=restated(it, household), changes=it) for place, it in enumerate(options)
    )
    return context.baseline.study.compare(ways)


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


def _each(field: str, values: Iterable[str], context: Context) -> Comparison:
    def way(value: str) -> Scenario:
        title = say("plain", it=figure(field, value, Source.computed("scenario")))
        return Scenario(key=f"{field}.{value}", title=title, changes=NO_CHANGES.plus(**{field: value}))

    return context.baseline.study.compare(map(way, values), context.changes)


def _severance(context: Context) -> Comparison:
    """One's own, or else the spouse's."""
    values = context.baseline.study.values(context.changes)
    field = next((it for it in ("severance", "spouse_severance") if values.get(it)), None)
    return _each(f"{field}_as", ("lump_sum", "pension") if field else (), context)


def _tax_on_the_lump_sum(context: Context) -> Sentence | None:
    study, changes = context.baseline.study, context.changes.plus(severance_as="lump_sum")
    values = study.values(changes)
    if not values.get("severance") or values["retirement_age"] <= study.age:
        return None
    parts = (part for line in study.explain_year(values["retirement_age"], changes).lines for part in line.parts)
    tax = next((it.figure for it in parts if it.figure.name == "severance_tax"), None)
    return _say("weigh_severance.tax", tax=tax) if tax else None


def _accounts(context: Context) -> Comparison:
    values, accounts = context.baseline.study.values(context.changes), context.baseline.household.accounts or ()
    rolled_over = "pension" in (values.get("severance_as"), values.get("spouse_severance_as"))
    has_a_choice = rolled_over or any(it.kind in PENSION_KINDS for it in accounts)
    return _each("withdrawal_order", get_args(WithdrawalOrder) if has_a_choice else (), context)


def _home(context: Context) -> Comparison:
    return context.baseline.study.home_options(context.changes)


def _debts(context: Context) -> Comparison:
    """Repaying each loan now, the dearest first, as far as savings go, beside repaying none."""
    savings = sum(it.balance or 0 for it in context.baseline.household.accounts or () if it.kind not in PENSION_KINDS)
    ways = [
        Changes(events=(Repay(loan=it.name, amount=savings if savings < (it.balance or 0) else None),))
        for it in _dearest_first(context)[: _MOST_LOANS if savings else 0]
    ]
    return _options([context.changes.then(it) for it in (*ways, NO_CHANGES)] if ways else (), context)


def _dearest_first(context: Context) -> list[Loan]:
    return sorted((it for it in context.baseline.household.loans or () if it.balance), key=lambda it: -(it.rate or 0))


def _dearest(context: Context) -> Sentence | None:
    loans = _dearest_first(context)
    if len(loans) < 2 or any(it.rate is None for it in loans):
        return None
    source = Source.row("loans", (context.baseline.household.loans or ()).index(loans[0]))
    rate = Figure.of("loan_rate", loans[0].rate or 0, Unit.RATE, source)
    return _say("weigh_debts.dearest", name=quoted("row", loans[0].name, source), rate=rate)


_CHOICES = {
    Act.WEIGH_DEBTS: _debts,
    Act.WEIGH_SEVERANCE: _severance,
    Act.WEIGH_ACCOUNTS: _accounts,
    Act.WEIGH_HOME: _home,
}
