"""Where each number in the report leads: straight to its filing, or to a note that shows the working."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gotgan.figures import Figure, Sentence, Source, SourceKind, Unit
from gotgan.messages import Language, Text


class Piece(NamedTuple):
    words: str
    url: str | None = None  # a filing or a price series
    note: int | None = None
    hint: Text | None = None


class Links:
    """Numbers the notes in order of first use, so a template prints `notes` last."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.notes: dict[Source, int] = {}

    def piece(self, cell: Figure | Text) -> Piece:
        if isinstance(cell, Text):
            return Piece(cell[self._language])
        words, source = cell.text[self._language], cell.source
        if cell.unit in (Unit.WORDS, Unit.DATE):
            return Piece(words)
        if source.kind is SourceKind.COMPUTED:
            return Piece(words, note=self.notes.setdefault(source, len(self.notes) + 1), hint=source.note)
        return Piece(words, url=source.url, hint=source.note)

    def pieces(self, sentence: Sentence) -> Iterator[Piece]:
        text, by_words = sentence.text[self._language], dict[str, list[Figure]]()
        for figure in sentence.figures:
            by_words.setdefault(figure.text[self._language], []).append(figure)
        shown = "|".join(map(re.escape, sorted(by_words, key=len, reverse=True))) or "(?!)"
        for position, part in enumerate(re.split(rf"(?<!\d)(?<!\d[.,])({shown})(?![.,]?\d)", text)):
            if position % 2:
                # Figures that read the same are taken in the order in which they were given.
                alike = by_words[part]
                yield self.piece(alike.pop(0) if len(alike) > 1 else alike[0])
            elif part:
                yield Piece(part)
