"""What the events came to, what is left at the end, and what a spending rule would do, in words."""

from collections.abc import Iterator

import numpy as np

from gotgan.base.figures import Assumption, Figure, Phrasebook, Sentence, Source, Unit
from gotgan.household.caches import kept_a_while
from gotgan.household.events.event import Event, Turn
from gotgan.household.timeline.postings import Happening
from gotgan.retirement import guardrails
from gotgan.retirement.engine.adapting import level_at
from gotgan.retirement.engine.layout import CUT_RAIL, TARGET_RAIL
from gotgan.retirement.estate import USUAL_CHILDREN, Left, left_by
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Estate, Guardrails, Transaction
from gotgan.retirement.timeline.terms import HOME_LOAN_PREMIUM

_say = Phrasebook(__file__, "events.toml")

POOR_MARKETS = 0.1  # the worst cut is that which this share of paths meets or passes
_AMOUNTS = ("tax", "fees", "recipients_tax", "recipients_acquisition_tax")


def described(happening: Happening) -> Sentence:
    return _described(happening.planned.event, happening.planned.source)


_described = kept_a_while(Event.describe)


def _with_amounts(it: Happening, amounts: dict[str, int], *, lawful: bool) -> Sentence:
    event, kind = described(it), it.planned.event.kind
    brief = Source.computed(kind, it.planned.source, *it.rows)
    parts = [
        _say(
            f"part.{name}",
            amount=Figure.of(name, won, Unit.WON, Source.computed(kind, *it.sources) if "tax" in name else brief),
        )
        for name in _AMOUNTS
        if (won := amounts[name])
    ]
    if lawful and it.planned.event.turn is Turn.DISPOSAL and not (amounts["tax"] or amounts["recipients_tax"]):
        parts.insert(0, _say("part.untaxed"))
    cash, comes_in = Figure.of("cash", abs(amounts["cash"]), Unit.WON, brief), amounts["cash"] >= 0
    if parts:
        return _say(
            "transaction.in" if comes_in else "transaction.out",
            event=event,
            parts=Sentence.join(", ", parts),
            cash=cash,
        )
    if cash.value and all(cash.value != stated.value for stated in event.figures):
        return _say("transaction.brings" if comes_in else "transaction.costs", event=event, cash=cash)
    return event


def transactions(projection: Projection) -> Iterator[Transaction]:
    for it in projection.situation.life.happenings:
        event = it.planned.event
        if it.begun:
            continue
        amounts = {name: wording.won(getattr(it, name)) for name in (*_AMOUNTS, "cash")}
        it.statement = it.statement or _with_amounts(it, amounts, lawful=projection.bench.facts.household.plan.law)
        is_gift = event.kind == "gift"
        yield Transaction(
            id=event.id,
            kind=event.kind,
            who=event.who,
            age=projection.situation.own.age + it.year,
            tax_won=amounts["recipients_tax" if is_gift else "tax"],
            fees_won=amounts["fees"],
            cash_won=amounts["cash"],
            givers_tax_won=amounts["tax"] * is_gift,
            recipients_acquisition_tax_won=amounts["recipients_acquisition_tax"],
            statement=it.statement,
        )


def estate(projection: Projection, left: Left) -> Estate:
    source = Source.computed("estate", *wording.simulated(projection).inputs)
    gross, tax = wording.about(left.gross), wording.about(left.tax)
    shown = {"gross": abs(gross), "tax": tax, "net": gross - tax}
    figures = {name: Figure.of(f"estate_{name}", won, Unit.WON, source) for name, won in shown.items()}
    key = "taxed" if tax else "owed" if gross < 0 else "untaxed"
    statement = _say(f"estate.{key}", **(figures if tax else {"gross": figures["gross"]}))
    first = wording.about(left.first_tax)
    return Estate(gross_won=gross, tax_won=tax, net_won=gross - tax, first_death_tax_won=first, statement=statement)


def bequest(projection: Projection) -> int:
    left = left_by(projection)
    return wording.about(left.gross) - wording.about(left.tax)


