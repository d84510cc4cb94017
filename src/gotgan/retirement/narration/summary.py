"""A lived plan as a `Simulation`: its odds, its spread, and the verdict, which is always code's sentence."""

import math
from collections.abc import Iterator

import numpy as np

from gotgan.base.figures import Assumption, Figure, Sentence, Source, Unit
from gotgan.household.events import ids_of
from gotgan.retirement.changes import figure
from gotgan.retirement.engine.layout import PERCENTILES
from gotgan.retirement.engine.running import Ends
from gotgan.retirement.estate import Left
from gotgan.retirement.heirs import undoes_the_verdict
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.lived import Lived
from gotgan.retirement.narration import events, feasibility, findings, wording, years
from gotgan.retirement.narration.wording import say
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Bands, Crevasse, Depletion, Outlook, Range, Simulation
from gotgan.retirement.timeline.guesses import note_guesses
from gotgan.storage.evidence.finding import by_severity

_BAND_STEP = 10_000


def summarise(lived: Lived, confidence: float) -> Simulation:
    """Lives no path."""
    projection, percentiles, provisional, left, if_paid = lived
    bench, situation = projection.bench, projection.situation
    success, table = projection.success, years.columns(projection)
    depletion, crevasse = _depletion(projection.ends, situation.own.age), years.crevasse(projection, table)
    outlook = Outlook.PROVISIONAL if provisional else _outlook(projection, confidence)
    lost = years.dependant_lost_year(projection)
    figures = {it.name: it for it in _figures(projection, table, crevasse, depletion, lost)}
    found = [*findings.find(projection, figures, crevasse, confidence), *feasibility.find(projection)]
    rule = events.spending_rule(projection, confidence)
    verdict = _verdict(projection, outlook, figures, provisional, confidence)
    if if_paid is not None and not provisional and undoes_the_verdict(projection, if_paid, confidence):
        verdict = Sentence.join(" ", [verdict, events.first_death_verdict(projection, left, if_paid)])
    return Simulation(
        depletion_age=projection.depletion_age,
        success_probability=success,
        standard_error=round(math.sqrt(success * (1 - success) / bench.paths), 6),
        paths=bench.paths,
        seed=bench.seed,
        on=bench.facts.on,
        law_version=bench.facts.law.law.version,
        outlook=outlook,
        verdict=Sentence.join(" ", [verdict, rule.statement]) if rule else verdict,
        figures=figures,
        conditions=tuple(_conditions(projection)),
        provisional=provisional,
        years=years.rows(table),
        bands=_bands(percentiles, situation.own.age),
        depletion=depletion,
        crevasse=crevasse,
        dependant_lost_age=None if lost is None else situation.own.age + lost,
        findings=tuple(by_severity(found)),
        assumptions=_assumptions(projection, left, if_paid),
        transactions=tuple(events.transactions(projection)),
        guardrails=rule,
        estate=events.estate(projection, left),
    )


def _outlook(projection: Projection, confidence: float) -> Outlook:
    if projection.depletion_age is not None and projection.success < confidence:
        return Outlook.SHORT
    return Outlook.SECURE if projection.success >= confidence else Outlook.UNCERTAIN


def _bands(amounts: np.ndarray, age: int) -> Bands:
    steps = np.rint(amounts.clip(-wording.MOST_WON, wording.MOST_WON) / _BAND_STEP).astype(np.int64)
    bands = {
        f"p{percentile}": band for percentile, band in zip(PERCENTILES, (steps * _BAND_STEP).tolist(), strict=True)
    }
    return Bands(ages=tuple(range(age, age + amounts.shape[1])), **bands)


