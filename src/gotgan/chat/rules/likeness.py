"""How much a message is like each entry's example questions, from what `python -m evals.rules.fit` learnt."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gotgan.chat.rules.words import Rank, Reading, vocabulary

FITTED = Path(__file__).with_name("fitted.npz")
NO_ENTRY = ""
STEP = 1 / 400  # weights are stored as whole numbers of this

_PAIR_OR_WORD = re.compile(r"(?=([가-힣]{2}|(?<![a-z])[a-z]{3,}))")
_IN_THE_STORY = 0.6
_OF_SYLLABLES, _OF_TWO_NOTIONS = 0.55, 0.65


def pairs(text: str) -> list[str]:
    """Pairs of syllables, which need no dictionary, and English words."""
    return _PAIR_OR_WORD.findall(text)


def terms(reading: Reading) -> dict[str, float]:
    """Notions, pairs of notions and pairs of syllables. Those of the story behind the question count for less."""
    ranks = vocabulary().ranks
    notions: dict[str, float] = {}
    for word in reading.known:
        is_asked = ranks[word.meaning] is Rank.SCHEME or reading.asks_at(word.start)
        notions[word.meaning] = max(notions.get(word.meaning, 0), 1 if is_asked else _IN_THE_STORY)
    found = {f"#{it}": weight for it, weight in notions.items()}
    for one, other in combinations(sorted(notions), 2):
        if {ranks[one], ranks[other]} & {Rank.SCHEME, Rank.POINT}:
            found[f"#{one}#{other}"] = _OF_TWO_NOTIONS * notions[one] * notions[other]
    for it in _PAIR_OR_WORD.finditer(reading.text):
        found[it[1]] = max(found.get(it[1], 0), _OF_SYLLABLES * (1 if reading.asks_at(it.start()) else _IN_THE_STORY))
    return found


def weighed(found: Mapping[str, float], rarity: Callable[[str], float]) -> dict[str, float]:
    """By rarity, and scaled to a length of one."""
    values = {term: weight * rarity(term) for term, weight in found.items()}
    length = math.hypot(*values.values())
    return {term: it / length for term, it in values.items()}


def rarity_of(count: float, examples: int) -> float:
    return 1 + math.log((examples + 1) / (count + 1))


class Fitted:
    """A ridge regression for each entry, as a sparse table by term, and what each sign of a candidate is worth."""

    def __init__(self, arrays: Mapping[str, NDArray[np.generic]]) -> None:
        self.entries, names, told = (arrays[it].tobytes().decode().split("\n") for it in ("entries", "terms", "told"))
        self._told = dict(zip(self.entries, told, strict=True))
        self.questions = dict(it.split() for it in arrays["questions"].tobytes().decode().split("\n"))
        self.digest = arrays["digest"].tobytes().decode()
        self._places = {term: place for place, term in enumerate(names)}
        self._counts: list[int] = arrays["counts"].tolist()
        self._examples = int(arrays["examples"].item())
        self._ends = np.cumsum([0, *arrays["lengths"].tolist()])
        self._columns, self._weights = arrays["columns"].astype(np.intp), arrays["weights"].astype(np.float32) * STEP
        self.worth = arrays["worth"].astype(float)

    def told(self, entry: str) -> dict[str, float]:
        """Of the entry's examples, the share that holds each notion."""
        words = self._told[entry].split()
        return dict(zip(words[::2], map(float, words[1::2]), strict=True))

    def rarity(self, term: str) -> float:
        return rarity_of(self._counts[self._places[term]] if term in self._places else 0, self._examples)

    def scores(self, reading: Reading) -> dict[str, float]:
        """About one for a typical question of the entry, and about nought for any other."""
        totals = np.zeros(len(self.entries) + 1)
        for term, value in weighed(terms(reading), self.rarity).items():
            if (place := self._places.get(term)) is not None:
                row = slice(self._ends[place], self._ends[place + 1])
                totals[self._columns[row]] += value * self._weights[row]
        return dict(zip((*self.entries, NO_ENTRY), totals.tolist(), strict=True))


@cache
def fitted() -> Fitted:
    with np.load(FITTED) as arrays:
        return Fitted(arrays)
