"""Where each number in the report leads: straight to its filing, or to a note that shows the working."""

from collections.abc import Iterator
from typing import NamedTuple

from gotgan.base.figures import Figure, Sentence, Source, SourceKind, Unit
from gotgan.base.messages import Language, Text
from gotgan.base.rendering.sentences import words_and_figures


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
        parts = words_and_figures(sentence, self._language)
        return (Piece(part) if isinstance(part, str) else self.piece(part) for part in parts)
