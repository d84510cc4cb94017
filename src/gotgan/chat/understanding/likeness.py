"""Which of the lexicon's examples a wording is most like: softmax regression on runs of letters, learnt on first use.

It only ever names a request or a topic. Every value still comes from the grammar.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.language import Kind, Quantity, normalise, quantities

# The more that speaks against a likeness, or the more that acting on it could mislead, the higher it must be.
UNLIKELY, POSSIBLE, LIKELY, SURE = 0.1, 0.35, 0.55, 0.8

_PASSES, _STEP = 6, 7.0
_LONGEST_RUN = 3  # syllables


class Likeness(NamedTuple):
    table: str  # of examples.toml
    key: str
    chance: float
    unrelated: float = 0  # the chance that it is no business of this chat


@dataclass(frozen=True)
class _Classifier:
    labels: list[tuple[str, str]]
    rows: dict[str, int]  # of `weights`, by feature
    weights: np.ndarray


def likeliest(text: str) -> Likeness:
    """`text` comes from `normalise`."""
    learnt, features = _learnt(), _features(text)
    known = [learnt.rows[it] for it in features if it in learnt.rows]
    chances = _chances(learnt.weights[known], len(features))
    unrelated = chances[learnt.labels.index(("asks", "decline"))]
    return Likeness(*learnt.labels[chances.argmax()], float(chances.max()), float(unrelated))


def _chances(weights: np.ndarray, features: int) -> np.ndarray:
    """Features never seen count in the divisor, so that a message full of them is like nothing in particular."""
    scores = weights.sum(axis=0) / max(features, 1) ** 0.5
    odds: np.ndarray = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


@cache
def _learnt() -> _Classifier:
    tables = tomllib.loads((Path(__file__).parent / "lexicon" / "examples.toml").read_text(encoding="utf-8"))
    labels = [(table, key) for table, keys in tables.items() for key in keys]
    rows: dict[str, int] = {}
    examples = [
        (text, label, np.array([rows.setdefault(it, len(rows)) for it in _features(normalise(text).text)]))
        for label, (table, key) in enumerate(labels)
        for text in map(str.strip, re.split(r"[|\n]", tables[table][key]))
    ]
    weights = np.zeros((len(rows), len(labels)))
    for done in range(_PASSES):
        # Shuffled by their own words, so that adding one example leaves the others in their order.
        for _, label, own in sorted(examples, key=lambda it: blake2b(f"{done}{it[0]}".encode()).digest()):
            error = _chances(weights[own], len(own))
            error[label] -= 1
            weights[own] -= _STEP * (1 - done / _PASSES) / len(own) ** 0.5 * error
    return _Classifier(labels, rows, weights)


def _features(text: str) -> list[str]:
    known = [f"<{entry.topic.name}>" for entry in lexicon().entries if entry.topic and entry.pattern.search(text)]
    for quantity in reversed(quantities(text)):
        text = f"{text[: quantity.span.start]}{_shape(quantity)}{text[quantity.span.end :]}"
    return list(dict.fromkeys([*known, *_korean(text), *_english(text)]))


def _shape(quantity: Quantity) -> str:
    """A capital, which no normalised text holds: an age, a month's money, a large sum, a rate, or anything else."""
    if quantity.kind in (Kind.PERCENT, Kind.POINTS):
        return "R"
    if quantity.kind in (Kind.AGE, Kind.NUMBER) and 55 <= quantity.value <= 110:
        return "A" if quantity.value <= 70 else "O"
    if quantity.kind in (Kind.MONEY, Kind.NUMBER):
        return "S" if quantity.value >= (10**7 if quantity.kind is Kind.MONEY else 1000) else "M"
    return "Y" if quantity.kind is Kind.YEARS else "N"


def _korean(text: str) -> Iterator[str]:
    """People leave out spaces, so runs go across them."""
    syllables = re.sub("[^가-힣A-Z]", "", text)
    for length in range(1, _LONGEST_RUN + 1):
        yield from (syllables[at : at + length] for at in range(len(syllables) - length + 1))
    yield from (f" {start}" for start in re.findall("(?<![가-힣])[가-힣]{1,2}", text))


def _english(text: str) -> Iterator[str]:
    words = re.findall("[a-z]+|[A-Z]", text)
    yield from (*words, *(f"{it[:4]}-" for it in words), *map(" ".join, pairwise(words)))
