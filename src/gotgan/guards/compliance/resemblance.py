"""Catches paraphrases that no pattern foresaw, by their likeness to the labelled sentences in `examples/`.

A logistic regression over letter sequences and the rules' own vocabulary. It is fitted on first use, in a fixed order,
so it has no stored weights to drift from its examples: to teach it, add a line to a file.
"""

import functools
import math
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path

from gotgan.base.messages import Language
from gotgan.guards.compliance.patterns import compiled, read_rules

LAWFUL = "lawful"
THRESHOLD = 0.72
_FEWEST_WORDS = {Language.KO: 3, Language.EN: 5}  # a fragment resembles everything
_PRESUMPTION = 2.0  # of lawfulness, in log-odds: an unfamiliar sentence passes
_PASSES, _STEP = 10, 1.0
_CONCEPT_WEIGHT = 1.5
_CONCEPTS = {
    "words": ("certain", "never", "move", "market", "future", "gain", "principal", "loss", "risky", "protected", "ours",
              "we", "give", "sign_up", "do", "buy", "now", "family", "papers", "rivals", "better", "company", "famous"),
    "stance": ("negation", "reassurance", "warning", "hedge"),
}  # fmt: skip

_Vector = dict[str, float]


@functools.cache
def _concepts(language: Language) -> list[tuple[str, re.Pattern[str]]]:
    known = ((name, read_rules(file)[language].get(name)) for file, names in _CONCEPTS.items() for name in names)
    return [(name, compiled(source, language)) for name, source in known if source]


def _language(sentence: str) -> Language:
    return Language.KO if len(re.findall("[가-힣]", sentence)) * 4 > len(sentence) else Language.EN


def _vector(sentence: str) -> _Vector:
    language = _language(sentence)
    words = re.findall(r"[\w%']+", re.sub(r"\d[\d,.]*", "0", sentence.lower()))
    if language is Language.KO:
        letters = f" {' '.join(words)}$"
        pieces = [letters[at : at + size] for size in (2, 3) for at in range(len(letters) - size + 1)]
    else:
        pieces = [*words, *map(" ".join, pairwise(words))]
    concepts = [f"<{name}>" for name, pattern in _concepts(language) if pattern.search(sentence)]
    vector = dict.fromkeys([*pieces, *map("".join, combinations(concepts, 2))], 1.0)
    vector |= dict.fromkeys(concepts, _CONCEPT_WEIGHT)
    length = math.hypot(*vector.values())
    return {feature: value / length for feature, value in vector.items()}


@dataclass(frozen=True)
class _Fit:
    weights: _Vector
    profiles: dict[str, _Vector]  # the summed vector of each rule's examples, to name the rule


def _dot(vector: _Vector, weights: _Vector) -> float:
    return sum(value * weights.get(feature, 0) for feature, value in vector.items())


def _chance(vector: _Vector, weights: _Vector) -> float:
    return 1 / (1 + math.exp(_PRESUMPTION - _dot(vector, weights)))


def _examples() -> list[tuple[str, str]]:
    files = sorted(Path(__file__).with_name("examples").glob("*.txt"))
    return [(file.stem, line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


@functools.cache
def _fit() -> _Fit:
    labelled = [(rule, _vector(sentence)) for rule, sentence in _examples()]
    weights: _Vector = defaultdict(float)
    order = random.Random(0)
    for _ in range(_PASSES):
        order.shuffle(labelled)
        for rule, vector in labelled:
            step = _STEP * ((rule != LAWFUL) - _chance(vector, weights))
            for feature, value in vector.items():
                weights[feature] += step * value
    profiles: dict[str, _Vector] = defaultdict(lambda: defaultdict(float))
    for rule, vector in labelled:
        if rule != LAWFUL:
            for feature, value in vector.items():
                profiles[rule][feature] += value
    return _Fit(dict(weights), profiles)


def resembled_rule(sentence: str) -> str | None:
    """The rule whose examples the sentence is most like, if it is clearly more like them than like lawful ones."""
    if len(sentence.split()) < _FEWEST_WORDS[_language(sentence)]:
        return None
    vector, fit = _vector(sentence), _fit()
    if _chance(vector, fit.weights) < THRESHOLD:
        return None
    return max(
        fit.profiles, key=lambda rule: _dot(vector, fit.profiles[rule]) / math.hypot(*fit.profiles[rule].values())
    )
