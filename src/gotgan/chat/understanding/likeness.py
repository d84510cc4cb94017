"""Which examples a wording is most like, where no pattern fits. It names a request or a topic, and never a value."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gotgan.base import precomputed
from gotgan.chat.understanding.tokens import Message
from gotgan.language import Kind, Quantity, Span, normalise, quantities
from gotgan.language.classifier import Classifier, letter_runs

# The more that speaks against a likeness, or the more that acting on it could mislead, the higher it must be.
UNLIKELY, POSSIBLE, LIKELY, SURE = 0.1, 0.35, 0.55, 0.8


class Likeness(NamedTuple):
    table: str  # of examples.toml
    key: str
    chance: float


def likeliest(text: str) -> Likeness:
    """`text` comes from `normalise`."""
    chances = _learnt().chances(_features(text))
    best = max(chances, key=chances.__getitem__)
    return Likeness(*best, chances[best])


def examples() -> Iterator[tuple[tuple[str, str], str]]:
    tables = precomputed.toml(Path(__file__).parent / "lexicon" / "examples.toml")
    for table, keys in tables.items():
        for key, texts in keys.items():
            yield from (((table, key), it.strip()) for it in re.split(r"[|\n]", texts))


def in_shapes(message: Message, within: Span | None = None) -> str:
    """Its text, with a capital in place of each number."""
    start, end = within or Span(0, len(message.text))
    text = message.text[:end]
    for token in reversed(message.numerals):
        if token.quantity and start <= token.span.start < end:
            text = f"{text[: token.span.start]}{_shape(token.quantity)}{text[token.span.end :]}"
    return text[start:]


@cache
def _learnt() -> Classifier[tuple[str, str]]:
    return Classifier([(label, text, _features(normalise(text).text)) for label, text in examples()])


def _features(text: str) -> list[str]:
    for quantity in reversed(quantities(text)):
        text = f"{text[: quantity.span.start]}{_shape(quantity)}{text[quantity.span.end :]}"
    return list(letter_runs(text))


def _shape(quantity: Quantity) -> str:
    """A capital, which no normalised text holds: an age, a month's money, a large sum, a rate, or anything else."""
    if quantity.kind in (Kind.PERCENT, Kind.POINTS):
        return "R"
    if quantity.kind in (Kind.AGE, Kind.NUMBER) and 55 <= quantity.value <= 110:
        return "A" if quantity.value <= 70 else "O"
    if quantity.kind in (Kind.MONEY, Kind.NUMBER):
        return "S" if quantity.value >= (10**7 if quantity.kind is Kind.MONEY else 1000) else "M"
    return "Y" if quantity.kind is Kind.YEARS else "N"
