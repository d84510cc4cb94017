"""A message cut into clauses of known words and quantities. Words that the lexicon lacks are passed over."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from gotgan.base.messages import Language
from gotgan.chat.understanding.lexicon import Cue, Ending, Entry, Mood, Topic, lexicon
from gotgan.chat.understanding.spelling import speller
from gotgan.language import Kind, Quantity, Span, normalise, quantities

_LONGEST_MARK = 24


@dataclass(eq=False)
class Clause:
    number: int
    span: Span
    ending: Ending
    closes_sentence: bool
    moods: frozenset[Mood] = frozenset()
    supposed: bool = False  # part of an "if", its own or a neighbour's
    tokens: list["Token"] = field(default_factory=list)

    def has(self, *cues: Cue) -> bool:
        return any(token.has(*cues) for token in self.tokens)

    @property
    def narrates(self) -> bool:
        """It gives a reason or a setting, and asks for nothing."""
        background = self.ending in (Ending.BUT, Ending.BECAUSE) or Mood.PAST in self.moods
        return background and not self.supposed and Mood.WISH not in self.moods


@dataclass(eq=False)
class Token:
    span: Span
    cues: frozenset[Cue] = frozenset()
    topic: Topic | None = None
    is_verb: bool = False
    quantity: Quantity | None = None
    is_implied: bool = False  # a quantity without a numeral: 내년
    clause: Clause = field(init=False, repr=False)

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def about(self, *topics: str) -> bool:
        return self.topic is not None and self.topic.name in topics

    @property
    def before(self) -> list["Token"]:
        """The rest of its clause on that side, nearest first."""
        return self.clause.tokens[: self.clause.tokens.index(self)][::-1]

    @property
    def after(self) -> list["Token"]:
        return self.clause.tokens[self.clause.tokens.index(self) + 1 :]

    def distance(self, other: "Token") -> int:
        return max(self.span.start - other.span.end, other.span.start - self.span.end)


class Message:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._signs: dict[str, re.Match[str] | None] = {}
        self._plain = normalise(typed)
        self.text = speller().respelt(self._plain.text)
        self.tokens = _tokens(self.text)
        self.clauses = _clauses(self.text, self.tokens)
        _follow_the_move(self.tokens)
        self.numbers = [token for token in self.tokens if token.quantity]
        self.korean = bool(re.search("[ㄱ-ㅣ가-힣]", self.text))

    @property
    def language(self) -> Language | None:
        if self.korean:
            return Language.KO
        return Language.EN if re.search("[a-z]{3}", self.text) else None

    @property
    def supposes(self) -> bool:
        return any(it.supposed for it in self.clauses)

    def has(self, *cues: Cue) -> bool:
        return any(token.has(*cues) for token in self.tokens)

    def sign(self, name: str) -> re.Match[str] | None:
        if name not in self._signs:
            self._signs[name] = lexicon().sign(name, self.text)
        return self._signs[name]

    def between(self, one: Token, other: Token) -> list[Token]:
        first, last = sorted((self.tokens.index(one), self.tokens.index(other)))
        return self.tokens[first + 1 : last]

    def imply(self, topic: Topic, after: Token) -> None:
        """Reads on as if a word for this topic stood there."""
        word = Token(Span(after.span.end, after.span.end), topic=topic)
        word.clause = after.clause
        for tokens in (self.tokens, after.clause.tokens):
            tokens.insert(tokens.index(after) + 1, word)

    def as_typed(self, span: Span) -> tuple[Span, str]:
        original = self._plain.original(span)
        return original, original.of(self.typed)

    @cached_property
    def whole(self) -> Token:
        """For a condition that no one word sets."""
        token = Token(Span(0, len(self.text)))
        token.clause = self.clauses[-1]
        return token

    @cached_property
    def own_text(self) -> str:
        """Without what is only hearsay: a fear or a question that is quoted is not being put."""
        return " ".join(
            it.span.of(self.text).strip() for it in self.clauses if it.supposed or Mood.HEARSAY not in it.moods
        )

    @cached_property
    def is_bare(self) -> bool:
        """Next to nothing is said beyond the words that were recognised."""
        return self.unknown_in() <= 1

    def unknown_in(self, start: int = 0, end: int | None = None) -> int:
        """How many Korean syllables and English words mean nothing to the lexicon."""
        unknown = without(self.text, self.tokens)[start:end]
        for pattern in lexicon().tables["signs"]["filler"]:
            unknown = pattern.sub(" ", unknown)
        return len(re.findall("[가-힣]|[a-z]+", unknown))


def until_a_quantity(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.quantity:
            return
        yield token


def without(text: str, tokens: Iterable[Token]) -> str:
    rest = list(text)
    for token in tokens:
        rest[token.span.start : token.span.end] = " " * (token.span.end - token.span.start)
    return "".join(rest)


def _tokens(text: str) -> list[Token]:
    numbers = [Token(it.span, quantity=it) for it in quantities(text)]
    cuts = {at for it in numbers for at in range(it.span.start + 1, it.span.end)}
    entries = lexicon().entries
    words = [_word(entry, Span(*it.span())) for entry in entries for it in entry.pattern.finditer(text) if it[0]]
    for span, meant in speller().english_slips(text):
        words += [_word(entry, span) for entry in entries if entry.pattern.fullmatch(meant)]
    # A word may swallow a whole quantity (한 달에), never a part of one.
    whole = [word for word in words if word.span.start not in cuts and word.span.end not in cuts]
    chosen: list[Token] = []
    for token in sorted(whole + numbers, key=lambda it: (it.span.start, -it.span.end)):
        if not chosen or token.span.start >= chosen[-1].span.end:
            chosen.append(token)
    for token in chosen:
        if token.quantity:
            token.cues |= _marks(text, token.span)
    return chosen


def _word(entry: Entry, span: Span) -> Token:
    implied = None if entry.years is None else Quantity(Kind.YEARS, Decimal(entry.years), span)
    return Token(span, entry.cues, entry.topic, entry.is_verb, implied, implied is not None)


def _marks(text: str, span: Span) -> set[Cue]:
    tables, floor = lexicon().tables, max(0, span.start - _LONGEST_MARK)
    after = {name for name, patterns in tables["after"].items() if any(it.match(text, span.end) for it in patterns)}
    before = {
        name
        for name, patterns in tables["before"].items()
        if any(it.search(text, floor, span.start) for it in patterns)
    }
    return set(map(Cue, after | before))


def _follow_the_move(tokens: list[Token]) -> None:
    """In "집 줄여서 차액 2억 생기면", 차액 and 생기 speak of the move, and of no other sum."""
    move = next((it for it in tokens if it.about("downsizing")), None)
    if move is None:
        for token in tokens:
            token.cues -= {Cue.NEW_HOME}
        return
    priced: Clause | None = None
    for token in tokens[tokens.index(move) :]:
        if priced not in (None, token.clause):
            return
        if token.about("downsizing", "sale", "receive", "earn", "lump"):
            token.topic = move.topic
        elif token.topic:
            return
        elif token.quantity and token.quantity.kind is Kind.MONEY:
            priced = token.clause


def _clauses(text: str, tokens: list[Token]) -> list[Clause]:
    inside = {at for token in tokens for at in range(token.span.start + 1, token.span.end)}
    endings = sorted(
        (found.start(), -found.end(), Ending(name))
        for name, patterns in lexicon().tables["endings"].items()
        for pattern in patterns
        for found in pattern.finditer(text)
        if found.end() not in inside
    )
    clauses: list[Clause] = []
    start = 0
    for begins, negated_end, ending in [*endings, (len(text), -len(text), Ending.STOP)]:
        if begins < start:
            continue
        if clauses and not re.search(r"[^\W요ㄱ-ㅣ]", text[start:begins]):  # "늦추면요?" ends one clause, not two
            clauses[-1].span = Span(clauses[-1].span.start, -negated_end)
            clauses[-1].closes_sentence |= ending is Ending.STOP
            if clauses[-1].ending is Ending.AND and ending is not Ending.STOP:
                clauses[-1].ending = ending
        else:
            clauses.append(Clause(len(clauses), Span(start, -negated_end), ending, ending is Ending.STOP))
        start = -negated_end
    told = without(text, (it for it in tokens if it.has(Cue.RETRACT)))  # 잘못 쳤다 puts the slip in the past, no more
    for clause in clauses:
        clause.tokens = [token for token in tokens if clause.span.start <= token.span.start < clause.span.end]
        clause.moods = frozenset(map(Mood, lexicon().matching("moods", clause.span.of(told))))
        clause.supposed = clause.ending is Ending.IF or Mood.SUPPOSED in clause.moods
        for token in clause.tokens:
            token.clause = clause
    _spread_supposition(clauses)
    return clauses


def _spread_supposition(clauses: list[Clause]) -> None:
    """In "A하고 B하면" and in "if A and B", both are supposed; in "A하고 B한다던데" both are hearsay."""
    joined = [(one, other) for one, other in pairwise(clauses) if one.ending is Ending.AND and not one.closes_sentence]
    for one, other in reversed(joined):
        if Mood.HEARSAY in other.moods and not other.has(Cue.SOMEONE_ELSE):
            one.moods |= {Mood.HEARSAY}
        one.supposed |= other.ending is Ending.IF or (other.supposed and Mood.SUPPOSED not in other.moods)
    for one, other in joined:
        other.supposed |= one.supposed