def first_death_verdict(projection: Projection, left: Left, chance: float) -> Sentence:
    return _say("assume.first_death_verdict", tax=_first_tax(left), chance=_if_paid(projection, chance))


def _first_tax(left: Left) -> Figure:
    return Figure.of("first_death_tax", wording.about(left.first_tax), Unit.WON, Source.assumed("estate"))


def _if_paid(projection: Projection, chance: float) -> Figure:
    return Figure.of("success_if_paid_from_savings", chance, Unit.PROBABILITY, wording.simulated(projection))


def estate_assumptions(projection: Projection, left: Left, if_paid: float | None) -> Iterator[Assumption]:
    source = Source.assumed("estate")
    if left.first_tax:
        parts = [_say("assume.first_death", tax=_first_tax(left))]
        if if_paid is not None:
            parts.append(_say("assume.first_death_from_savings", chance=_if_paid(projection, if_paid)))
        yield Assumption(field="estate", statement=Sentence.join(" ", parts))
    if left.first_tax + left.second_tax and projection.bench.facts.household.children is None:
        count = Figure.of("children", USUAL_CHILDREN, Unit.NUMBER, source)
        yield Assumption(field="children", statement=_say("assume.children", count=count))
    if projection.situation.life.pledge:
        yield home_loan_assumption(projection)


def home_loan_assumption(projection: Projection) -> Assumption:
    law, rate = projection.bench.facts.law, projection.situation["inflation_rate"] + HOME_LOAN_PREMIUM
    statement = wording.say(
        "home.loan",
        rate=Figure.of("home_loan_rate", rate, Unit.RATE, Source.assumed("home_loan_rate")),
        first_fee=law.figure("home_pension.first_fee"),
        yearly_fee=law.figure("home_pension.yearly_fee"),
    )
    return Assumption(field="home_loan_rate", statement=statement)


def spending_rule(projection: Projection, confidence: float) -> Guardrails | None:
    situation, rails, terms = projection.situation, projection.rails, projection.terms[: projection.situation.years]
    if not (len(rails) and terms["adapting"].any()):
        return None
    year, floor, ends = int(terms["adapting"].argmax()), situation["spending_floor"], projection.ends
    planned = (12 * situation["monthly_expense"] * terms["planned_share"][year] + terms["other_living_cost"][year]) / 12
    cut_at = float(rails[year, CUT_RAIL, -1])
    deepest = 1 - float(np.quantile(ends.lowest_level, POOR_MARKETS, method="lower"))
    amounts = {
        "floor_won": planned * floor,
        "worst_cut_won": planned * deepest,
        "cut_at_won": cut_at,
        "cut_to_won": planned * level_at(rails[year, TARGET_RAIL], cut_at, floor),
    }
    rounded = {name: wording.about(won) for name, won in amounts.items()}
    chance, age, source = float((ends.lowest_level < 1).mean()), situation.own.age + year, wording.simulated(projection)
    figures = {
        name: Figure.of(name, won, Unit.WON if name == "cut_at_won" else Unit.WON_PER_MONTH, source)
        for name, won in rounded.items()
    }
    figures |= {
        "age": Figure.of("guardrail_age", age, Unit.AGE, source),
        "chance": Figure.of("cut_probability", chance, Unit.PROBABILITY, source),
        "poor": Figure.of("poor_markets", POOR_MARKETS, Unit.PROBABILITY, Source.assumed("poor_markets")),
    }
    cuts_now = projection.steady["level"][year] < 1
    if cuts_now:
        figures["now"] = wording.monthly(projection, "spending_now", planned * projection.steady["level"][year])
    keys = [
        "cut_now" if cuts_now else "cut_at" if rounded["cut_at_won"] else "no_rail",
        "worst" if rounded["worst_cut_won"] else "rarely",
    ]
    sentences = (wording.fill(_say, f"guardrails.{key}", **figures) for key in keys)
    return Guardrails(
        age=age,
        **rounded,
        cut_chance=guardrails.Chances.around(confidence).cut,
        cut_probability=chance,
        mean_years_cut=round(float(ends.years_cut.mean()), 1),
        statement=Sentence.join(" ", sentences),
    )
