"""Decides which kind of answer a message gets. Each kind has a reader, and a vote says how likely each kind is.

A reading counts for its kind's chance, less if it is only a proposal or a question back. So a likely kind's question
beats an unlikely kind's answer, and a kind that the vote all but rules out is never answered.
"""

from collections.abc import Callable

from gotgan.chat import calculations
from gotgan.chat.understanding import agreement, asides, choices, counsel, gist, lookups, outlook, questions, steering
from gotgan.chat.understanding.hearing import Hearing
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE, SURE, UNLIKELY
from gotgan.chat.understanding.lookups.accounting import fits_the_diagnosis
from gotgan.chat.understanding.model import Act, Doubt, Reason, Understanding, Why

Reader = Callable[[Hearing], Understanding | None]

_MOST_MESSAGES_IN_A_CALCULATION = 8
_WORTH = {Act.PROPOSE: 0.7, Act.DECLINE: 0.5, Act.ASK_BACK: 0.3, Act.CANNOT: 0.15}  # an answer's is 1
_VAGUE = (Reason.UNCLEAR, Reason.UNREAD, Reason.NO_SUBJECT, Reason.WHICH_VALUE)
_NEXT_TO_NONE = 0.01


def route(heard: Hearing) -> Understanding:
    reading = heard.reading
    if found := asides.despair(heard):
        return found
    if heard.message.sign("refused"):
        return reading.result(Act.DECLINE)
    if reading.is_too_long:
        return reading.result(Act.ASK_BACK, sentence=questions.too_much())
    found = next((it for read in _WHATEVER_THE_KIND if (it := read(heard))), None) or _by_the_vote(heard)
    return asides.worry(heard, found) or found


def _settled(heard: Hearing) -> Understanding | None:
    """The yes or no to a question about what the last message asked for."""
    held, agrees = heard.before.held, heard.message.sign("yes")
    if not held or not (agrees or heard.message.sign("no")):
        return None
    again = Hearing(held.message, heard.reading.baseline, heard.law, heard.before, meant=held.kinds[0])
    if agrees:
        return _READERS[held.kinds[0]](again) or again.reading.result(Act.CANNOT)
    return agreement.asked_about(again, held.kinds[1:]) if held.kinds[1:] else heard.reading.result(Act.CANNOT)


def _by_the_vote(heard: Hearing) -> Understanding:
    chances = dict(heard.votes)
    asks_a_sum = heard.wants_a_sum or (heard.has_sums and chances["calculation"] >= UNLIKELY)
    # With next to no chance to hand over, a what-if is spared loading the calculators.
    if asks_a_sum or (chances["rule"] >= _NEXT_TO_NONE and heard.turns_on_its_sums):
        chances["calculation"] += chances["rule"]  # a sum that can be worked out says more than its rule
    if heard.asks_beyond_the_file:
        chances["calculation"] += chances["own_data"]
    best, worth = heard.reading.result(Act.CANNOT, unsure=True), _WORTH[Act.CANNOT] * max(chances.values())
    for kind in sorted(chances, key=chances.__getitem__, reverse=True):
        if chances[kind] > worth and (found := _READERS[kind](heard)):
            found = agreement.checked(heard, found)
            if chances[kind] * _worth(found) >= worth:
                best, worth = found, chances[kind] * _worth(found)
    is_unmodelled = best.doubt is not None and best.doubt.reason is Reason.UNSUPPORTED
    if is_unmodelled and heard.worked and heard.worked.score == 1 and (found := _worked(heard)):
        return found  # the plan cannot hold that change, and a calculator can
    is_unanswered = _worth(best) < _WORTH[Act.PROPOSE] and heard.vote("unrelated") < SURE
    if is_unanswered and heard.worked and heard.worked.score == 1 and (found := _worked(heard)):
        return agreement.checked(heard, found)
    if (_worth(best) <= _WORTH[Act.CANNOT] or best.conversation.held) and asides.is_foreign(heard):
        return heard.reading.result(Act.DECLINE, unsure=True)
    is_ours = heard.vote("rule", "calculation", "advice") >= POSSIBLE
    return (_nearest(heard) if is_ours and best.act is Act.CANNOT else None) or best


def _worth(found: Understanding) -> float:
    """A question about one slot is as good as a proposal, and a vague one is no better than giving up."""
    if found.doubt:
        return _WORTH[Act.CANNOT if found.doubt.reason in _VAGUE else Act.PROPOSE]
    is_one_step_away = found.act is Act.ASK_BACK and (found.conversation.held or found.conversation.calculation)
    return _WORTH[Act.PROPOSE] if is_one_step_away else _WORTH.get(found.act, 1)


