"""The same results the other way: with each relief ending on the day that its text says."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from gotgan.base.figures import Assumption, Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.retirement.narration import wording, years
from gotgan.retirement.projection import Bench, Projection
from gotgan.retirement.results import Answer, EventAnswer, Lapse, Outlook, Simulation

_say = Phrasebook(__file__)

A = TypeVar("A", Answer, EventAnswer)
_PAIRED_PATHS = 1_728  # enough for a difference on the same draws, to within half a point
_WORTH_SAYING = 10_000  # won a month
_COSTS = ("tax", "health_premium", "property_tax")


class Lapsed(NamedTuple):
    projection: Projection
    reliefs: list[str]
    cost: float  # a month
    success: float


def lapsed_bench(bench: Bench) -> Bench:
    return Bench(bench.facts.if_lapsed, bench.paths, bench.seed, bench.kernel)


def live_lapsed(base: Projection, bench: Callable[[], Bench]) -> Lapsed | None:
    """None unless the plan rests on a relief whose end would be felt."""
    if not (reliefs := base.law_read.lapsing()):
        return None
    lapsed = bench().project(base.changes)
    renewed, ended = years.columns(base), years.columns(lapsed)
    cost = float(np.mean(sum(ended[it] - renewed[it] for it in _COSTS))) / 12
    if cost < _WORTH_SAYING:
        return None
    paths = base.bench.every_path[:_PAIRED_PATHS]
    turned = float(lapsed.run(paths).lasts.mean() - base.ends.lasts[paths].mean())
    return Lapsed(lapsed, reliefs, cost, round(min(max(base.success + turned, 0), 1), 6))


def worded_both_ways(simulation: Simulation, base: Projection, lapsed: Lapsed, confidence: float) -> Simulation:
    lapse = _lapse(base, *lapsed)
    shown = Assumption(field="law.renewed", statement=lapse.statement)
    verdict = simulation.verdict
    if simulation.outlook is Outlook.SECURE and lapse.success_probability < confidence:
        verdict = Sentence.join(" ", [verdict, _say("lapse.verdict", success=_chance(lapse.success_probability))])
    assumptions = tuple(shown if it.field == shown.field else it for it in simulation.assumptions)
    return simulation.model_copy(update={"if_lapsed": lapse, "verdict": verdict, "assumptions": assumptions})


def answered_both_ways(answer: A, solve: Callable[[Projection], A], base: Projection, bench: Callable[[], Bench]) -> A:
    if answer.value is None or not base.bench.project(answer.changes).law_read.lapsing():
        return answer
    other = solve(bench().project(base.changes)).value
    if other and other.text == answer.value.text:
        return answer
    other = other and other.model_copy(update={"name": f"if_lapsed.{other.name}"})
    added = _say("lapse.answer", value=other) if other else _say("lapse.no_answer")
    return answer.model_copy(update={"if_lapsed": other, "statement": Sentence.join(" ", [answer.statement, added])})


def _lapse(base: Projection, lapsed: Projection, reliefs: list[str], cost: float, success: float) -> Lapse:
    law = base.bench.facts.law
    source = Source.computed("if_lapsed", *map(law.source, reliefs))
    names = Figure.of("reliefs", Text.join(", ", map(law.label, reliefs)), Unit.WORDS, source)
    monthly = Figure.of("if_lapsed.monthly_cost", wording.about(cost), Unit.WON_PER_MONTH, Source.computed("if_lapsed"))
    parts = [_say("lapse.statement", reliefs=names, cost=monthly, success=_chance(success))]
    if lapsed.depletion_age not in (None, base.depletion_age):
        age = Figure.of("if_lapsed.depletion_age", lapsed.depletion_age or 0, Unit.AGE, monthly.source)
        parts.append(_say("lapse.runs_out", when=wording.when(lapsed, age)))
    lost = _dependant_lost_age(lapsed)
    if lost is not None and lost != _dependant_lost_age(base):
        parts.append(
            _say("lapse.dependant", age=Figure.of("if_lapsed.dependant_lost_age", lost, Unit.AGE, monthly.source))
        )
    return Lapse(
        reliefs=tuple(reliefs),
        monthly_cost=int(monthly.value),
        success_probability=success,
        depletion_age=lapsed.depletion_age,
        dependant_lost_age=lost,
        statement=Sentence.join(" ", parts),
    )


def _dependant_lost_age(projection: Projection) -> int | None:
    year = years.dependant_lost_year(projection)
    return None if year is None else projection.situation.own.age + year


def _chance(success: float) -> Figure:
    return Figure.of("if_lapsed.success_probability", success, Unit.PROBABILITY, Source.computed("if_lapsed"))
