"""BM25 over the entries."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5
_PAIR_OR_WORD = re.compile(r"(?=([가-힣]{2}|(?<![a-z])[a-z]{3,}))")


def pairs(text: str) -> list[str]:
    """Pairs of syllables, which need no dictionary, and English words."""
    return _PAIR_OR_WORD.findall(text)


class Likeness:
    def __init__(self, documents: Mapping[str, list[str]]) -> None:
        mean_length = sum(map(len, documents.values())) / len(documents)
        self._postings: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for name, terms in documents.items():
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(terms) / mean_length)
            for term, count in Counter(terms).items():
                self._postings[term].append((name, count * (_SATURATION + 1) / (count + damping)))
        self._rarities = [math.log(1 + (len(documents) - it + 0.5) / (it + 0.5)) for it in range(len(documents) + 1)]

    def rarity(self, term: str) -> float:
        return self._rarities[len(self._postings.get(term, ()))]

    def scores(self, terms: Iterable[str]) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for term in sorted(set(terms)):
            rarity = self.rarity(term)
            for name, weight in self._postings.get(term, ()):
                totals[name] += rarity * weight
        return totals
