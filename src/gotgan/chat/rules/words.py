"""Reads a message into notions: what its words mean, whichever of the many lay words was used (`words.toml`)."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from gotgan.base import precomputed
from gotgan.language import normalise

_END = ""  # the key, in the trie, of the notion that ends there
_FILLER = "filler"
_ENGLISH_ENDING = re.compile(r"(?:'?s|es|e?d|ing|ly)?(?![a-z])")
_NUMBER_ENDS = re.compile(r"(?!\d)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_RUN = re.compile(r"[가-힣]+|[a-z]{3,}")
_CLAUSE_ENDS = re.compile(
    r"(?:(?:[는은인던한신운된건큰]데요?|는디|[니습]다|니까|거든요|[어아해네예에래대나가까서고]요|길래|더니|[해어라]서)"
    r"(?=[ .,!?~ㅠㅜㅋㅎ;^])|[.!?](?= )|,,|;;)[ .,!?~ㅠㅜㅋㅎ;^]*(?=\S)"
)
_ASKING = re.compile(r"\?|(?:나요|가요|까요|니까|[는은인]지요?|[던다라]데요?|다는데|다면서요?|죠)\W*$|궁금|알려|들었")
_SHORTEST_QUESTION = 8  # characters; a shorter one, such as 맞나요?, asks about the clause before it
_PARTICLE = re.compile(
    r"(?:[은는이가을를에의도만로과와랑]|으로|에서|이랑|이나|에도|에는|까지|부터|이에요|인가요|인데)?"
)
_SHORTEST_MISSPELT = 4  # syllables; shorter words are one slip away from too many others


class Rank(StrEnum):
    SCHEME = "schemes"  # what the question is about
    POINT = "points"  # what is asked about it; an entry that lacks one answers another question
    MANNER = "manners"  # when, how much, where
    TURN = "turns"  # 받다, 내다, -ㄹ 수 있다
    SETTING = "settings"  # who and what else is in the story


class Word(NamedTuple):
    meaning: str  # a notion, or the stem of a word that is not known
    typed: str
    start: int


@dataclass(frozen=True)
class Reading:
    text: str
    known: tuple[Word, ...]
    unknown: tuple[Word, ...]

    @cached_property
    def notions(self) -> frozenset[str]:
        return frozenset(it.meaning for it in self.known)

    @cached_property
    def clauses(self) -> list[range]:
        ends = [0, *(it.end() for it in _CLAUSE_ENDS.finditer(self.text)), len(self.text)]
        return [range(start, end) for start, end in pairwise(ends)]

    @cached_property
    def _asking(self) -> list[range]:
        """The clauses that ask. The others tell the story behind the question."""
        clauses = self.clauses
        asking = {place for place, it in enumerate(clauses) if _ASKING.search(self.text, it.start, it.stop)}
        for place in sorted(asking := asking or {len(clauses) - 1}):
            if place and len(clauses[place]) <= _SHORTEST_QUESTION:
                asking.add(place - 1)
        return [clauses[it] for it in sorted(asking)]

    def asks_at(self, position: int) -> bool:
        return position < 0 or any(position in it for it in self._asking)

    @cached_property
    def question(self) -> str:
        return " ".join(self.text[it.start : it.stop] for it in self._asking)

    @cached_property
    def asked(self) -> frozenset[str]:
        return frozenset(it.meaning for it in self.known if self.asks_at(it.start))


class Vocabulary:
    def __init__(self, table: dict[str, Any]) -> None:
        self.ranks = {notion: rank for rank in Rank for notion in table[rank]}
        self.implies: dict[str, list[str]] = {}
        for implied, notions in table["implied_by"].items():
            for notion in notions.split():
                self.implies.setdefault(notion, []).append(implied)
        self.interchangeable = frozenset(table["grammar"]["interchangeable"].split())
        self._endings = "".join(table["grammar"]["endings"].split())
        groups = [(_FILLER, table["grammar"][_FILLER]), *(it for rank in Rank for it in table[rank].items())]
        self.forms = [
            ((" " if form.isascii() else "").join(form.split()), notion)
            for notion, forms in groups
            for form in forms.split(",")
        ]
        self._trie: dict[str, Any] = {}
        for form, notion in self.forms:
            node = self._trie
            for letter in form:
                node = node.setdefault(letter, {})
            node[_END] = notion
        names = (form for form, _ in self.forms if len(form) >= _SHORTEST_MISSPELT and not form.endswith(("면", "믄")))
        self._long = {_letters(form): form for form in names}  # no verbs: 갚아버리면 is one letter from 가버리면

    def read(self, typed: str) -> Reading:
        text = _THOUSANDS.sub("", normalise(typed).text)
        reading = self.scan(text)
        for word in reading.unknown:
            text = self._respelt(text, word)
        return reading if text == reading.text else self.scan(text)

    def scan(self, text: str) -> Reading:
        found = list(self._known(text))
        rest = list(text)
        for word in found:
            rest[word.start : word.start + len(word.typed)] = " " * len(word.typed)
        unknown = (
            Word(stem, run[0], run.start())
            for run in _RUN.finditer("".join(rest))
            if (stem := self._stem(run[0], text[run.start() - 1 : run.start()]))
        )
        known = (
            Word(notion, it.typed, it.start)
            for it in found
            if it.meaning != _FILLER
            for notion in (it.meaning, *self.implies.get(it.meaning, ()))
        )
        return Reading(text, tuple(known), tuple(unknown))

    @staticmethod
    def is_noun(word: Word) -> bool:
        """An unknown noun may be what the question is about, which an unknown verb seldom is."""
        return bool(_PARTICLE.fullmatch(word.typed, len(word.meaning)))

    def _stem(self, run: str, before: str) -> str:
        """A word's own second syllable may look like an ending (폐지, 택시); a lone one after a known word is one."""
        stem = run.rstrip(self._endings)
        if len(stem) == 1:
            return run[:2] if len(run) > 1 and not before.isalnum() else ""
        return stem

    def _known(self, text: str) -> Iterator[Word]:
        position = last_end = 0
        while position < len(text):
            opens = position == last_end or not _same_script(text[position - 1], text[position])
            if text[position] in self._trie and (word := self._longest(text, position, opens)):
                yield word
                position = last_end = position + len(word.typed)
            else:
                position += 1

    def _longest(self, text: str, start: int, opens: bool) -> Word | None:
        """People space Korean as they please, so spaces are skipped. Inside a word only an unbroken form counts."""
        starts_a_word = not start or not _same_script(text[start - 1], text[start])
        if text[start].isascii() and not starts_a_word:
            return None
        node, best = self._trie, None
        for end in range(start + 1, len(text) + 1):
            letter = text[end - 1]
            if letter in " -" and " " not in node:
                if not text[start:end].isascii() and (starts_a_word or (opens and end - start > 2)):
                    continue
                break
            letter = letter.replace("-", " ")
            if letter not in node:
                break
            node = node[letter]
            if _END not in node:
                continue
            if letter.isascii():
                ending = (_ENGLISH_ENDING if letter.isalpha() else _NUMBER_ENDS).match(text, end)
                best = Word(node[_END], text[start : ending.end()], start) if ending else best
            elif end - start == 1:
                best = (
                    Word(node[_END], letter, start)
                    if starts_a_word or (opens and letter not in self._endings)
                    else None
                )
            elif not self._cuts_a_word(text, start, end):
                best = Word(node[_END], text[start:end], start)
        return best

    def _cuts_a_word(self, text: str, start: int, end: int) -> bool:
        """Whether a form that runs over a space ends partway through a better one: 이 상 in 이 상속세."""
        if (last := text.rfind(" ", start, end) + 1) <= start or text[last] not in self._trie:
            return False
        other = self._longest(text, last, opens=True)
        return bool(other and other.typed[end - last :].strip(self._endings) and " " not in other.typed)

    def _respelt(self, text: str, word: Word) -> str:
        """Mends one wrong letter in a long name: 국민연굼, 피부양쟈."""
        start = text.rfind(" ", 0, word.start) + 1
        for begin in dict.fromkeys((start, word.start)):
            for end in range(begin + _SHORTEST_MISSPELT + 2, begin + _SHORTEST_MISSPELT - 1, -1):
                typed = text[begin:end]
                if end <= word.start or typed.isascii() or " " in typed:
                    continue
                near = extractOne(_letters(typed), list(self._long), scorer=Levenshtein.distance, score_cutoff=1)
                if near and near[1] and len(form := self._long[near[0]]) == len(typed):
                    return text[:begin] + form + text[begin + len(typed) :]
        return text


def _letters(word: str) -> str:
    return unicodedata.normalize("NFD", word)


def _same_script(one: str, other: str) -> bool:
    return one.isalnum() and one.isascii() == other.isascii() and one.isdigit() == other.isdigit()


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(precomputed.toml(Path(__file__).with_name("words.toml")))