def _depletion(ends: Ends, age: int) -> Depletion | None:
    failed = ~ends.lasts
    if not failed.any():
        return None
    by_then = np.bincount(ends.years_funded.astype(np.intp), failed).cumsum()  # how many have failed
    count = int(by_then[-1])
    early, median, late = (
        age + by_then.searchsorted([(count - 1) * it // 100 for it in (10, 50, 90)], "right")
    ).tolist()
    total = ends.total_shortfall.sum(dtype=np.float64)
    return Depletion(
        early_age=early,
        median_age=median,
        late_age=late,
        mean_shortfall=wording.won(total / count),
        monthly_shortfall=wording.won(total / ends.years_short.sum(dtype=np.float64) / 12),
    )


def _figures(
    projection: Projection, table: years.Columns, crevasse: Crevasse | None, short: Depletion | None, lost: int | None
) -> Iterator[Figure]:
    source, situation = wording.simulated(projection), projection.situation
    yield Figure.of("success_probability", projection.success, Unit.PROBABILITY, source)
    yield Figure.of("final_wealth", int(table["wealth"][-1]), Unit.WON, source)
    yield situation.choices.figure("plan_to_age")
    if projection.depletion_age is not None:
        yield Figure.of("depletion_age", projection.depletion_age, Unit.AGE, source)
        end = projection.steady[-1]
        monthly = wording.about(end["total_shortfall"] / end["years_short"] / 12)
        yield Figure.of("monthly_shortfall", monthly, Unit.WON_PER_MONTH, source)
    elif short:
        yield Figure.of("monthly_shortfall", wording.about(short.monthly_shortfall), Unit.WON_PER_MONTH, source)
    if 0 < (retires := years.retirement_year(projection)) <= len(table["age"]):
        yield Figure.of("wealth_at_retirement", int(table["wealth"][retires - 1]), Unit.WON, source)
    if pension := int(table["national_pension"].max()):
        yield Figure.of("monthly_pension", pension / 12, Unit.WON_PER_MONTH, source)
    if crevasse:
        yield Figure.of("crevasse_years", crevasse.until_age - crevasse.from_age, Unit.YEARS, source)
        yield Figure.of("crevasse_gap", crevasse.total_gap, Unit.WON, source)
    if lost is not None:
        yield Figure.of("dependant_lost_age", situation.own.age + lost, Unit.AGE, source)


def _verdict(
    projection: Projection, outlook: Outlook, figures: dict[str, Figure], unknown: Range | None, confidence: float
) -> Sentence:
    span = wording.lifespan(projection)
    if unknown:
        source = Source.computed("provisional_range", *figures["success_probability"].source.inputs)
        bounds = {
            name: Figure.of(name, value, Unit.AGE if "age" in name else Unit.PROBABILITY, source)
            for name, value in vars(unknown).items()
            if value is not None
        }
        same_odds = bounds["success_low"].text == bounds["success_high"].text
        kind = "between" if unknown.depletion_age_high else "from" if unknown.depletion_age_low else "lasts"
        if kind == "between" and unknown.depletion_age_low == unknown.depletion_age_high:
            kind = "at"
        odds = say("verdict.odds.one" if same_odds else "verdict.odds.range", **bounds)
        missing = wording.text(f"missing.{wording.missing(projection)}")
        return say(f"verdict.provisional.{kind}", missing=missing, span=span, odds=odds, **bounds)

    when = {"when": wording.when(projection, figures["depletion_age"])} if "depletion_age" in figures else {}
    key = "secure_by_life_table" if outlook is Outlook.SECURE and when else outlook
    return say(f"verdict.{key}", span=span, confidence=wording.confidence(confidence), **figures, **when)


def _conditions(projection: Projection) -> Iterator[Sentence]:
    changes, situation = projection.changes, projection.situation
    for field, value in changes.what_ifs().items():
        source = Source.stated(f"changes.{field}")
        condition = wording.stress(projection) if field == "stress" else wording.condition(figure(field, value, source))
        if field == "monthly_saving" and situation.most_saving is not None:
            most = wording.monthly(projection, "most_saving", situation.most_saving)
            condition = say("capped", condition=condition, most=most)
        yield condition
    for position, event in enumerate(changes.events):
        yield event.describe(Source.stated(f"changes.events[{position}]"))
    if changes.without:
        own = situation.facts.household.plan.events
        # Some of the plan's fields stand for events too.
        planned = {it.event.id: it.event for it in Situation(situation.facts, changes.plus(without=())).events}
        planned |= dict(zip(ids_of(own), own, strict=True))
        for left_out in changes.without:
            if left_out in planned:
                yield say("left_out", event=planned[left_out].describe(Source.row("plan")))
            else:
                yield say("left_out_by_id", id=Figure.of("id", left_out, Unit.WORDS, Source.stated("changes.without")))


def _assumptions(projection: Projection, left: Left, if_paid: float | None) -> tuple[Assumption, ...]:
    """Those with a question come first, and before them a sale's that alone withhold the verdict."""
    situation = projection.situation
    situation.facts.note_gaps(situation.choices)
    for note in situation.life.notes:
        situation.choices.note(note)
    note_guesses(situation)
    is_a_sale = wording.missing(projection) == situation.life.in_doubt
    deciding = {it.place for it in situation.life.notes if it.weight[0] and is_a_sale}
    listed = sorted(situation.choices.assumptions(), key=lambda it: (it.question is None, it.field not in deciding))
    return (*listed, *events.estate_assumptions(projection, left, if_paid), *projection.law_read.caveats())
