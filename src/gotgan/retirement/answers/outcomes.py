"""Scenarios set beside their baseline, on the same draws."""

from collections.abc import Iterable

from gotgan.base.errors import BadInput, GotganError
from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.base.telemetry import describe, log
from gotgan.retirement.answers import scenarios
from gotgan.retirement.answers.search import spending_estimate
from gotgan.retirement.narration import events, wording
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Comparison, FailedScenario, Outcome, Scenario

_say = Phrasebook(__file__)

_NEARLY = 0.01
_SPENDING = ("baseline_max_spending", "max_spending")


def levers(base: Projection, confidence: float) -> tuple[Outcome, ...]:
    """Those that help, the strongest first."""
    outcomes = (_outcome(base, scenario, confidence) for scenario in scenarios.levers(base))
    return tuple(sorted((it for it in outcomes if it.monthly_gain > 0), key=lambda it: -it.monthly_gain))


def stresses(base: Projection, confidence: float) -> tuple[Outcome, ...]:
    """The worst first."""
    outcomes = (_outcome(base, scenario, confidence) for scenario in scenarios.stresses(base))
    return tuple(sorted(outcomes, key=lambda it: it.monthly_gain))


def compare(base: Projection, chosen: Iterable[Scenario], confidence: float) -> Comparison:
    outcomes, failed = [], []
    for scenario in chosen:
        try:
            outcomes.append(_outcome(base, scenario, confidence))
        except BadInput as error:
            causes = Text.join("; ", (problem.cause for problem in error.problems))
            failed.append(FailedScenario(key=scenario.key, title=scenario.title, cause=causes))
        except GotganError as error:
            failed.append(FailedScenario(key=scenario.key, title=scenario.title, cause=error.text))
        except Exception as error:  # one scenario must not take the report down
            log.error("scenario_failed", key=scenario.key, **describe(error))
            failed.append(FailedScenario(key=scenario.key, title=scenario.title, cause=wording.text("failed")))
    return Comparison(outcomes=tuple(outcomes), failed=tuple(failed))


def _shift(base: Projection, changed: Projection, spending: tuple[int, int]) -> Sentence:
    """The chance of success. Where that is certain or hopeless on both sides, what can be spent shows the change."""
    source = Source.computed("simulation")
    before, after = Figure.of("baseline_success", base.success, Unit.PROBABILITY, source), wording.success(changed)
    low, high = sorted((base.success, changed.success))
    if (low > 1 - _NEARLY or high < _NEARLY) and spending[0] != spending[1]:
        was, now = (
            wording.monthly(it, name, won) for it, name, won in zip((base, changed), _SPENDING, spending, strict=True)
        )
        return _say("shift.spending", before=was, after=now)
    if before.text != after.text or base.depletion_age is None or changed.depletion_age is None:
        return wording.say("outcome.chance", before=before, after=after)
    return wording.say(
        "outcome.same_age" if base.depletion_age == changed.depletion_age else "outcome.age",
        before=Figure.of("baseline_depletion_age", base.depletion_age, Unit.AGE, source),
        after=Figure.of("depletion_age", changed.depletion_age, Unit.AGE, after.source),
    )


def _outcome(base: Projection, scenario: Scenario, confidence: float) -> Outcome:
    changed = base.bench.project(base.changes.then(scenario.changes))
    turned = changed.ends.lasts.astype(float) - base.ends.lasts
    before = after = spending_estimate(base, confidence).value  # which the spending planned cannot move
    if scenario.changes.stated().keys() != {"monthly_expense"} or base.situation.happening("living_cost"):
        after = spending_estimate(changed, confidence).value
    gain = after - changed.planned_spending - (before - base.planned_spending)
    statement = wording.say(
        "outcome.more" if gain > 0 else "outcome.less" if gain < 0 else "outcome.same",
        title=scenario.title,
        shift=_shift(base, changed, (before, after)),
        gain=wording.monthly(changed, "monthly_gain", abs(gain)),
    )
    return Outcome(
        **vars(scenario),
        success_probability=changed.success,
        success_change=round(float(turned.mean()), 6),
        change_standard_error=round(float(turned.std() / len(turned) ** 0.5), 6),
        depletion_age=changed.depletion_age,
        final_wealth=wording.won(changed.steady["wealth"][-1]),
        estate=events.bequest(changed),
        monthly_spending=after,
        monthly_gain=gain,
        statement=statement,
    )
