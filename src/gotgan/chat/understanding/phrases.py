"""Cuts a clause into phrases, each of which one topic can account for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gotgan.chat.understanding.clauses import Clause
from gotgan.chat.understanding.lexicon import Topic, lexicon
from gotgan.chat.understanding.slots import is_a_time, slot_of
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Span

# These complete whatever is being spoken of, and so never start a phrase of their own.
WEAK = frozenset(
    {"receive", "comes_out", "spend", "goes_out", "pay_out", "lose", "put", "live", "depart", "lump", "give", "cash_in"}
    | {
        "at_once",
        "as_pension",
        "in_parts",
        "drawn",
        "undrawn",
        "least",
        "tidy",
        "smaller",
        "held",
        "first",
        "weight",
        "upheaval",
        "premium",
        "legal",
        "tax",
        "health",
    }
)
_WAYS = ("up", "down", "more", "later", "earlier", "negated", "keep", "undo", "remove", "vary")


@dataclass(eq=False)
class Phrase:
    tokens: list[Token]
    denied: bool = False  # 퇴직 말고

    @property
    def clause(self) -> Clause:
        return self.tokens[0].clause

    @property
    def tags(self) -> frozenset[str]:
        return frozenset[str]().union(*(it.tags for it in self.tokens if not _only_a_source(it)))

    @property
    def quantities(self) -> list[Token]:
        """Those that were not taken back."""
        return [it for it in self.tokens if it.quantity and not it.marked("withdrawn")]

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def topic(self) -> Topic | None:
        tags = self.tags
        return next((it for it in lexicon().topics.values() if it.takes(tags)), None)

    def unused_by(self, topic: Topic | None) -> list[Token]:
        uses = topic.uses if topic else frozenset()
        return [it for it in self.tokens if it.is_content and it.tags.isdisjoint(uses) and not _only_a_source(it)]


def phrases_of(clause: Clause, asked: Sequence[Span]) -> Iterator[Phrase]:
    """Without the words that ask for something, unless they share their span with a number."""
    _take_back(clause)
    current: list[Token] = []
    questions = [
        span
        for span in asked
        if not any(it.is_numeral and span.start < it.span.start < span.end for it in clause.tokens)
    ]
    tokens = [it for it in clause.tokens if it.has("home_pension") or not any(map(it.span.overlaps, questions))]
    if len(tokens) < len(clause.tokens) and not any(it.is_numeral or it.is_content for it in tokens):
        tokens = [it for it in tokens if not it.quantity]  # 지금부터 얼마씩 모아야
    for place, token in enumerate(tokens):
        if (cut := _cut_before(token, current, tokens[place + 1 :])) is not None:
            yield Phrase(current[:cut])
            current = current[cut:]
        current.append(token)
    if current:
        told = [it for it in current if it.is_numeral or it.is_content]
        yield Phrase(current, denied=clause.ending == "withdrawn" and bool(told) and not told[-1].quantity)


def only_asks_how_it_goes(phrase: Phrase, message: Message) -> bool:
    """After an "if", 그 뒤로 살림은 어떻게 되나요 sets no time and no living cost."""
    clause = phrase.clause
    if clause is not message.asking or clause.supposed or not message.supposes or not clause.has("asks"):
        return False
    says_more = (
        it.is_numeral or it.has(*_WAYS) or (it.is_content and not it.has("living", *WEAK)) for it in clause.tokens
    )
    return not any(says_more)


def _only_a_source(token: Token) -> bool:
    """월급에서 50씩 저축하면 is about saving."""
    return token.has("pay", "account") and token.marked("origin")


def _take_back(clause: Clause) -> None:
    told = [it for it in clause.tokens if it.is_numeral or (it.is_content and not it.has(*WEAK))]
    if clause.ending == "withdrawn" and told and told[-1].quantity:
        told[-1].marks.add("withdrawn")


def _cut_before(token: Token, current: list[Token], rest: list[Token]) -> int | None:
    """Where the phrase so far ends, if this token cannot be part of it."""
    if token.has("total") and any(it.is_numeral for it in current) and any(it.is_numeral for it in rest):
        return len(current)
    if not (_is_a_head(token) or token.is_numeral):
        return None
    topic = Phrase(current).topic
    if token.is_numeral:
        return None if token.marked("withdrawn") else _before_a_second_value(token, current, topic)
    if current and current[-1].has("borrow") and any(it.has("repay") for it in (token, *rest)):
        return len(current)  # 3천 대출받아 | 신용대출 갚으면
    is_dated = {is_a_time(it, topic) for it in current if it.quantity} == {True}
    if token.has("retire") and [it.has("job") for it in current if it.is_content] == [True] and is_dated:
        return None  # 농사 내년에 그만두면
    # A later word may yet tie them together, as 추납 does 국민연금 and 소득.
    ends = [0, *(place + 1 for place, it in enumerate(rest) if _is_a_head(it))]
    longer = (Phrase([*current, token, *rest[:end]]) for end in ends)
    is_a_compound = (
        topic is not None
        and topic.name in ("value", "outflow")
        and not any(
            (it.is_numeral and not is_a_time(it, topic)) or it.has(*WEAK - {"held"}, *_WAYS, "buy") for it in current
        )
    )
    if topic and not is_a_compound and all(any(map(_is_a_head, it.unused_by(it.topic))) for it in longer):
        return _after_its_value(current, topic)
    return None


def _is_a_head(token: Token) -> bool:
    return token.has("owned", "owed") or not token.tags & lexicon().content <= WEAK


def _after_its_value(tokens: list[Token], topic: Topic) -> int:
    """63세 은퇴 | 생활비 280 | 저축 150"""
    end = max(place for place, it in enumerate(tokens) if it.is_content or it.has(*_WAYS)) + 1
    wants_a_time = topic.bare == "age"
    has_one = any(it.is_numeral and is_a_time(it, topic) == wants_a_time for it in tokens[:end])
    for place, token in enumerate(tokens[end:], end):
        if not token.is_numeral:
            continue
        if topic.name == "borrow" and not is_a_time(token, topic) and slot_of(token, tokens, topic) != "amount":
            end = place + 1  # its rate and its term
            continue
        if has_one or (is_a_time(token, topic) and not wants_a_time):
            return (
                end
                if has_one or topic.whole
                else max(end, place - 1 if tokens[place - 1].has("self", "spouse") else place)
            )
        end, has_one = place + 1, True
    return end


def _before_a_second_value(token: Token, tokens: list[Token], topic: Topic | None) -> int | None:
    """58세 80프로 | 59세부터 60프로"""
    every = [*tokens, token]
    slot = slot_of(token, every, topic)
    rivals = [
        it
        for it in tokens
        if it.is_numeral
        and not it.marked("withdrawn", "origin", "compared", "among")
        and slot_of(it, every, topic) == slot
    ]
    if slot and not rivals and topic and topic.slots is not None and topic.bare == "rate" and slot == "end":
        return len(tokens)  # 물가 3% | 100세까지
    if not slot or not rivals:
        return None
    if any(it.has("retract") for it in tokens[tokens.index(rivals[-1]) :]):
        rivals[-1].marks.add("withdrawn")
        return None
    values = [it for it in tokens if it.is_numeral and not is_a_time(it, topic)]
    end = max(tokens.index(it) for it in (*values[-1:], rivals[-1])) + 1
    is_named = any(it.is_content for it in tokens[:end])
    for place, word in enumerate(tokens[end:], end):
        if (
            word.has(*_WAYS, *WEAK)
            or (word.has("dwelling", "estate") and tokens[place - 1].marked("worth"))
            or (word.is_content and not is_named)
            or (word.has("monthly", "yearly") and word.text.isascii())
        ):
            end, is_named = place + 1, True
        elif word.quantity or word.is_content:
            break
    return end
