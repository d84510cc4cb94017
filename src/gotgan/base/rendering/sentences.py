"""Finds a sentence's figures in its text, so that a page can link each to its source."""

import re
from collections.abc import Iterator

from gotgan.base.figures import Figure, Sentence
from gotgan.base.messages import Language


def words_and_figures(sentence: Sentence, language: Language) -> Iterator[str | Figure]:
    """In reading order. Figures that read alike are taken in the order in which they were given."""
    alike: dict[str, list[Figure]] = {}
    for figure in sentence.figures:
        alike.setdefault(figure.text[language], []).append(figure)
    shown = "|".join(map(re.escape, sorted(filter(None, alike), key=len, reverse=True))) or "(?!)"
    for position, part in enumerate(re.split(rf"(?<!\d)(?<!\d[.,])({shown})(?![.,]?\d)", sentence.text[language])):
        if position % 2:
            yield alike[part].pop(0) if len(alike[part]) > 1 else alike[part][0]
        elif part:
            yield part
