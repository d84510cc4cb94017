"""Conditions that come without a quantity: 주택연금 들면, 저축 안 하면, 상속은 빼고, and the vague 생활비 줄이면."""

from collections.abc import Iterator
from itertools import takewhile

from gotgan.chat.understanding.directions import direction_among, flow_in
from gotgan.chat.understanding.edits import Edit
from gotgan.chat.understanding.lexicon import Cue, Ending, Mood, lexicon
from gotgan.chat.understanding.limits import allowed_ages
from gotgan.chat.understanding.model import Baseline, Doubt, Reason
from gotgan.chat.understanding.relevance import could_be_a_condition, is_past, is_someone_elses
from gotgan.chat.understanding.tokens import Clause, Message, Token, without

_PLANNED = ("retire", "pension", "receive", "live", "spend", "expense", "confidence")
_STEERING = (Cue.KEEP, Cue.UNDO, Cue.RESET, Cue.INSTEAD, Cue.ADOPT, Cue.RETRACT, Cue.IDIOM)
_NO_CONDITION = ("as_planned", "verdict", "appraisal", "compute", "asks", "in_place_of")
_WHEN_THERE_IS_NONE = {
    "monthly_saving": ("monthly_saving", 0),
    "post_retirement_income": ("post_retirement_income", 0),
    "lump_sum": ("lump_sum", 0),
    "severance": ("severance", 0),
    "downsize_amount": ("downsize_amount", None),
    "return_rate": ("return_rate", 0.0),
    "inflation_rate": ("inflation_rate", 0.0),
    "pension_start_age": ("pension_cut", 1.0),
}


def wordless_edit(word: Token, field: str, message: Message, baseline: Baseline, has_amounts: bool) -> Edit | None:
    """For a topic that no quantity went to. Raises `Doubt` where a change is wanted and its size is not given."""
    topic, clause = word.topic, word.clause
    assert topic
    if is_past(word) or is_someone_elses(word, message):
        return None
    if not topic.flag and any(_qualifies(word, it, message) for it in clause.tokens):
        return None
    near = list(_phrase(word, message))
    said = {cue for token in near for cue in token.cues}
    dropped = Cue.UNDO in said or (clause.ending is Ending.WITHDRAWN and Cue.KEEP not in said)
    if (
        topic.flag
        and Cue.NEGATED in said
        and message.has(Cue.ADOPT)
        and not message.numbers
        and len(message.clauses) > 1
    ):
        raise Doubt(Reason.AMBIGUOUS, field)  # 안 받는 것보다 낫겠죠? 받는 걸로
    if topic.flag:
        return None if Cue.KEEP in said else Edit(field, not (dropped or Cue.NEGATED in said), word)
    lives_longer = topic.name == "live" and not message.numbers and clause.supposed
    if (topic.weak and not lives_longer) or Cue.KEEP in said or topic.name == "confidence":
        return None
    direction = direction_among(near, field.endswith("_age"), message.korean) or int(Cue.MORE in said)
    if dropped or (Cue.NEGATED in said and direction and topic.name != "prices"):
        return Edit(field, None, word)
    if Cue.EXTREME in said and direction and topic.name == "pension" and (ages := allowed_ages(field, baseline)):
        return Edit(field, ages[-1 if direction > 0 else 0], word)
    if clause.narrates and not (topic.one_off and message.has(Cue.ADOPT) and not message.numbers):
        return None
    if Cue.NEGATED in said:
        return _none_of_it(word, field, message)
    is_a_wish = Mood.WISH in clause.moods and not message.numbers and (message.korean or not message.sign("verdict"))
    wanted = clause.supposed or is_a_wish or message.has(Cue.ADOPT)
    needs_an_amount = (topic.sign or topic.one_off or topic.name == "saving") and topic.name not in ("spend", "salary")
    if topic.name == "prices" and message.numbers and clause.ending is not Ending.IF:
        return None  # everybody remarks that prices are rising
    is_undated = field.endswith("death_age") and clause.supposed and not message.numbers
    if lexicon().sign("in_place_of", clause.span.of(message.text)):
        return None  # 생활비를 줄이는 대신
    lacks_one = not has_amounts or (topic.name == "saving" and clause.has(Cue.ADOPT))  # 그만큼 저축하면
    if direction or is_undated or Cue.VARY in said or (needs_an_amount and wanted and lacks_one):
        raise Doubt(Reason.NO_AMOUNT, field, (flow_in(word) or topic.sign) if topic.one_off else direction)
    return None


def stress_in(message: Message) -> str | None:
    """Beside other conditions a stress must be supposed too: 폭락해서 속상한데 only gives a reason."""
    text = without(message.text, (it for it in message.tokens if it.about("cost")))  # a parent's care is only a cost
    said = [
        it.span.of(text) for it in message.clauses if it.supposed or not message.numbers or it is message.clauses[-1]
    ]
    return lexicon().first("stress", "".join(said))


def choices(message: Message) -> Iterator[tuple[str, str]]:
    """The fields that take a word, with the word chosen."""
    for key in lexicon().matching("choice", message.text):
        field, value = key.split()
        yield field, value


def _qualifies(word: Token, other: Token, message: Message) -> bool:
    """It only describes its neighbour: 은퇴 생활비, 2% 손실. An English clause is about its quantity throughout."""
    if could_be_a_condition(other):
        return other.has(Cue.MINUS) or not message.korean
    return other.topic is not None and not other.is_verb and 0 <= other.span.start - word.span.end <= 1


def _phrase(word: Token, message: Message) -> Iterator[Token]:
    """The cues that speak of this word, up to the next thing that the clause is about."""
    after, before = (
        list(takewhile(lambda it: not it.quantity and (not it.topic or it.is_verb), side))
        for side in (word.after, word.before)
    )
    yield from after
    # Only an adverb speaks of a Korean noun from in front: 일찍 은퇴.
    yield from (it for it in before if not message.korean or word.is_verb or word.distance(it) <= 2)


def _none_of_it(word: Token, field: str, message: Message) -> Edit | None:
    clause = word.clause
    if not (clause.supposed or Mood.WISH in clause.moods or clause.ending is Ending.AND or message.is_bare):
        return None
    if field == "retirement_age" and not message.numbers:
        raise Doubt(Reason.NO_AMOUNT, field)
    own = field.removeprefix("spouse_")
    if own not in _WHEN_THERE_IS_NONE or word.about("spend"):
        return None
    changed, value = _WHEN_THERE_IS_NONE[own]
    if changed != own and (field != own or (clause.ending is Ending.AND and message.numbers)):
        raise Doubt(Reason.AMBIGUOUS, field)
    return Edit(field if changed == own else changed, value, word)


def supposes_something(clause: Clause, message: Message) -> bool:
    """이민 가면, 아내가 다시 일하면; but not 은퇴하면 or 이대로 가면, which the plan holds already."""
    words, signs = clause.span.of(message.text), lexicon()
    if not clause.supposed or clause.has(*_STEERING) or any(signs.sign(it, words) for it in _NO_CONDITION):
        return False
    closing = next((it for it in message.clauses[clause.number :] if it.ending is not Ending.AND), clause)
    if signs.sign("purpose", closing.span.of(message.text)):
        return False  # in "빚 안 지고 살려면" both verbs are the aim
    if any(signs.first(table, words) for table in ("stress", "choice", "question", "overview")):
        return False
    if any(it.topic and not it.about(*_PLANNED) for it in clause.tokens):
        return True
    if clause.has(Cue.NEGATED) and any(it.topic for it in clause.tokens):
        return True
    return message.unknown_in(*clause.span) > 0
