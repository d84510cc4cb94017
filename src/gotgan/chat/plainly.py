"""The same answer for somebody who did not follow it: yes or no first, in short sentences, with few numbers."""

from gotgan.base.figures import Figure, Phrasebook, Sentence, Unit
from gotgan.chat.context import Context
from gotgan.chat.wording import head, prose
from gotgan.retirement.results import Answer, Outlook

_say = Phrasebook(__file__, "plainly.toml")


def outlook(context: Context) -> Sentence:
    simulation, before = context.simulation, context.baseline.simulation
    success = simulation.figures["success_probability"]
    tenths = Figure.of("times_in_ten", min(round(simulation.success_probability * 10), 9), Unit.NUMBER, success.source)
    if simulation.outlook is Outlook.SHORT and "depletion_age" in simulation.figures:
        verdict = _say("outlook.short", age=simulation.figures["depletion_age"])
    else:
        verdict = _say(
            f"outlook.{'uncertain' if simulation.outlook is Outlook.SHORT else simulation.outlook}", times=tenths
        )
    gained = round(simulation.success_probability - before.success_probability, 2)
    later = (simulation.depletion_age or 200) - (before.depletion_age or 200)
    way = "same" if not (gained or later) else "better" if (gained or later) > 0 else "worse"
    has_a_death = context.changes.death_age or context.changes.spouse_death_age
    return prose(verdict, _say(f"against.{way}") if context.changes.stated() and not has_a_death else None)


def answer(solved: Answer) -> Sentence:
    if solved.value is None:
        return _say("answer.none")
    return (
        _say(f"answer.{solved.question}", value=solved.value)
        if f"answer.{solved.question}" in _say.text
        else solved.statement
    )


def first_line(sentence: Sentence) -> Sentence:
    """An answer opens with its conclusion."""
    return _say("in_short", it=head(sentence))
