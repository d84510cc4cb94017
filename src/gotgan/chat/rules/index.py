"""The entries' wordings, read once into notions and pairs of syllables."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from gotgan.base.messages import Language
from gotgan.chat.rules.book import Entry, entries
from gotgan.chat.rules.likeness import Likeness, pairs
from gotgan.chat.rules.subjects import settled
from gotgan.chat.rules.words import Reading, vocabulary

_TURNS_OF_PHRASE = {"can", "receive", "what"}


class Cue(NamedTuple):
    """What a message must hold to be asking for the entry in one of its known ways."""

    needs: frozenset[str]  # notions
    stems: frozenset[str]  # words that are no notion


@dataclass(frozen=True)
class Profile:
    entry: Entry
    cues: tuple[Cue, ...]
    wordings: tuple[Reading, ...]

    @cached_property
    def shares(self) -> dict[str, float]:
        """Of its wordings, how many hold each notion."""
        counts = Counter(notion for it in self.wordings for notion in it.notions)
        return {notion: count / len(self.wordings) for notion, count in counts.items()}

    @cached_property
    def pairs(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(pairs(it.text)) for it in self.wordings)

    @cached_property
    def answer(self) -> Reading:
        text = " ".join(it[language] for it in (self.entry.verdict, self.entry.detail) for language in Language)
        return _read(re.sub(r"\{.*?\}", " 금액 ", text))

    @cached_property
    def text(self) -> str:
        return " ".join(it.text for it in (self.answer, *self.wordings))


class Index:
    def __init__(self, book: Iterable[Entry]) -> None:
        self.profiles = {it.id: _profile(it) for it in book}
        self.likeness = Likeness(
            {name: [term for it in profile.wordings for term in terms(it)] for name, profile in self.profiles.items()}
        )
        self.stems = Counter(
            stem
            for profile in self.profiles.values()
            for stem in {it.meaning for each in profile.wordings for it in each.unknown}
        )

    def mass(self, some: Iterable[str]) -> float:
        return math.fsum(map(self.likeness.rarity, some))


def terms(reading: Reading) -> list[str]:
    return [*reading.notions, *pairs(reading.text)]


@cache
def _read(wording: str) -> Reading:
    return settled(vocabulary().scan(wording.lower()))


def _profile(entry: Entry) -> Profile:
    cued = [_read(it) for it in (entry.question.ko, entry.question.en, *entry.cues)]
    return Profile(entry, tuple(map(_cue, cued)), (*cued, *map(_read, entry.asks)))


def _cue(reading: Reading) -> Cue:
    """받을 수 있나요 and "what is" are how a question is put, and are needed only where nothing else is asked."""
    stems, telling = frozenset(it.meaning for it in reading.unknown), reading.notions - _TURNS_OF_PHRASE
    asks_more = len(stems) + len({it.start for it in reading.known if it.meaning in telling}) > 1
    return Cue(telling if asks_more else reading.notions - {"can"}, stems)


@cache
def index() -> Index:
    return Index(entries().values())
