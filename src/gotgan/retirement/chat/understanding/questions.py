"""The words in which code asks back."""

from gotgan.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.retirement.changes import Changes, figure, label
from gotgan.retirement.chat.understanding.edits import Doubt
from gotgan.retirement.chat.understanding.limits import allowed_ages
from gotgan.retirement.chat.understanding.model import AskBack, Baseline, Ground, Reason, SetAside
from gotgan.retirement.chat.understanding.tokens import Message, Token

_say = Phrasebook(__file__)


def ask_about(doubt: Doubt, baseline: Baseline) -> AskBack:
    return AskBack(reason=doubt.reason, field=doubt.field, sentence=_sentence(doubt, baseline))


def ask_to_confirm(guess: Changes) -> AskBack:
    parts = (
        _say("condition", label=label(field), value=figure(field, value, Source.stated("message")))
        for field, value in guess.stated().items()
    )
    return AskBack(reason=Reason.CONFIRM, sentence=_say("ask.confirm", conditions=Sentence.join(", ", parts)))


def note_on(token: Token, ground: Ground, message: Message) -> SetAside:
    span, words = message.as_typed(token.span)
    return SetAside(span=span, words=words, ground=ground, note=_say.text(f"set_aside.{ground}"))


def _sentence(doubt: Doubt, baseline: Baseline) -> Sentence:
    reason, field = doubt.reason, doubt.field
    if field is None:
        return _say(f"ask.{reason}" if f"ask.{reason}" in _say.text else "ask.unclear")
    name = _say.text("confidence") if field == "confidence" else label(field)
    if reason is Reason.IMPOSSIBLE and field.endswith("_age") and (ages := allowed_ages(field, baseline)):
        source = Source.computed("allowed_ages")
        lowest, highest = (
            Figure.of("lowest_age", ages[0], Unit.AGE, source),
            Figure.of("highest_age", ages[-1], Unit.AGE, source),
        )
        return _say("about.out_of_range", label=name, lowest=lowest, highest=highest)
    keys = [f"about.{reason}_{kind}" for kind in ("death_age", "age", "sum", "housing_pension") if field.endswith(kind)]
    return _say(next((key for key in keys if key in _say.text), f"about.{reason}"), label=name)
