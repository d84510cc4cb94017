"""A message that rambles is read again without its story, where it could not be read whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding import lookups, questions
from gotgan.chat.understanding.building import Scenario
from gotgan.chat.understanding.clauses import Clause
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.lookups.accounting import is_a_noun, named_by_rows, names_a_subject
from gotgan.chat.understanding.model import Act, Ask, Ground, Understanding
from gotgan.chat.understanding.reading import Reading
from gotgan.chat.understanding.tokens import Message
from gotgan.language import Span, periods

_FEWEST_CLAUSES = 3  # that make a story
_FEWEST_WORDS = 7
_MOST_TRIES = 4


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


def proposal(reading: Reading, ask: Ask) -> Understanding | None:
    """From the clauses with a number or an "if", less as few of the first as it takes to place every number."""
    message = reading.message
    if len(message.clauses) < _FEWEST_CLAUSES:
        return None
    for kept in _selections(message):
        typed = " ".join(message.as_typed(it.span).strip(" ,.") for it in kept)
        again = Reading(typed, reading.baseline, reading.before, lenient=True)
        account = again.account
        if account.unplaced or not _is_plain(again) or not isinstance(again.built, Scenario):
            continue
        found = again.outcome(ask, doubted=True)
        if found.act is Act.PROPOSE and not account.unplaced and found.proposal != reading.before.changes:
            return _naming_the_rest(found, again, [it for it in message.clauses if it not in kept], message)
    return None


def _is_plain(reading: Reading) -> bool:
    """Each condition has a word of its own that says what it is about."""
    conditions = reading.account.conditions
    return bool(conditions) and all(any(word.is_content for word in it.tokens) for it in conditions)


def _selections(message: Message) -> Iterator[list[Clause]]:
    def tells(clause: Clause) -> bool:
        is_dated = any(it.has("implied", "on_retiring") and not it.has("now") for it in clause.tokens)
        acts = clause.ending == "if" and any(it.is_content for it in clause.tokens)
        return any(it.is_numeral for it in clause.tokens) or is_dated or acts or clause.has("repay", "sell")

    told = [it for it in message.clauses if tells(it) and it.ending != "withdrawn" and "long_ago" not in it.moods]
    first_if = next((place for place, it in enumerate(told) if it.supposed), len(told))  # which is never the story
    return (
        told[start:]
        for start in range(min(len(told), first_if + 1, _MOST_TRIES))
        if len(told[start:]) < len(message.clauses)
    )


def _naming_the_rest(found: Understanding, again: Reading, rest: Sequence[Clause], message: Message) -> Understanding:
    said = [it.tokens for it in rest if it is not message.asking and len(it.tokens) > 1]
    said.sort(key=lambda words: not any(it.is_numeral for it in words))
    notes = (*found.ask.set_aside, *(questions.noted(it, Ground.BACKGROUND, message) for it in said))
    assert isinstance(again.built, Scenario)
    ask = found.ask.model_copy(update={"set_aside": notes[: questions.MOST_QUOTATIONS]})
    return replace(again.propose(again.sketch, again.built, ask), language=message.language)
