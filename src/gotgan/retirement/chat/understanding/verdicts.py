"""Whether a message with no condition in it asks how the plan fares as it stands."""

from collections.abc import Collection

from gotgan.retirement.chat.understanding.lexicon import Cue, lexicon
from gotgan.retirement.chat.understanding.model import Ground
from gotgan.retirement.chat.understanding.tokens import Clause, Message

_FEW_WORDS = 3
_MOVES_THE_ANSWER = ("return", "inflation", "prices", "expense", "pension", "life", "death")


def asks_for_a_verdict(message: Message, set_aside: Collection[Ground]) -> bool:
    if any(_supposes_something_unread(it, message) for it in message.clauses[:-1]):
        return False
    if only_chats(message):
        return False
    if message.sign("seeks"):
        return False  # it wants some value found, and code cannot tell which
    if Ground.SOMEONE_ELSE in set_aside and not message.has(Cue.SELF):
        return False
    is_ones_own = message.has(Cue.SELF) or message.is_bare
    is_plain = message.unknown_before(len(message.text)) <= _FEW_WORDS or message.sign("money")
    appraises = message.sign("appraisal") and message.sign("subject") and is_ones_own
    return bool(message.sign("verdict") or appraises or (message.sign("worry") and is_plain))


def only_chats(message: Message) -> bool:
    """덕분에 노후 걱정 덜었어요."""
    return lexicon().first("small_talk", message.text) not in (None, "greeting") and not message.sign("enquires")


def _supposes_something_unread(clause: Clause, message: Message) -> bool:
    """이민 가면, 수익률이 형편없으면: the plan as it stands is not what was asked about."""
    if not clause.supposed or message.has(Cue.KEEP) or message.is_bare:
        return False
    return not clause.tokens or any(it.about(*_MOVES_THE_ANSWER) for it in clause.tokens)
