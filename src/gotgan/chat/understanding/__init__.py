"""Reads a message about retirement: lexicon, then tokens and clauses, then attachment, then edits to the scenario."""

from gotgan.chat.understanding.model import (
    Act,
    Applied,
    AskBack,
    Baseline,
    Conversation,
    Ground,
    Intent,
    Reason,
    SetAside,
    SmallTalk,
    Understanding,
    Why,
)
from gotgan.guards.llm import Model

__all__ = [
    "Act",
    "Applied",
    "AskBack",
    "Baseline",
    "Conversation",
    "Ground",
    "Intent",
    "Reason",
    "SetAside",
    "SmallTalk",
    "Understanding",
    "Why",
    "understand",
    "warm_up",
]


def understand(
    message: str, baseline: Baseline, conversation: Conversation, model: Model | None = None
) -> Understanding:
    """Pure when there is no model. A model is asked once, and only when code is unsure."""
    # Compiling the lexicon takes a quarter of a second, which a report that needs only the types should not pay.
    from gotgan.chat.understanding.assisted import second_reading
    from gotgan.chat.understanding.follow_ups import in_context
    from gotgan.chat.understanding.reader import Reader

    words = in_context(message, conversation)
    by_code = Reader(words, baseline, conversation).read()
    if not model or not by_code.unsure:
        return by_code
    return second_reading(Reader(words, baseline, conversation, guesses=False), model) or by_code


def warm_up() -> None:
    """Compiles the lexicon and learns its examples, so that a server's first message does not wait."""
    understand("anything", Baseline.unknown(year=0), Conversation())
