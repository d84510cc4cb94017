"""Wordings that have an obvious reading and a likely other one, so that it is safer to ask."""

from itertools import dropwhile

from gotgan.chat.understanding.attachment import Attachment
from gotgan.chat.understanding.directions import direction_among
from gotgan.chat.understanding.edits import Edit, Setting
from gotgan.chat.understanding.lexicon import Cue, Ending
from gotgan.chat.understanding.measures import Measure, period_of
from gotgan.chat.understanding.model import Doubt, Reason
from gotgan.chat.understanding.tokens import Message, until_a_quantity
from gotgan.language import Kind


def runs_against_its_verb(attached: Attachment, edit: Edit, setting: Setting) -> bool:
    """은퇴를 늦춰서 60세에, where the plan says 65."""
    word = attached.word or next((it for it in setting.message.tokens if it.topic is attached.topic), None)
    now = setting.scenario.get(edit.field)
    if not word or word.clause is attached.token.clause or now is None or attached.measure is Measure.RATE:
        return False
    is_unnumbered = not any(it.quantity or it.has(Cue.NEGATED) for it in word.clause.tokens)
    way = direction_among(word.clause.tokens, attached.measure is Measure.AGE, setting.message.korean)
    return is_unnumbered and word.clause.ending is not Ending.WITHDRAWN and way * (edit.value - now) < 0


def may_come_only_once(attached: Attachment, message: Message) -> bool:
    """200만원 들어오면: nothing but its size says that it comes every month."""
    token, is_a_bare_flow = attached.token, attached.topic.weak and attached.topic.sign
    if not is_a_bare_flow or attached.measure is not Measure.MONTHLY or period_of(token) or token.has(Cue.APIECE):
        return False
    return not any(it.about("retire", "work", "expense", "income", "earn", "pension", "care") for it in message.tokens)


def is_reversed_later(edit: Edit, message: Message, in_time: bool) -> bool:
    """50 늘려, 아니 줄여."""
    rest = list(dropwhile(lambda it: not it.has(Cue.RETRACT), message.tokens[message.tokens.index(edit.token) :]))
    if any(it.quantity or (it.topic and not it.is_verb) for it in rest):
        return False
    return edit.direction * direction_among(rest, in_time, message.korean) < 0


def refuse_what_cannot_be_read(attached: Attachment, message: Message) -> None:
    token, clause = attached.token, attached.token.clause
    denials = until_a_quantity(token.after if message.korean else token.before)
    if any(it.has(Cue.NEGATED) for it in denials) and not any(it.topic and it.topic.flag for it in clause.tokens):
        raise Doubt(Reason.AMBIGUOUS, attached.field)
    if (
        attached.measure is Measure.MONTHLY
        and attached.topic.weak
        and any(it.about("home_pension") for it in token.before)
    ):
        raise Doubt(Reason.UNSUPPORTED)  # its amount comes from the house's value
    if attached.measure is Measure.SUM and token.has(Cue.APIECE):
        raise Doubt(Reason.TOO_MUCH, attached.field)  # 손주 셋한테 천만원씩
    if token.has(Cue.REPEATED):
        raise Doubt(Reason.FOR_A_WHILE)
    if attached.quantity.kind is Kind.YEARS and token.has(Cue.FROM_NOW):
        previous = message.tokens[: message.tokens.index(token)][-1:]
        spends = any(it.topic and it.topic.sum for it in token.after)
        if spends and previous and previous[0].about("retire") and previous[0].clause.ending is not Ending.STOP:
            raise Doubt(Reason.AMBIGUOUS, "lump_sum_age")  # five years from now, or from retiring?