def _goes_on_calculating(heard: Hearing) -> Understanding | None:
    is_bare = not heard.message.sign("verdict") and len(heard.message.unknown) <= 1
    is_bare &= not (heard.message.has("adopt") and heard.has_a_condition and heard.reading.account.is_whole)
    return _worked(heard, heard.before.calculation) if heard.before.calculation and is_bare else None


def _calculation(heard: Hearing) -> Understanding | None:
    return _worked(heard) or outlook.in_this_plan(heard)


def _worked(heard: Hearing, earlier: tuple[str, ...] = ()) -> Understanding | None:
    message, reading = heard.message, heard.reading
    is_outvoted = heard.is_a_scenario and not heard.inquires and heard.vote("calculation") < SURE
    is_of_the_outlook = heard.is_a_scenario and lexicon().find("signs", "fares", message.asking.span.of(message.text))
    if message.sign("verdict") and (is_outvoted or heard.is_a_whole_scenario or is_of_the_outlook):
        return None
    household = reading.baseline.household
    worked = calculations.read(message.typed, household, heard.law, earlier) if earlier else heard.worked
    if worked is None or (worked.unread and earlier):
        return None
    state = {"calculation": (*earlier, message.typed)[-_MOST_MESSAGES_IN_A_CALCULATION:], "last": None}
    act = Act.ASK_BACK if worked.missing or worked.unread else Act.CALCULATE
    return reading.result(act, state, sentence=worked.sentence, doubt=Doubt(Reason.UNREAD) if worked.unread else None)


def _rule(heard: Hearing) -> Understanding | None:
    """The rule alone does not give a sum that turns on the message's numbers."""
    if heard.message.numerals and heard.message.sign("amount"):
        bar = UNLIKELY / 2
    else:
        bar = 2 * UNLIKELY if heard.has_sums else LIKELY if heard.wants_a_sum else SURE
    is_a_sum = heard.turns_on_its_sums or heard.vote("calculation") >= bar
    is_a_sum |= heard.wants_a_sum and bool(heard.message.sign("of_a_case"))
    asks = heard.message.sign("question") or heard.inquires
    orders = (
        not asks
        and heard.reading.account.conditions
        and (heard.message.has("adopt", "extreme") or heard.asks_of_the_plan)
    )
    is_a_what_if = heard.message.text.startswith("what if") and heard.has_a_condition and bool(heard.message.numerals)
    is_a_what_if = is_a_what_if or (heard.message.clauses[-1].ending == "if" and _is_dated(heard))
    if is_a_what_if or (heard.is_a_whole_scenario and heard.vote("scenario") >= UNLIKELY / 2):
        return None  # and a split vote makes that a proposal
    return (None if is_a_sum or orders else heard.sure_rule()) or _nearest(heard)


def _is_dated(heard: Hearing) -> bool:
    """내년에 그만두고 실업급여 타면 is about this household's future."""
    return not heard.inquires and any("start" in it.frame.slots for it in heard.reading.account.conditions)


def _nearest(heard: Hearing) -> Understanding | None:
    return heard.offer(heard.match) if heard.match.entries else None


def _own_data(heard: Hearing) -> Understanding | None:
    reading, text, chance = heard.reading, heard.message.text, heard.vote("own_data")
    subject = lexicon().first("diagnosis", text) if chance >= POSSIBLE and not heard.has_a_condition else None
    if subject and fits_the_diagnosis(subject, heard.message.asking.tokens):
        return heard.explain(Why(subject=subject))
    if lookup := lookups.read(reading, chance):
        return reading.result(Act.LOOK_UP, {"lookup": lookup})
    if chance >= LIKELY and (lookup := gist.lookup(reading)):
        return reading.result(Act.LOOK_UP, {"lookup": lookup})
    asked = lexicon().matching("overview", text)
    if act := next((it for it in (Act.SHOW_PROGRESS, Act.SHOW_FINDINGS) if it in asked), None):
        return choices.weighed(reading, act)
    if found := outlook.in_this_plan(heard):
        return found
    return reading.result(Act.ASK_BACK, sentence=questions.which_data(), unsure=True) if chance >= SURE else None


_WHATEVER_THE_KIND: tuple[Reader, ...] = (
    _settled,
    lambda heard: steering.steered(heard.reading, heard.law),
    _goes_on_calculating,
    lambda heard: lookups.another_item(heard.reading),
    asides.small_talk,
    asides.elsewhere,
    outlook.why,
    lambda heard: steering.correction(heard.reading),
)
_READERS: dict[str, Reader] = {
    "scenario": outlook.read,
    "rule": _rule,
    "calculation": _calculation,
    "own_data": _own_data,
    "advice": counsel.read,
    "unrelated": asides.unrelated,
    "small_talk": asides.like_small_talk,
}
