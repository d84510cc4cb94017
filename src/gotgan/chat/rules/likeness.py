"""BM25. It orders the entries to offer, and parts two that the notions leave level."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5


def pairs(text: str) -> list[str]:
    """Pairs of syllables, which need no dictionary, and English words."""
    return re.findall(r"(?=([가-힣]{2}))", text) + re.findall(r"[a-z]{3,}", text)


class Likeness:
    def __init__(self, documents: Mapping[str, list[str]]) -> None:
        mean_length = sum(map(len, documents.values())) / len(documents)
        self._postings: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for name, terms in documents.items():
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(terms) / mean_length)
            for term, count in Counter(terms).items():
                self._postings[term].append((name, count * (_SATURATION + 1) / (count + damping)))
        self._size = len(documents)

    def scores(self, terms: Iterable[str]) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for term in sorted(set(terms)):
            postings = self._postings.get(term, ())
            rarity = math.log(1 + (self._size - len(postings) + 0.5) / (len(postings) + 0.5))
            for name, weight in postings:
                totals[name] += rarity * weight
        return totals
