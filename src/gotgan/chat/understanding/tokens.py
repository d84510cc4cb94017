"""A message as known words and quantities, and the words that are left over."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise

from propcache import cached_property

from gotgan.base.messages import Language
from gotgan.chat.understanding.clauses import Clause, clauses_of
from gotgan.chat.understanding.lexicon import Entry, lexicon
from gotgan.language import Kind, Quantity, Span, normalise, quantities

PEOPLE = ("self", "spouse", "ex", "child", "grandchild", "parent", "kin", "other", "landlord", "tenant")

_DATES = (Kind.AGE, Kind.CALENDAR_YEAR)
_SPAN_OF_TIME = re.compile(
    r"(?:\d\d[세살]? ?[~-] ?\d\d[세살]|20\d\d년? ?[~-] ?20\d\d년)(?:엔|에는| ?동안|까지)"
)  # and no range
_IS_DRAWN = re.compile(r"[^.?!]{0,14}?(?:찾|인출|당겨|땡겨)")
_LONGEST_MARK = 24
_LEFT_OVER = re.compile("[가-힣]+|[a-z]{2,}(?:'[a-z]+)?")
# What particles, endings and the light verbs 하다, 되다, 보다, 주다 and 있다 are written with.
_GRAMMAR = re.compile(
    "[가간갈갑같거건걸것게겠겨고과구군그기긴길까깐께꼬꺼나난날남내냐네노녀느는능니님다단달담답당대댜더던데도동돼됐되된될됨됩두든들디딥때뗀라란랄람랍랑래랬러런럴럼럽렇려련렵로록론료루르른를리린릴림립"
    "마만말며면모므믄미밖버번보본볼봄봅봐봤부뿌뿐사서선세셔셨소쇼수슈습시신실심십써쓰씩아안않알았앞야약어언없었에엔여였예오와왔요용우워유으은을음읍의이인일임입있잖자잔재저적제져졌죠주준줄중줘즈지진질짐쯤채처치카케켜키춰둔놓놔논놨뒤둘둬랐렸겼쳐쳤칠친칩컨갖겄것늘닌닐닙떠람릅맹몬믈받벼볍봄빈뻔샀셈슬씨잉죄쥐찌캐킬텅팅픈혹터테텐하한할함합해했허혀효후히깁꺄능교껴용염욤당쥬죵뎌떄되냥슴듯싶]+"
)
_LIGHT_WORD = re.compile(
    "(?:[하한할함합해했허되된될됨됩돼됐보본볼봐봅주줘줄있이인일임입거건걸것게때수데뒤후중시가간갈갑나난날와오온올드않안못싶그저요로를은는을도만에씩]|테니|텐데|부터|까지|동안|정도|라[고면는]|으로).*"
)
_LONGEST_ENDING = 9  # syllables


@dataclass(eq=False)
class Token:
    span: Span
    text: str
    tags: frozenset[str] = frozenset()
    quantity: Quantity | None = None
    marks: set[str] = field(default_factory=set)  # what the particles and prepositions beside it say
    clause: Clause = field(init=False, repr=False)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def marked(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    @property
    def is_content(self) -> bool:
        return not self.tags.isdisjoint(lexicon().content) or self.has("owned", "owed", "held")

    @property
    def is_numeral(self) -> bool:
        return self.quantity is not None and "implied" not in self.tags


class Message:
    def __init__(self, typed: str, own_words: Mapping[str, str], for_a_parent: bool = False) -> None:
        """`for_a_parent`: the customer is old enough that 아버지 is likelier to be them than their father."""
        self.typed = typed
        self._signs: dict[str, re.Match[str] | None] = {}
        self._plain = normalise(typed)
        self.text = lexicon().speller.respelt(self._plain.text)
        self.korean = bool(re.search("[ㄱ-ㅣ가-힣]", self.text))
        known = _known(self.text, own_words)
        self.tokens = sorted([*known, *_left_over(self.text, known)], key=lambda it: it.span)
        for before, token in pairwise(self.tokens):
            is_dated = before.quantity and (
                before.quantity.kind in _DATES
                or (before.quantity.kind is Kind.NUMBER and 50 <= before.quantity.value <= 70)
            )
            if (
                token.has("on_retiring")
                and is_dated
                and self.korean
                and not token.text.endswith("까지")
                and self.text[before.span.end : token.span.start].strip() in ("", "에")
            ):
                token.tags = frozenset({"retire"})  # 62세 퇴직 후 gives the age too
        for token in self.tokens if any(it.has("home_pension") for it in self.tokens) else ():
            if token.has("lump") and _IS_DRAWN.match(self.text, token.span.end):
                token.tags = frozenset({"at_once", "drawn"})  # 목돈 3천 찾으면
        for token in self.tokens:
            if token.quantity or token.is_content or token.has(*PEOPLE, "then", "on_retiring"):
                token.marks = _marks(self.text, token.span, self.korean)
        for one, other in pairwise(self.tokens):
            if one.quantity and other.quantity and _SPAN_OF_TIME.match(self.text, one.span.start):
                one.quantity, other.quantity = (replace(it, doubtful=False) for it in (one.quantity, other.quantity))
                one.marks, other.marks = {"since"}, {"until"}
        parents = [it for it in self.tokens if for_a_parent and it.has("parent") and not it.marked("receiver")]
        self.is_for_a_parent = bool(parents) and not any(it.has("inheritance", "give", "die") for it in self.tokens)
        for token in parents if self.is_for_a_parent else ():
            token.tags = frozenset({"self"})
        self.clauses = clauses_of(self.text, self.tokens)
        self.tags = frozenset[str]().union(*(it.tags for it in self.tokens))

    @property
    def language(self) -> Language | None:
        if self.korean:
            return Language.KO
        return Language.EN if re.search("[a-z]{3}", self.text) else None

    @cached_property
    def numerals(self) -> list[Token]:
        return [it for it in self.tokens if it.is_numeral]

    @cached_property
    def unknown(self) -> list[Token]:
        return [it for it in self.tokens if it.has("unknown")]

    @cached_property
    def own_text(self) -> str:
        """With hearsay blanked out: a question that is only quoted is not being put."""
        quoted = [it for it in self.clauses[:-1] if (it.subject and it.subject.has("other")) or "hearsay" in it.moods]
        return "".join(" " * len(range(*it.span)) if it in quoted else it.span.of(self.text) for it in self.clauses)

    @cached_property
    def asking(self) -> Clause:
        """The clause that puts the question, which an afterthought may follow."""
        asks = (it for it in self.clauses[::-1] if lexicon().find("signs", "question", it.span.of(self.text).strip()))
        return next((it for it in asks if it.closes_sentence and len(it.tokens) > 0), self.clauses[-1])

    @property
    def supposes(self) -> bool:
        return any(it.supposed for it in self.clauses)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def sign(self, name: str) -> re.Match[str] | None:
        if name not in self._signs:
            self._signs[name] = lexicon().find("signs", name, self.text)
        return self._signs[name]

    def clauses_around(self, tokens: list[Token]) -> str:
        return self.text[tokens[0].clause.span.start : tokens[-1].clause.span.end]

    def as_typed(self, span: Span) -> str:
        return self._plain.original(span).of(self.typed)


def _known(text: str, own_words: Mapping[str, str]) -> list[Token]:
    numbers = [Token(it.span, it.span.of(text), quantity=it) for it in quantities(text)]
    cuts = {at for it in numbers for at in range(it.span.start + 1, it.span.end)}
    entries = lexicon().korean if re.search("[ㄱ-ㅣ가-힣]", text) else ()
    entries += lexicon().english if re.search("[a-z]", text) else ()
    words = [_word(entry, Span(*it.span()), it[0]) for entry in entries for it in entry.pattern.finditer(text) if it[0]]
    for span, meant in lexicon().speller.english_slips(text):
        words += [_word(entry, span, meant) for entry in entries if entry.pattern.fullmatch(meant)]
    for name, tag in own_words.items():
        if (at := text.find(name)) >= 0:
            span = Span(at, at + len(name))
            words = [it for it in words if it.span != span or not it.has("employer", "elsewhere")]  # 공장, 고향
            words.append(Token(span, name, frozenset({tag})))
    # A word may swallow a whole quantity (한 달에), never a part of one.
    whole = [word for word in words if word.span.start not in cuts and word.span.end not in cuts]
    chosen: list[Token] = []
    for token in sorted(whole + numbers, key=lambda it: (it.span.start, -it.span.end)):
        if chosen and token.span.start < chosen[-1].span.end:
            if not _is_a_prefix(chosen[-1], token):
                continue
            chosen.pop()
        chosen.append(token)
    return chosen


def _is_a_prefix(idle: Token, word: Token) -> bool:
    """An idle word yields to a word with a meaning that starts inside it."""
    return idle.has("filler") and word.is_content and word.span.end > idle.span.end


def _word(entry: Entry, span: Span, text: str) -> Token:
    if entry.years is None:
        return Token(span, text, entry.tags)
    return Token(span, text, entry.tags | {"implied"}, Quantity(Kind.YEARS, Decimal(entry.years), span))


def _left_over(text: str, known: list[Token]) -> Iterator[Token]:
    """The words that the lexicon lacks, less those that are only grammar."""
    rest = list(text)
    for token in known:
        rest[token.span.start : token.span.end] = " " * len(range(*token.span))
    ends = {it.span.end for it in known}
    for found in _LEFT_OVER.finditer("".join(rest)):
        word, span = found[0], Span(*found.span())
        is_an_ending = span.start in ends or _LIGHT_WORD.fullmatch(word)
        if is_an_ending and len(word) <= _LONGEST_ENDING and _GRAMMAR.fullmatch(word[span.start in ends :] or "요"):
            continue
        if cost := lexicon().find("guessed", "expense", word):
            yield Token(Span(span.start + cost.start(), span.start + cost.end()), cost[0], frozenset({"expense"}))
        else:
            yield Token(span, word, frozenset({"unknown"}))


def _marks(text: str, span: Span, korean: bool) -> set[str]:
    tables, floor = lexicon().tables, max(0, span.start - _LONGEST_MARK)
    marks = {name for name, patterns in tables["after"].items() for it in patterns if it.match(text, span.end)}
    if not korean:
        marks |= {name for name, patterns in tables["before"].items() if patterns[0].search(text, floor, span.start)}
    return marks
