"""The words in which code asks back."""

import textwrap

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.understanding.limits import allowed_ages
from gotgan.chat.understanding.model import AskBack, Baseline, Doubt, Ground, Reason, SetAside
from gotgan.chat.understanding.tokens import Message
from gotgan.chat.wording import quoted
from gotgan.language import Span
from gotgan.retirement.changes import Changes, figure, label

_say = Phrasebook(__file__)

_LONGEST_QUOTATION = 40  # characters


def ask_about(doubt: Doubt, baseline: Baseline) -> AskBack:
    return AskBack(reason=doubt.reason, field=doubt.field, sentence=_sentence(doubt, baseline))


def ask_to_confirm(guess: Changes) -> AskBack:
    parts = (
        _say("condition", label=label(field), value=figure(field, value, Source.stated("message")))
        for field, value in guess.stated().items()
    )
    return AskBack(reason=Reason.CONFIRM, sentence=_say("ask.confirm", conditions=Sentence.join(", ", parts)))


def note_on(place: Span, ground: Ground, message: Message) -> SetAside:
    span, words = message.as_typed(place)
    words = textwrap.shorten(words, _LONGEST_QUOTATION, placeholder="…").strip(",.?!")
    return SetAside(span=span, words=words, ground=ground, note=_say.text(f"set_aside.{ground}"))


def _sentence(doubt: Doubt, baseline: Baseline) -> Sentence:
    reason, field = doubt.reason, doubt.field
    if field and field.startswith("spouse_") and baseline.spouse_age is None:
        return _say("ask.no_spouse")
    if field is None:
        return _say(f"ask.{reason}" if f"ask.{reason}" in _say.text else "ask.unclear")
    name = _say.text("confidence") if field == "confidence" else label(field)
    has_a_range = field.endswith(("retirement_age", "pension_start_age")) or (
        field.endswith("_age") and not doubt.cause
    )
    if reason is Reason.IMPOSSIBLE and has_a_range and len(ages := allowed_ages(field, baseline)) > 1:
        source = Source.computed("allowed_ages")
        lowest, highest = (
            Figure.of("lowest_age", ages[0], Unit.AGE, source),
            Figure.of("highest_age", ages[-1], Unit.AGE, source),
        )
        return _say("about.out_of_range", label=name, lowest=lowest, highest=highest)
    if doubt.cause:
        return _say("about.refused", label=name, cause=quoted("problem", doubt.cause, Source.computed("validation")))
    # The most particular wording there is: for spouse_death_age, for death_age, for any age.
    keys = [f"about.{reason}_{field.split('_', dropped)[-1]}" for dropped in range(field.count("_") + 1)]
    return _say(next((key for key in keys if key in _say.text), f"about.{reason}"), label=name)
