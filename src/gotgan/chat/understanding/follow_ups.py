"""What a message keeps of the conversation. Conditions add up unless it says otherwise."""

from dataclasses import replace
from typing import Any

from gotgan.chat.understanding.lexicon import Cue, lexicon
from gotgan.chat.understanding.model import Conversation
from gotgan.chat.understanding.tokens import Message, Token, until_a_quantity
from gotgan.language import Kind

_LARGEST_BARE_PERCENT = 50
_NEAR = 8  # characters


def standing_changes(message: Message, conversation: Conversation) -> dict[str, Any]:
    """The scenario that this message's own conditions go on top of."""
    takes_back_the_last = _takes_back_the_last(message)
    if message.has(Cue.RESET) or (_undoes(message) and not takes_back_the_last):
        return {}
    answers = message.is_bare or message.numbers or lexicon().first("question", message.text)
    values = (conversation.held if answers and conversation.held else conversation.changes).stated()
    last = {focus.field for focus in conversation.focus} if takes_back_the_last else set()
    return {field: value for field, value in values.items() if field not in last}


def only_takes_back(message: Message, conversation: Conversation) -> bool:
    """원래대로, 그거 말고, 안 하면?"""
    has_something = bool(conversation.focus or conversation.changes.stated())
    undoes = (message.has(Cue.RESET) or _undoes(message)) and (not message.unknown_in() or has_something)
    return undoes or (has_something and message.is_bare and _takes_back_the_last(message))


def in_context(typed: str, conversation: Conversation) -> Message:
    """ "은퇴 5년" was asked about, and "늦추는 거요" completes it."""
    message = Message(typed)
    _lend_the_last_unit(message, conversation)
    if message.sign("it_comes") and any(it.field in ("lump_sum", "severance") for it in conversation.focus):
        for token in message.tokens:  # in "그게 62세에 나오면" the money comes out, and nobody leaves a job
            token.topic = lexicon().topics["receive"] if token.about("retire") and token.is_verb else token.topic
    if conversation.open_quantity and message.tokens and message.is_bare and not message.numbers:
        names_it = any(it.topic or it.has(Cue.UP, Cue.DOWN, Cue.LATER, Cue.EARLIER) for it in message.tokens)
        return Message(f"{conversation.open_quantity} {typed}") if names_it else message
    return message


def _lend_the_last_unit(message: Message, conversation: Conversation) -> None:
    unit = conversation.focus[-1].unit if conversation.focus else None
    if unit in (Kind.PERCENT, Kind.POINTS) and not any(it.topic and not it.is_verb for it in message.tokens):
        for token in message.numbers:
            if token.quantity and token.quantity.kind is Kind.NUMBER and token.quantity.value <= _LARGEST_BARE_PERCENT:
                token.quantity = replace(token.quantity, kind=unit)


def _takes_back_the_last(message: Message) -> bool:
    denies = message.is_bare and all(it.has(Cue.NEGATED, Cue.AFRESH, Cue.OPPOSITE) for it in message.tokens)
    undoes_it = message.has(Cue.LATEST) and message.has(Cue.UNDO)
    return (
        message.has(Cue.INSTEAD) or undoes_it or (denies and message.has(Cue.NEGATED) and message.clauses[0].supposed)
    )


def _undoes(message: Message) -> bool:
    return any(it.has(Cue.UNDO) and not it.has(Cue.DOWN) and not _has_an_object(it) for it in message.tokens)


def _has_an_object(undo: Token) -> bool:
    """In 생활비는 원래대로 one thing is undone; in 원래대로 하고 저축만 두 배로, everything."""
    following = [] if any(it.quantity for it in undo.after) else list(until_a_quantity(undo.after))
    named = [*undo.before, *(it for it in following if undo.distance(it) < _NEAR)]
    return any(it.topic and not it.topic.weak for it in named)
