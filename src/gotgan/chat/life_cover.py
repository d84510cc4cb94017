"""Answers "is our life cover enough?": for each spouse's death now, the sum that would see the other through."""

from collections.abc import Iterator, Sequence

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat import survivor
from gotgan.chat.context import Context
from gotgan.chat.understanding.baseline import kinds_of
from gotgan.chat.wording import lines, listed, prose, quoted
from gotgan.chat.working_out import Bereavement
from gotgan.household.model import Policy, Role

_say = Phrasebook(__file__, "life_cover.toml")


def weigh(bereavements: Sequence[Bereavement], context: Context) -> Sentence:
    """There are none where there is no spouse."""
    if not bereavements:
        return lines(_say("no_spouse"), listed(_held(Role.SELF, context)))
    study, together = context.baseline.study, context.simulation
    is_short_anyway = together.success_probability < study.confidence and any(it.lacking for it in bereavements)
    is_short_anyway &= not (context.changes.death_age or context.changes.spouse_death_age)
    return lines(
        *(
            lines(_verdict(it, context), listed([*_held(it.of, context), *survivor.income(it.after)]))
            for it in bereavements
        ),
        prose(
            _say("footing"),
            _say("short_anyway", success=together.figures["success_probability"]) if is_short_anyway else None,
        ),
    )


def _policies(owner: Role, context: Context) -> list[tuple[int, Policy]]:
    """Those that pay on that person's death, and have not run out."""
    on = context.baseline.study.on
    return [
        (place, it)
        for place, it in enumerate(context.baseline.household.insurance or ())
        if it.owner is owner and "death" in kinds_of(it) and (it.cover_until or on) >= on
    ]


def _verdict(death: Bereavement, context: Context) -> Sentence:
    policies, level = [it for _, it in _policies(death.of, context)], context.baseline.study.confidence
    words: dict[str, Figure | Sentence] = {
        "if_dead": _say(f"if.{death.of}"),
        "success": death.after.simulation.figures["success_probability"],
        "confidence": Figure.of("confidence", level, Unit.RATE, Source.assumed("plan.confidence")),
    }
    if not death.lacking:
        return _say("enough", **words)
    if not (more := death.lacking.value):
        return _say("beyond_cover", **words)
    held = sum(it.death_benefit or 0 for it in policies)
    needed = Figure.of("cover_needed", int(more.value) + held, Unit.WON, Source.computed("sum", more.source))
    if context.baseline.household.insurance is None or any(it.death_benefit is None for it in policies):
        return _say("needed", needed=needed, **words)
    return _say("short" if held else "uncovered", more=more, needed=needed, **words)


def _held(owner: Role, context: Context) -> Iterator[Sentence]:
    if not (policies := _policies(owner, context)):
        yield _say("policies_unknown" if context.baseline.household.insurance is None else "no_policy")
    for place, policy in policies:
        source = Source.row("insurance", place)
        name = quoted("row", policy.name, source)
        if policy.death_benefit is None:
            yield _say("benefit_unknown", name=name)
            continue
        benefit = Figure.of("death_benefit", policy.death_benefit, Unit.WON, source)
        day = Figure.of("cover_until", policy.cover_until, Unit.DATE, source) if policy.cover_until else None
        yield prose(_say("policy", name=name, benefit=benefit), _say("until", day=day) if day else None)
