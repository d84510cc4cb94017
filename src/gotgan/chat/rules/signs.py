"""The signs that an entry is, or is not, the one that a message asks for. `weights.toml` says what each is worth."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from gotgan.chat.rules.index import Cue, Index, Profile, terms
from gotgan.chat.rules.likeness import pairs
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary

_CANDIDATES = 6
_IN_THE_STORY = 0.4  # a word ahead of the question itself counts for this much
_UNSEEN = 0.02  # the share given to a notion that none of the wordings has
_CORE = 0.6  # a notion in this share of an entry's wordings is what the entry is about
_STORY_ENDS = re.compile(
    r"(?:[는은인던한신운된건]데요?|는디|[니습]다|거든요|[어아해네예에]요|래요|길래|더니|[해어라]서)[ .,!~]+(?=\S.{7})"
    r"|[.!] (?=\S.{7})"
)


class Candidate(NamedTuple):
    entry: str
    signs: dict[str, float]
    unread: tuple[Word, ...]  # neither in its wordings nor in its answer


def candidates(index: Index, reading: Reading) -> list[Candidate]:
    """The entries most like the message by BM25, on all its terms and on its notions alone."""
    by_terms, by_notions = index.likeness.scores(terms(reading)), index.likeness.scores(reading.notions)
    names = dict.fromkeys(
        name
        for scores in (by_terms, by_notions)
        for name in sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
    )
    message, most = _Message(index, reading), (max(by_terms.values(), default=1), max(by_notions.values(), default=1))
    found = [message.against(index.profiles[name]) for name in names]
    for it in found:
        it.signs["bm25"] = by_terms.get(it.entry, 0) / most[0]
        it.signs["bm25_of_notions"] = by_notions.get(it.entry, 0) / most[1]
    _mark_rivals(index, reading, found)
    return found


def _mark_rivals(index: Index, reading: Reading, found: list[Candidate]) -> None:
    """A notion that is incidental to one entry, and central to another on the same scheme, speaks for the other."""
    rivals = [
        index.profiles[it.entry].shares for it in found if not it.signs["schemes_unasked"] + it.signs["schemes_lacking"]
    ]
    for rank in (Rank.POINT, Rank.MANNER, Rank.SETTING):
        notions = sorted(it for it in reading.notions if vocabulary().ranks[it] is rank)
        best = {it: max((shares.get(it, 0) for shares in rivals), default=0) for it in notions}
        for it in found:
            own = index.profiles[it.entry].shares
            it.signs[f"{rank}_of_a_rival"] = sum(max(share - own.get(notion, 0), 0) for notion, share in best.items())


class _Message:
    def __init__(self, index: Index, reading: Reading) -> None:
        self._index, self._reading, self._notions = index, reading, reading.notions
        self._pairs, self._unspaced = frozenset(pairs(reading.text)), reading.text.replace(" ", "")
        self._rarity = {it: index.likeness.rarity(it) for it in (*self._notions, *self._pairs)}
        self._notions_mass, self._pairs_mass = self._mass(self._notions) or 1, self._mass(self._pairs) or 1
        self._words = [it for it in reading.known if it.meaning not in vocabulary().interchangeable]
        self._telling = {it.meaning for it in self._words if vocabulary().ranks[it.meaning] is not Rank.TURN}
        self._question_from = max((it.end() for it in _STORY_ENDS.finditer(reading.text)), default=0)

    def against(self, profile: Profile) -> Candidate:
        ranks, shares, answered = vocabulary().ranks, profile.shares, profile.answer.notions
        cued = [it for it in profile.cues if self._holds(it)]
        fullest = max(cued, key=lambda it: self._mass(it.needs), default=None)
        unasked = [it for it in self._words if it.meaning not in shares]
        unread = [it for it in unasked if it.meaning not in answered]
        strange = [it for it in self._reading.unknown if it.meaning not in profile.text]
        new = self._count(it for it in strange if it.meaning not in self._index.stems)
        pinned = bool(fullest and (fullest.stems or any(ranks[it] is Rank.POINT for it in fullest.needs)))
        lacking = [it for it, share in shares.items() if share >= _CORE and it not in self._notions]
        signs = {
            "entry": 1.0,
            "cued": float(bool(cued)),
            "cued_wholly": float(bool(fullest and not strange and self._telling <= fullest.needs)),
            "cued_on_a_point": float(pinned),
            "share_cued": self._mass(fullest.needs) / self._notions_mass if fullest else 0.0,
            "share_asked": self._mass(self._notions & shares.keys()) / self._notions_mass,
            "share_usual": sum(self._rarity[it] * math.sqrt(shares.get(it, 0)) for it in sorted(self._notions))
            / self._notions_mass,
            "nearest_in_notions": max(self._overlap(it.notions) for it in profile.wordings),
            "nearest_in_syllables": max(self._mass(self._pairs & it) for it in profile.pairs) / self._pairs_mass,
            "share_of_syllables": self._mass(it for it in self._pairs if it in profile.text) / self._pairs_mass,
            "words_shared": min(len(self._reading.unknown) - len(strange), 2),
            "words_new": min(new, 3),
            "words_new_and_no_point": 0 if pinned else min(new, 2),
            "words_of_other_entries": min(self._count(strange) - new, 3),
            "words_in_all": math.log1p(len(self._notions)),
        }
        signs["likelihood"] = (
            sum(math.log(shares.get(it, 0) + _UNSEEN) * self._rarity[it] for it in sorted(self._notions))
            / self._notions_mass
        )
        signs["often_asked"] = math.log(len(profile.wordings))
        for rank in Rank:
            signs[f"{rank}_unasked"] = self._count(it for it in unasked if ranks[it.meaning] is rank)
            signs[f"{rank}_unread"] = self._count(it for it in unread if ranks[it.meaning] is rank)
            signs[f"{rank}_lacking"] = sum(shares[it] for it in sorted(lacking) if ranks[it] is rank)
        return Candidate(profile.entry.id, signs, (*unread, *strange))

    def _holds(self, cue: Cue) -> bool:
        return cue.needs <= self._notions and all(stem in self._unspaced for stem in cue.stems)

    def _overlap(self, notions: frozenset[str]) -> float:
        shared = self._mass(notions & self._notions)
        return shared / (self._notions_mass + self._index.mass(notions - self._notions)) if shared else 0.0

    def _mass(self, some: Iterable[str]) -> float:
        return math.fsum(map(self._rarity.__getitem__, some))

    def _count(self, words: Iterable[Word]) -> float:
        """A word counts once, whatever it implies."""
        return sum(_IN_THE_STORY if start < self._question_from else 1.0 for start in {it.start for it in words})
