"""Which label's examples a wording is most like: softmax regression on runs of letters.

It is fitted on first use and in a fixed order, so there are no stored weights to drift from the examples.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

Label = TypeVar("Label", bound=Hashable)

_LONGEST_RUN = 3  # syllables


def letter_runs(text: str) -> Iterator[str]:
    """Of lower-case text, in which a capital may stand for a kind of number."""
    syllables = re.sub("[^가-힣A-Z]", "", text)  # people leave out spaces, so runs go across them
    for length in range(1, _LONGEST_RUN + 1):
        yield from (syllables[at : at + length] for at in range(len(syllables) - length + 1))
    yield from (f" {start}" for start in re.findall("(?<![가-힣])[가-힣]{1,2}", text))
    words = re.findall("[a-z]+|[A-Z]", text)
    yield from (*words, *(f"{it[:4]}-" for it in words), *map(" ".join, pairwise(words)))


class Classifier(Generic[Label]):
    def __init__(
        self,
        examples: Sequence[tuple[Label, str, Iterable[str]]],
        *,
        passes: int = 6,
        step: float = 7,
        presumed: dict[Label, float] | None = None,
    ) -> None:
        """An example is its label, text and features. `presumed` is a label's head start, in log-odds."""
        self.labels = list(dict.fromkeys(label for label, _, _ in examples))
        self._head_start = np.array([(presumed or {}).get(label, 0.0) for label in self.labels])
        self._rows: dict[str, int] = {}
        numbered = [(self.labels.index(label), text, self._learn(features)) for label, text, features in examples]
        self._weights = np.zeros((len(self._rows), len(self.labels)))
        for done in range(passes):
            # Shuffled by their own words, so that adding one example leaves the others in their order.
            for label, _, own in sorted(numbered, key=lambda it: blake2b(f"{done}{it[1]}".encode()).digest()):
                error = self._softmax(self._weights[own], len(own))
                error[label] -= 1
                self._weights[own] -= step * (1 - done / passes) / len(own) ** 0.5 * error

    def chances(self, features: Iterable[str]) -> dict[Label, float]:
        """Features never seen count in the divisor, so that a text full of them is like nothing in particular."""
        distinct = dict.fromkeys(features)
        known = [self._rows[it] for it in distinct if it in self._rows]
        return dict(zip(self.labels, self._softmax(self._weights[known], len(distinct)).tolist(), strict=True))

    def _learn(self, features: Iterable[str]) -> np.ndarray:
        return np.array([self._rows.setdefault(it, len(self._rows)) for it in dict.fromkeys(features)])

    def _softmax(self, weights: np.ndarray, features: int) -> np.ndarray:
        scores = weights.sum(axis=0) / max(features, 1) ** 0.5 + self._head_start
        odds: np.ndarray = np.exp(scores - scores.max())
        odds /= odds.sum()
        return odds
