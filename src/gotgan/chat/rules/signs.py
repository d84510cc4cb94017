"""The signs that an entry is, or is not, the one that a message asks for."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from gotgan.chat.rules.likeness import NO_ENTRY, pairs
from gotgan.chat.rules.profiles import Cue, Profile
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary

_CANDIDATES = 6
_LEAST_LIKENESS = 0.03
_IN_THE_STORY = 0.5
_CORE = 0.6  # a notion in this share of an entry's wordings is what the entry is about
_UNSEEN = 0.02  # the share given to a notion that none of the examples has
_MOST_COUNTED = 3


class Candidate(NamedTuple):
    entry: str
    signs: dict[str, float]
    unread: tuple[Word, ...]  # in none of its wordings, its examples and its answer


class Knowledge(NamedTuple):
    """What the examples teach. In fitting, that leaves out the example being judged."""

    scores: Mapping[str, float]
    profile: Callable[[str], Profile]
    told: Callable[[str], Mapping[str, float]]  # the share of an entry's examples that hold each notion
    rarity: Callable[[str], float]


def candidates(reading: Reading, known: Knowledge) -> list[Candidate]:
    ranked = sorted(filter(None, known.scores), key=known.scores.__getitem__, reverse=True)[:_CANDIDATES]
    message = _Message(reading, known)
    found = [message.against(known.profile(it)) for it in ranked if known.scores[it] >= _LEAST_LIKENESS]
    for it in found:
        score, rival = known.scores[it.entry], known.scores[ranked[it.entry == ranked[0]]]
        it.signs.update(
            likeness=score, log_likeness=math.log(score), lead=score - rival, like_no_entry=known.scores[NO_ENTRY]
        )
    _mark_rivals(reading, found, known)
    return found


def _mark_rivals(reading: Reading, found: list[Candidate], known: Knowledge) -> None:
    """A notion that is incidental to one entry, and central to another on the same scheme, speaks for the other."""
    rivals = [known.profile(it.entry).shares for it in found if not it.signs["schemes_lacking"]]
    for rank in (Rank.POINT, Rank.MANNER, Rank.SETTING):
        notions = sorted(it for it in reading.asked if vocabulary().ranks[it] is rank)
        best = {it: max((shares.get(it, 0) for shares in rivals), default=0) for it in notions}
        for it in found:
            own = known.profile(it.entry).shares
            it.signs[f"{rank}_of_a_rival"] = sum(max(share - own.get(notion, 0), 0) for notion, share in best.items())


class _Message:
    def __init__(self, reading: Reading, known: Knowledge) -> None:
        self._reading, self._known, self._notions = reading, known, reading.notions
        self._unspaced = reading.text.replace(" ", "")
        self._pairs = {it: known.rarity(it) for it in pairs(reading.question)}
        self._weights = {
            it: known.rarity(f"#{it}") * (1 if it in reading.asked else _IN_THE_STORY) for it in self._notions
        }
        self._notions_mass, self._pairs_mass = self._mass(self._notions) or 1, sum(self._pairs.values()) or 1
        self._words = [it for it in reading.known if it.meaning not in vocabulary().interchangeable]
        self._telling = {it.meaning for it in self._words if vocabulary().ranks[it.meaning] is not Rank.TURN}

    def against(self, profile: Profile) -> Candidate:
        ranks, shares, asks_at = vocabulary().ranks, profile.shares, self._reading.asks_at
        answered, told = profile.answer.notions, self._known.told(profile.entry.id)
        cued = [it for it in profile.cues if self._holds(it)]
        fullest = max(cued, key=lambda it: self._mass(it.needs), default=None)
        unasked = [it for it in self._words if it.meaning not in shares]
        unread = [it for it in unasked if it.meaning not in answered and it.meaning not in told]
        strange = [it for it in self._reading.unknown if it.meaning not in profile.text]
        lacking = [it for it, share in shares.items() if share >= _CORE and it not in self._notions]
        signs = {
            "entry": 1.0,
            "cued_wholly": float(bool(fullest and not strange and self._telling <= fullest.needs)),
            "cued_in_the_question": float(any(it.needs <= self._reading.asked for it in cued)),
            "cued_on_a_point": float(any(it.stems or Rank.POINT in map(ranks.get, it.needs) for it in cued)),
            "share_cued": self._mass(fullest.needs) / self._notions_mass if fullest else 0.0,
            "share_asked": self._mass(self._notions & shares.keys()) / self._notions_mass,
            "share_answered": self._mass(self._notions & answered) / self._notions_mass,
            "share_usual": math.fsum(weight * math.sqrt(shares.get(it, 0)) for it, weight in self._weights.items())
            / self._notions_mass,
            "nearest_in_notions": max(self._overlap(it.notions) for it in profile.wordings),
            "nearest_in_syllables": max(self._share(self._pairs.keys() & it) for it in profile.pairs),
            "share_of_syllables": self._share(it for it in self._pairs if it in profile.text),
            "words_shared": min(len(self._reading.unknown) - len(strange), 2),
            "nouns_strange": _count(it for it in strange if asks_at(it.start) and vocabulary().is_noun(it)),
            "words_in_all": math.log1p(len(self._notions)),
            "likelihood": math.fsum(
                weight * math.log(told.get(it, 0) + _UNSEEN) for it, weight in self._weights.items()
            )
            / self._notions_mass,
            "length": math.log1p(len(self._unspaced)) - 3,
        }
        for rank in Rank:
            for name, words in (("unasked", unasked), ("unread", unread)):
                ranked = [it for it in words if ranks[it.meaning] is rank]
                signs[f"{rank}_{name}"] = _count(it for it in ranked if asks_at(it.start))
                if rank in (Rank.SCHEME, Rank.POINT):
                    signs[f"{rank}_{name}_in_the_story"] = _count(it for it in ranked if not asks_at(it.start))
            signs[f"{rank}_lacking"] = math.fsum(shares[it] for it in lacking if ranks[it] is rank)
            absent = (share for it, share in told.items() if ranks[it] is rank and it not in self._notions)
            signs[f"{rank}_absent"] = math.fsum(math.log(1 + _UNSEEN - it) for it in absent if it > _CORE / 2)
        return Candidate(profile.entry.id, signs, (*unread, *strange))

    def _holds(self, cue: Cue) -> bool:
        return cue.needs <= self._notions and all(stem in self._unspaced for stem in cue.stems)

    def _overlap(self, notions: frozenset[str]) -> float:
        if not (shared := self._mass(notions & self._notions)):
            return 0.0
        return shared / (self._notions_mass + math.fsum(self._known.rarity(f"#{it}") for it in notions - self._notions))

    def _mass(self, notions: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, notions))

    def _share(self, some: Iterable[str]) -> float:
        return math.fsum(map(self._pairs.__getitem__, some)) / self._pairs_mass


def _count(words: Iterable[Word]) -> float:
    """A word counts once, whatever it implies."""
    return min(len({it.start for it in words}), _MOST_COUNTED)
