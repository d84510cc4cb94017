"""Which of the lexicon's examples a wording is most like.

It only ever names a request or a topic. Every value still comes from the grammar.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.language import Kind, Quantity, normalise, quantities
from gotgan.language.classifier import Classifier, letter_runs

# The more that speaks against a likeness, or the more that acting on it could mislead, the higher it must be.
UNLIKELY, POSSIBLE, LIKELY, SURE = 0.1, 0.35, 0.55, 0.8


class Likeness(NamedTuple):
    table: str  # of examples.toml
    key: str
    chance: float
    unrelated: float = 0  # the chance that it is no business of this chat


def likeliest(text: str) -> Likeness:
    """`text` comes from `normalise`."""
    chances = _learnt().chances(_features(text))
    best = max(chances, key=chances.__getitem__)
    return Likeness(*best, chances[best], chances["asks", "decline"])


@cache
def _learnt() -> Classifier[tuple[str, str]]:
    tables = tomllib.loads((Path(__file__).parent / "lexicon" / "examples.toml").read_text(encoding="utf-8"))
    return Classifier(
        [
            ((table, key), text, _features(normalise(text).text))
            for table, keys in tables.items()
            for key, listed in keys.items()
            for text in map(str.strip, re.split(r"[|\n]", listed))
        ]
    )


def _features(text: str) -> list[str]:
    known = [f"<{entry.topic.name}>" for entry in lexicon().entries if entry.topic and entry.pattern.search(text)]
    for quantity in reversed(quantities(text)):
        text = f"{text[: quantity.span.start]}{_shape(quantity)}{text[quantity.span.end :]}"
    return [*known, *letter_runs(text)]


def _shape(quantity: Quantity) -> str:
    """A capital, which no normalised text holds: an age, a month's money, a large sum, a rate, or anything else."""
    if quantity.kind in (Kind.PERCENT, Kind.POINTS):
        return "R"
    if quantity.kind in (Kind.AGE, Kind.NUMBER) and 55 <= quantity.value <= 110:
        return "A" if quantity.value <= 70 else "O"
    if quantity.kind in (Kind.MONEY, Kind.NUMBER):
        return "S" if quantity.value >= (10**7 if quantity.kind is Kind.MONEY else 1000) else "M"
    return "Y" if quantity.kind is Kind.YEARS else "N"
