"""Turns frames into the scenario that they describe, or into the first thing to ask about."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.building import flows, holdings, pension_records, settings
from gotgan.chat.understanding.building.scenario import Scenario
from gotgan.chat.understanding.frames import Frame, Measure
from gotgan.chat.understanding.model import Doubt, Reason, Sketch
from gotgan.chat.understanding.slots import LARGEST_MONTHLY
from gotgan.retirement.changes import WHAT_IFS, Changes

__all__ = ["Scenario", "build", "refusal"]

# In the order in which they are built: later ones look at what earlier ones did.
_BUILDERS: dict[str, Callable[[Frame, Scenario], None]] = {
    **settings.BUILDERS,
    **holdings.BUILDERS,
    **flows.BUILDERS,
    **pension_records.BUILDERS,
}
_ORDER = {topic: place for place, topic in enumerate(_BUILDERS)}


def build(sketch: Sketch, baseline: Baseline) -> Scenario:
    """Raises `Doubt`."""
    scenario = _built(sketch, baseline)
    if doubt := refusal(scenario.changes, baseline):
        raise doubt
    scenario.guessed += [it for it in sketch.in_focus if _has_an_idle_slot(it, scenario)]
    return scenario


def _has_an_idle_slot(frame: Frame, scenario: Scenario) -> bool:
    """A quantity was used only if another in its place would have given another scenario."""
    sketch, place = scenario.sketch, scenario.sketch.frames.index(frame)
    for name, value in frame.slots.items():
        if not value.number or frame.topic == "confidence" or (name == "rate" and frame.topic == "pension"):
            continue
        other = value.but(
            number=value.number * 0.5 if value.measure is Measure.WON else value.number + 12 ** (name == "months")
        )
        frames = (*sketch.frames[:place], frame.setting(**{name: other}), *sketch.frames[place + 1 :])
        with suppress(Doubt):
            if _built(sketch.model_copy(update={"frames": frames}), scenario.baseline).changes == scenario.changes:
                return True
    return False


def _built(sketch: Sketch, baseline: Baseline) -> Scenario:
    scenario = Scenario(baseline, sketch)
    for frame in sorted(sketch.frames, key=lambda it: (_ORDER[it.topic], "start" in it.slots and it.topic == "living")):
        try:
            if frame.who == "spouse" and not baseline.member("spouse"):
                raise Doubt(Reason.NO_SPOUSE)
            guesses = len(scenario.guessed)
            _BUILDERS[frame.topic](frame, scenario)
            is_huge = "monthly" in frame.slots and frame.slots["monthly"].number >= LARGEST_MONTHLY
            if len(scenario.guessed) > guesses or (is_huge and not frame.has("monthly", "yearly")):
                scenario.guessed.append(frame)  # as it was said, since a builder may guess under another topic
        except Doubt as doubt:
            raise replace(doubt, frame=doubt.frame or frame) from None
        except ValidationError:
            raise Doubt(Reason.IMPOSSIBLE, frame=frame) from None
    flows.end_each_step_at_the_next(scenario)
    return scenario


def refusal(changes: Changes, baseline: Baseline) -> Doubt | None:
    """Whether a scenario can be simulated. The engine is the authority; this only asks it."""
    try:
        Changes.model_validate(changes.stated())
    except ValidationError as error:
        field = str(next(iter(error.errors()[0]["loc"]), ""))
        return Doubt(Reason.IMPOSSIBLE, field=field if field in WHAT_IFS else None)
    for field, age in (("retirement_age", baseline.age()), ("spouse_retirement_age", baseline.age("spouse"))):
        if (getattr(changes, field) or age) < age:
            return Doubt(Reason.IMPOSSIBLE, field=field)  # to the engine that means "already retired"
    for problem in baseline.problems(changes):
        place = problem.place.en if problem.place else None  # a path, where the change clashes with the household
        return Doubt(Reason.IMPOSSIBLE, field=place if place in WHAT_IFS else None, cause=problem.cause)
    return None
