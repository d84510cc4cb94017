"""Places in a text, and a normal form that remembers where each of its characters came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

# A syllable typed as separate letters (macOS does this) is one piece; so is a run of white space.
_PIECE = re.compile(r"[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|\s+|.", re.DOTALL)
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("∼〜", "~") | dict.fromkeys("’‘", "'") | {"⁄": "/"}
)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Normalised:
    text: str
    _origins: Sequence[tuple[int, int]]

    def original(self, span: Span) -> Span:
        """Where a non-empty span of `text` lies in what was typed."""
        return Span(self._origins[span.start][0], self._origins[span.end - 1][1])


def normalise(typed: str) -> Normalised:
    """Lower case, composed syllables, ordinary digits and signs, single spaces, and nothing invisible."""
    characters: list[str] = []
    origins: list[tuple[int, int]] = []
    for piece in _PIECE.finditer(typed):
        for character in _plain(piece[0]):
            if character != " " or characters[-1:] != [" "]:
                characters.append(character)
                origins.append(piece.span())
    return Normalised("".join(characters), origins)


def _plain(piece: str) -> str:
    if piece.isspace():
        return " "
    if "가" <= piece <= "힣" or "ㄱ" <= piece <= "ㅣ":  # NFKC would turn ㅋㅋ and ㅇㅇ into other letters
        return piece
    if piece.isdecimal():
        return str(int(piece))
    if unicodedata.category(piece[0]) in ("Cf", "Cc", "Cs"):
        return ""
    return unicodedata.normalize("NFKC", piece).lower().translate(_LOOKALIKES)
