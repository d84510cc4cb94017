"""An entry's own wordings and its answer, read into notions when the entry is first a candidate."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from gotgan.base.messages import Language
from gotgan.chat.rules.book import Entry, entry
from gotgan.chat.rules.likeness import pairs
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
    wordings: tuple[Reading, ...]  # the first is the question as it is offered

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
        return read(re.sub(r"\{.*?\}", " 금액 ", text))

    @cached_property
    def text(self) -> str:
        return " ".join(it.text for it in (self.answer, *self.wordings))


@cache
def read(wording: str) -> Reading:
    return settled(vocabulary().scan(wording.lower()))


@cache
def profile(entry_id: str) -> Profile:
    found = entry(entry_id)
    cued = [read(it) for it in (found.question.ko, found.question.en, *found.cues)]
    return Profile(found, tuple(map(_cue, cued)), (*cued, *map(read, found.asks)))


def _cue(reading: Reading) -> Cue:
    """받을 수 있나요 and "what is" are how a question is put, and are needed only where nothing else is asked."""
    stems, telling = frozenset(it.meaning for it in reading.unknown), reading.notions - _TURNS_OF_PHRASE
    asks_more = len(stems) + len({it.start for it in reading.known if it.meaning in telling}) > 1
    return Cue(telling if asks_more else reading.notions - {"can"}, stems)
