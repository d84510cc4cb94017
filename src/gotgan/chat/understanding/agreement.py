"""An answer is given only where the vote, which knows nothing of the readers, is for its kind too.

The bars were chosen on sets that were each left out of the vote's fit in turn.
"""

from gotgan.chat import rules
from gotgan.chat.suggestions import yes_or_no
from gotgan.chat.understanding import questions
from gotgan.chat.understanding.hearing import Hearing
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.model import Act, AnswerKind, Held, Understanding
from gotgan.language import Span

AGREED = 0.7
BY_ITS_FORM = 0.45  # where the question is put as those of its kind are
AGAINST_ITS_FORM = 0.95  # where the question is put as those of another kind are

_UNREAD_RIVAL = 0.5  # of its chance is set against an answer
_WORTH_NAMING = 0.15  # as the other thing that may have been meant


def _served_by(found: Understanding, kind: AnswerKind, heard: Hearing) -> dict[AnswerKind, float]:
    """The kinds of question that this answer would satisfy, each in full or in part."""
    served = {kind: 1.0}
    if found.act is Act.EXPLAIN_WHY:  # a line of the household's own plan is something of each
        served |= dict.fromkeys((AnswerKind.SCENARIO, AnswerKind.OWN_DATA, AnswerKind.CALCULATION), 1.0)
    if found.ask.question:
        served |= dict.fromkeys((AnswerKind.SCENARIO, AnswerKind.ADVICE), 1.0)
    if kind is AnswerKind.CALCULATION and (heard.has_sums or heard.wants_a_sum):  # a sum says what its rule would
        is_their_own = heard.has_sums or heard.message.has("self", "spouse", "we", "retire", "rent", "owned")
        served[AnswerKind.RULE] = 1 if is_their_own else 0.5
    if kind is AnswerKind.CALCULATION and heard.asks_beyond_the_file:
        served[AnswerKind.OWN_DATA] = 1
    if kind is AnswerKind.OWN_DATA and heard.asks_what_is_on_file:
        served[AnswerKind.RULE] = 1 if heard.message.has("other_pension") else 0.5
    return served


def _is_agreed(heard: Hearing, kind: AnswerKind, found: Understanding) -> bool:
    message, served = heard.message, _served_by(found, kind, heard)
    forms = lexicon().matching("form", message.asking.span.of(message.text))
    is_against = bool(forms) and not any(kind in it.split() for it in forms)
    is_for = bool(forms) or bool(lexicon().find("usual_form", kind, message.text))
    bar = AGAINST_ITS_FORM if is_against else BY_ITS_FORM if is_for else AGREED

    def chance(parts: dict[AnswerKind, float]) -> float:
        return max(sum(vote[it] * part for it, part in parts.items()) for vote in (heard.alone, heard.chances))

    is_worked_out = found.act is Act.CALCULATE and heard.wants_a_sum  # every word was used
    is_worked_out = is_worked_out and bool(message.numerals or (heard.worked and heard.worked.of_their_own))
    if is_worked_out and not heard.asks_of_the_plan:
        bar = _WORTH_NAMING
    if chance(served) >= bar or heard.is_a_listed_question:
        return True
    return bar == AGREED and chance(dict.fromkeys(_without_a_reading(heard), _UNREAD_RIVAL) | served) >= bar


def _without_a_reading(heard: Hearing) -> list[AnswerKind]:
    """The kinds that have nothing to go on in this message, whatever its letters suggest."""
    message = heard.message
    has_one = {
        AnswerKind.SCENARIO: heard.has_a_condition or heard.has_sums or heard.reading.asked or message.sign("verdict"),
        AnswerKind.RULE: heard.match.fit is rules.Fit.SURE or message.has("legal"),
        AnswerKind.OWN_DATA: heard.lookup or message.sign("recorded") or message.has("owned", "owed", "held"),
        AnswerKind.ADVICE: any(map(message.sign, ("weighs", "counsel", "two_ways"))),
    }
    return [kind for kind, it in has_one.items() if not it]


def _is_only_a_request(heard: Hearing, found: Understanding) -> bool:
    """뭘 바꾸면 좋을까요? holds nothing besides the pattern that names its answer."""
    message = heard.message
    table = next(
        (it for it in ("in_this_plan", "question", "overview", "weighing") if lexicon().first(it, message.text)), None
    )
    name = found.ask.question or (found.ask.why and found.ask.why.subject) or found.act
    match = table and name in lexicon().tables[table] and lexicon().find(table, name, message.text)
    said = (it.span for it in message.tokens if it.is_content or it.is_numeral or it.has("unknown"))
    return bool(match and all(it.overlaps(Span(*match.span())) for it in said))


def checked(heard: Hearing, found: Understanding) -> Understanding:
    """`found`, or else the question whether that is what was meant."""
    kind = found.kind
    if kind is None or _is_agreed(heard, kind, found) or _is_only_a_request(heard, found):
        return found
    if found.act is Act.SIMULATE and kind is AnswerKind.SCENARIO:
        return heard.reading.outcome(found.ask, doubted=True)
    others = (it for it in AnswerKind if it is not kind and heard.chances[it] >= _WORTH_NAMING)
    return asked_about(heard, (kind, *sorted(others, key=heard.chances.__getitem__, reverse=True)[:1]))


def asked_about(heard: Hearing, kinds: tuple[AnswerKind, ...]) -> Understanding:
    """A yes gets the first kind of answer, and a no the question about the second."""
    entry = heard.match.entries[0] if AnswerKind.RULE in kinds and heard.match.entries else None
    sentence = questions.which_kind(kinds, rules.question(entry) if entry else None)
    held = Held(message=heard.message.typed, kinds=kinds)
    state = {"held": held, "rule": heard.before.rule, "lookup": heard.before.lookup}
    return heard.reading.result(Act.ASK_BACK, state, sentence=sentence, suggestions=yes_or_no(), unsure=True)
