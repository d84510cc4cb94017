"""Which way the words around a quantity move a value, or the money."""

from collections.abc import Iterable

from gotgan.chat.understanding.attachment import Attachment
from gotgan.chat.understanding.lexicon import Cue
from gotgan.chat.understanding.tokens import Message, Token, until_a_quantity

_WAYS = {Cue.UP: 1, Cue.DOWN: -1}
_WAYS_IN_TIME = _WAYS | {Cue.LATER: 1, Cue.EARLIER: -1}


def direction_among(tokens: Iterable[Token], in_time: bool, korean: bool) -> int:
    """A Korean phrase ends on its verb (많이 줄이면), and an English one begins with it."""
    ways = _WAYS_IN_TIME if in_time else _WAYS
    found = [way for token in tokens for cue, way in ways.items() if cue in token.cues]
    return found[-1 if korean else 0] if found else 0


def stated_direction(token: Token, message: Message, in_time: bool, carried: int = 0) -> int:
    """The way that the words around a quantity move it, or 0."""
    assert token.quantity
    after, before = list(until_a_quantity(token.after)), list(until_a_quantity(token.before))[::-1]
    if message.korean and len(before) < len(token.before):
        before = []  # those are the previous quantity's
    sides = (after, before) if message.korean else (before + after,)
    if way := next((way for side in sides if (way := direction_among(side, in_time, message.korean))), 0):
        return way
    if any(it.has(Cue.MORE) for it in (token, *before, *after)):
        return carried if carried and not any(it.is_verb for it in token.clause.tokens) else 1
    return (1 if token.quantity.value > 0 else -1) if token.quantity.signed else 0


def flow_of(attached: Attachment) -> int:
    """Which way the money goes. The verb knows better than the noun: 퇴직금을 아들에게 주면."""
    return flow_in(attached.token) or attached.topic.sign


def flow_in(token: Token) -> int:
    if token.has(Cue.MINUS):
        return -1
    near = (*until_a_quantity(token.after), *token.before)
    verb = next((it for it in near if it.is_verb and it.topic and it.topic.sign), None)
    if not verb or not verb.topic:
        return 0
    # In "아들도 1억 해주면" the son is one more to be given to.
    givers = [it for it in verb.before if it.has(Cue.SOMEONE_ELSE)]
    is_regular = any(it.has(Cue.MONTHLY) or it.about("income") for it in near)
    given_by_another = verb.about("give") and any(is_regular or not it.has(Cue.FURTHER) for it in givers)
    return 1 if given_by_another and not any(it.about("cost") for it in near) else verb.topic.sign
