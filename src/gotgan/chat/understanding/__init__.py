"""Reads a message: routes it, reads any scenario into frames against the household, and accounts for every word."""

from datetime import date

from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.model import Act, Conversation, Understanding
from gotgan.guards.llm import Model
from gotgan.household.model import Household
from gotgan.law import InForce, Law

__all__ = ["Act", "Baseline", "Conversation", "Understanding", "understand", "warm_up"]


def understand(
    message: str, baseline: Baseline, law: InForce, conversation: Conversation, model: Model | None = None
) -> Understanding:
    """Pure when there is no model. A model is asked once, and only when code has not accounted for everything."""
    # Compiling the lexicon takes a quarter of a second, which a report that needs only the types should not pay.
    from gotgan.chat.understanding.hearing import Hearing
    from gotgan.chat.understanding.routing import route

    heard = Hearing(message, baseline, law, conversation)
    by_code = route(heard)
    if not (model and by_code.unsure):
        return by_code
    from gotgan.chat.understanding.assisted import second_reading

    return second_reading(heard, by_code, model)


def warm_up(law: Law) -> None:
    """Compiles the lexicon and learns its examples, so that a server's first message does not wait."""
    day = date(2026, 1, 1)
    understand("연금이 얼마나 뭐예요?", Baseline(Household(as_of=day), day), law.on(day), Conversation())
