"""Reads a message about retirement: lexicon, then tokens and clauses, then attachment, then edits to the scenario."""

from gotgan.llm import Model
from gotgan.retirement.chat.understanding.model import (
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
]


def understand(
    message: str, baseline: Baseline, conversation: Conversation, model: Model | None = None
) -> Understanding:
    """Pure when there is no model. A model is asked once, and only when code is unsure."""
    # Compiling the lexicon takes a quarter of a second, which a report that needs only the types should not pay.
    from gotgan.retirement.chat.understanding.assisted import second_reading
    from gotgan.retirement.chat.understanding.follow_ups import in_context
    from gotgan.retirement.chat.understanding.reader import Reader

    reader = Reader(in_context(message, conversation), baseline, conversation)
    by_code = reader.read()
    return (second_reading(reader, model) if model and by_code.unsure else None) or by_code
