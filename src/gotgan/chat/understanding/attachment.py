"""Which what-if field each quantity belongs to.

A quantity may go with any topic that takes its measure. Nearer is cheaper, a clause boundary is dear, and the
cheapest choice for the whole message wins, so that "63세 은퇴 65세 연금" pairs off as a person would read it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from gotgan.chat.understanding.lexicon import Cue, Ending, Topic, lexicon
from gotgan.chat.understanding.measures import LATE_LIFE, MAN, Measure, measures_of, period_of, won
from gotgan.chat.understanding.model import Conversation
from gotgan.chat.understanding.relevance import is_someone_elses
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Kind, Quantity

MAX_CONDITIONS, MAX_TOPIC_WORDS = 8, 40  # the search grows steeply with both
# A field that means nothing without another.
ANCHORS = {
    "lump_sum_age": "lump_sum",
    "downsize_age": "downsize_amount",
    "post_retirement_until_age": "post_retirement_income",
}

_CLAUSE, _SHARED, _CROSSED, _WEAK, _DEPENDENT, _WRONG_SIDE, _FOCUS, _GUESS, _NEVER = 10, 5, 4, 3, 2, 1.5, 8, 9, 100
_OPTIONS, _FURTHEST = 3, 3
_A_LIVING_FROM = 150 * MAN
_MID_LIFE, _LONGEST_LIFE = 55, 125


@dataclass(frozen=True)
class Attachment:
    token: Token
    field: str
    measure: Measure
    topic: Topic
    word: Token | None = None  # that names the topic; None in a follow-up
    cost: float = 0

    @property
    def quantity(self) -> Quantity:
        assert self.token.quantity
        return self.token.quantity


def attach(tokens: Sequence[Token], message: Message, conversation: Conversation) -> list[Attachment]:
    """A token that nothing takes is left out."""
    options = [sorted(_options(token, tokens, message, conversation), key=lambda it: it.cost) for token in tokens]
    choices = product(*(found[:_OPTIONS] for found in options if found))
    standing = conversation.held or conversation.changes
    best = min(choices, key=lambda choice: _total(choice, set(standing.stated())))
    fields = {it.field for it in best} | set(standing.stated()) | {it.field for it in conversation.focus}
    anchored = [it for it in best if _is_anchored(it.field, fields) or _dates_a_named_sum(it)]
    return anchored + list(_shared(anchored, message))


def _is_anchored(field: str, fields: set[str]) -> bool:
    return ANCHORS.get(field, field) in fields or (field == "lump_sum_age" and "severance" in fields)


def _dates_a_named_sum(attached: Attachment) -> bool:
    """70세에 상속받으면: the age is kept while the amount is asked for."""
    token, word = attached.token, attached.word
    is_beside = word is not None and word.clause is token.clause and (attached.topic.one_off or word.about("give"))
    return is_beside and token.has(Cue.AT, Cue.FROM_NOW) and not token.clause.narrates


def _taken_by(token: Token, topic: Topic, word: Token | None, cost: float) -> Iterator[Attachment]:
    for measure in measures_of(token, topic):
        field = getattr(topic, measure)
        is_a_start = field == "post_retirement_until_age" and measure is Measure.AGE and not token.has(Cue.UNTIL)
        if field and not is_a_start:
            yield Attachment(token, field, measure, topic, word, cost + _DEPENDENT * (field in ANCHORS))
            return


def _options(token: Token, live: Sequence[Token], message: Message, conversation: Conversation) -> Iterator[Attachment]:
    assert token.quantity
    topics = lexicon().topics
    if token.has(Cue.NEW_HOME):
        move = next(it for it in message.tokens if it.about("downsizing"))
        yield from _taken_by(token, topics["downsizing"], move, 0)
        return
    for word in message.tokens:
        if word.topic and _is_in_reach(token, word, message):
            yield from _taken_by(token, word.topic, word, _cost(token, word, live, message))
    if token.has(Cue.MINUS):
        yield from _taken_by(token, topics["return"], None, 0)
    if token.quantity.kind in (Kind.AGE, Kind.NUMBER):
        yield from _ages_that_explain_themselves(token, token.quantity.value, message)
    if any(it.has(Cue.THRIFT) for it in token.after):
        yield from _taken_by(token, topics["expense"], None, _WEAK)
    if _is_a_months_living(token, message):
        yield from _taken_by(token, topics["expense"], None, _GUESS)
    if token.has(Cue.SINCE) and any(it.about("receive") for it in token.after):
        yield from _taken_by(token, topics["pension"], None, _GUESS)
    if _names_no_new_subject(token, message):
        for rank, focus in enumerate(reversed(conversation.focus)):
            for option in _taken_by(token, topic_of(focus.field), None, _FOCUS + rank / 10):
                whose = "spouse_" if focus.field.startswith("spouse_") and not message.has(Cue.SELF) else ""
                yield replace(option, field=whose + ("death_age" if "death" in focus.field else option.field))


def _ages_that_explain_themselves(token: Token, age: Decimal, message: Message) -> Iterator[Attachment]:
    """100세까지 is how long the money must last, and 68세까지 how long one works."""
    topics = lexicon().topics
    dates_nothing = (
        token.has(Cue.AT) and age > LATE_LIFE and not any(it.topic and it.topic.one_off for it in message.tokens)
    )
    if LATE_LIFE <= age <= _LONGEST_LIFE and (token.has(Cue.UNTIL) or dates_nothing):
        yield Attachment(token, "plan_to_age", Measure.AGE, topics["life"], cost=_WEAK + _DEPENDENT + 1)
    is_ones_own = message.has(Cue.SELF) or message.sign("verdict") or message.sign("subject")
    has_no_topic = not any(it.topic for it in token.clause.tokens)
    if _MID_LIFE <= age < LATE_LIFE and token.has(Cue.UNTIL) and is_ones_own and has_no_topic:
        yield Attachment(token, "retirement_age", Measure.AGE, topics["retire"], cost=_GUESS)


def _is_a_months_living(token: Token, message: Message) -> bool:
    """60세 은퇴, 월 200; 저희는 한 달 220이면 돼요. No verb says what else it might be."""
    assert token.quantity
    in_context = any(it.about("retire") for it in message.tokens) or (token.has(Cue.ALONE) and not message.is_bare)
    has_no_verb = token.has(Cue.ALONE) or message.is_bare
    return in_context and has_no_verb and period_of(token) is Cue.MONTHLY and won(token.quantity) >= _A_LIVING_FROM


def _names_no_new_subject(token: Token, message: Message) -> bool:
    others = [it.quantity for it in token.clause.tokens if it.quantity and it is not token]
    if any(it.kind is Kind.MONEY for it in others) and any(it.topic and it.topic.sum for it in token.clause.tokens):
        return False  # in "give our son 100 million at 63" the age is the sum's, whatever was spoken of before
    goes_on = token.clause.supposed or message.has(Cue.AFRESH, Cue.FURTHER, Cue.RETRACT, Cue.VARY, Cue.OPPOSITE)
    moves_it = token.clause.has(Cue.UP, Cue.DOWN, Cue.LATER, Cue.EARLIER) and not message.unknown_in(*token.clause.span)
    return (
        message.is_bare
        or moves_it
        or (goes_on and token.has(Cue.ALONE) and message.unknown_in(end=token.span.start) <= 2)
    )


def topic_of(field: str) -> Topic:
    own = field.removeprefix("spouse_").replace("death_age", "plan_to_age")
    takers = [it for it in lexicon().topics.values() if own in it.fields]
    takes_nothing = Topic(field)  # a choice, such as a stress
    return min(
        takers, key=lambda it: (it.main_field != ANCHORS.get(own, own), it.weak, it.sign != 0), default=takes_nothing
    )


def _is_in_reach(token: Token, word: Token, message: Message) -> bool:
    """Across clauses a word is a weaker clue, and for some words none at all."""
    assert word.topic
    boundaries = token.clause.number - word.clause.number
    if boundaries == 0:
        return True
    if word.about("confidence", "care", "home_pension", "stocks", "investment"):
        return False
    has_its_own = any(it.quantity for it in word.clause.tokens)
    if boundaries > 0 and word.about("retire") and word.clause.ending is Ending.AND and not has_its_own:
        return False  # 은퇴하고, 은퇴 후: what follows comes after retiring
    if (
        boundaries < 0
        and has_its_own
        and word.topic.sum
        and token.quantity
        and token.quantity.kind in (Kind.MONEY, Kind.NUMBER)
    ):
        return token.has(Cue.AT)  # that verb has a sum of its own
    if word.topic.weak:
        return abs(boundaries) <= (2 if has_its_own else 1)
    return abs(boundaries) <= _FURTHEST or (has_its_own and boundaries > 0)


def _cost(token: Token, word: Token, live: Sequence[Token], message: Message) -> float:
    assert word.topic
    follows = word.span.start > token.span.start
    boundaries = abs(word.clause.number - token.clause.number)
    crossed = sum(it in live and any(_taken_by(it, word.topic, word, 0)) for it in message.between(token, word))
    cost = _CLAUSE * boundaries + _CROSSED * crossed + min(token.distance(word), 30) / 10 + _WEAK * word.topic.weak
    is_compound = word.about("confidence") and token.distance(word) <= 1  # 95% 확률로
    if follows != (word.is_verb and message.korean) and not is_compound:
        cost += _WRONG_SIDE
    if boundaries and (word.topic.weak or (is_someone_elses(word, message) and not word.topic.one_off)):
        cost += _CLAUSE
    if word.about("retire", "pension") and token.quantity and LATE_LIFE <= token.quantity.value <= _LONGEST_LIFE:
        cost += _WEAK
    if word.topic.sum == "severance" and token.quantity and token.quantity.kind is Kind.AGE:
        cost += _CLAUSE  # it is paid on retiring, so an age beside it is more likely the retirement's
    return cost


def _total(choice: Sequence[Attachment], standing: set[str]) -> float:
    fields = {it.field for it in choice} | standing
    words = [it.word for it in choice if it.word and it.field not in ANCHORS]
    adrift = sum(not _is_anchored(it.field, fields) for it in choice)
    return sum(it.cost for it in choice) + _SHARED * (len(words) - len(set(words))) + _NEVER * adrift


def _shared(attached: Sequence[Attachment], message: Message) -> Iterator[Attachment]:
    """One quantity for two topics: "은퇴랑 연금 둘 다 1년씩", "62세에 은퇴하고 바로 연금"."""
    fields, served = {it.field for it in attached}, {it.word for it in attached}
    for one in attached:
        for word in message.tokens:
            if not one.word or not word.topic or word.topic.sign or word.topic.weak or word in served:
                continue
            field = getattr(word.topic, one.measure)
            if field and field not in fields and _are_joined(one.word, word, message):
                fields.add(field)
                yield replace(one, field=field, topic=word.topic, word=word)


def _are_joined(named: Token, other: Token, message: Message) -> bool:
    first, last = sorted((named, other), key=lambda it: it.span)
    link = message.text[first.span.end : last.span.start]
    if lexicon().sign("conjunction", link) and link.strip() not in ("", "하고"):  # 은퇴하고 is "retire, and"
        return not first.is_verb or not message.korean
    if other.clause.has(Cue.NEGATED, Cue.KEEP, Cue.UNDO) or abs(other.clause.number - named.clause.number) > 1:
        return False
    looks_ahead = any(it.topic is named.topic for it in other.clause.tokens)  # 연금은 은퇴하자마자 받고
    if other.clause is named.clause or (named is last and not looks_ahead):
        return named.clause.has(Cue.BOTH)
    return other.clause.has(Cue.THEN, Cue.BOTH) and not any(it.quantity for it in other.clause.tokens)
