"""A question about the household's data that rambles is read again without its story."""

from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding import lookups
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.lookups.accounting import is_a_noun, named_by_rows, names_a_subject
from gotgan.chat.understanding.reading import Reading
from gotgan.chat.understanding.tokens import Message
from gotgan.language import Span, periods

_FEWEST_WORDS = 7


def lookup(reading: Reading) -> Lookup | None:
    """The words around the question word, with the period and, if they name none, the thing last spoken of."""
    message, baseline = reading.message, reading.baseline
    patterns = lexicon().tables["signs"]["asks_a_value"]
    asked = max((Span(*it.span()) for pattern in patterns for it in pattern.finditer(message.text)), default=None)
    if asked is None or len(message.tokens) < _FEWEST_WORDS or message.sign("leaves_out"):
        return None
    start, end = _around(asked, message)
    words = named_by_rows(message.tokens, baseline)
    if any(is_a_noun(it) and it.span.end <= start and it.clause.supposed for it in words):
        return None  # 월세 받아서 이자 내고 나면 is no story
    question = message.text[start:end]
    when = [it.span.of(message.text) for it in periods(message.text, baseline.on) if it.span.end <= start]
    things = []
    if not any(names_a_subject(it) for it in words if start <= it.span.start < end) and not (
        when and message.sign("that_month")
    ):
        nouns = [it for it in words if is_a_noun(it) and it.span.end <= start]
        if not nouns:
            return None
        things = [it.text for it in nouns if it.clause is nouns[-1].clause]
    question = lexicon().tables["signs"]["that_month"][0].sub(" ", question)
    found = lookups.read(Reading(" ".join((*when, *things, question)), baseline, reading.before), vote=1)
    return None if found and found.subject == "spent_on" else found


def _around(asked: Span, message: Message) -> Span:
    """From the end of the last verb before it to the end of its own."""
    before = lexicon().tables["signs"]["ends_a_thought"][0].finditer(message.text, 0, asked.start)
    clause = next(it for it in message.clauses if it.span.end > asked.start)
    after = lexicon().tables["signs"]["ends_a_question"][0].search(message.text, asked.start, clause.span.end)
    return Span(max((clause.span.start, *(it.end() for it in before))), after.end() if after else clause.span.end)
