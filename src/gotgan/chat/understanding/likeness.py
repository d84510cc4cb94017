"""The router's own vote: which examples a wording is most like. It names a request or a topic, and never a value."""

import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gotgan.chat.understanding.model import AnswerKind, SmallTalk
from gotgan.language import Kind, Quantity, normalise, quantities
from gotgan.language.classifier import Classifier, letter_runs

# The more that speaks against a likeness, or the more that acting on it could mislead, the higher it must be.
UNLIKELY, POSSIBLE, LIKELY, SURE = 0.1, 0.35, 0.55, 0.8


class Likeness(NamedTuple):
    table: str  # of examples.toml
    key: str
    chance: float
    kinds: Counter[str]  # the chance of each `AnswerKind`, of `small_talk` and of `decline`


def likeliest(text: str) -> Likeness:
    """`text` comes from `normalise`."""
    chances, kinds = _learnt().chances(_features(text)), Counter[str]()
    for label, chance in chances.items():
        kinds[_kind_of(label)] += chance  # type: ignore[assignment]
    best = max(chances, key=chances.__getitem__)
    return Likeness(*best, chances[best], kinds)


@cache
def _kind_of(label: tuple[str, str]) -> str:
    table, key = label
    if table == "asks" and key in (*AnswerKind, "decline"):
        return key
    if table == "asks" and key in tuple(SmallTalk):
        return "small_talk"
    return AnswerKind.ADVICE if key.startswith(("weigh", "show_levers", "show_strategy")) else AnswerKind.SCENARIO


@cache
def _learnt() -> Classifier[tuple[str, str]]:
    tables = tomllib.loads((Path(__file__).parent / "lexicon" / "examples.toml").read_text(encoding="utf-8"))
    return Classifier(
        [
            ((table, key), text, _features(normalise(text).text))
            for table, keys in tables.items()
            for key, examples in keys.items()
            for text in map(str.strip, re.split(r"[|\n]", examples))
        ]
    )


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
