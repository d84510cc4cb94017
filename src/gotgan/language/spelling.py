"""Known words recognised through a slip of the finger: 생할비, 국민연굼, retierment."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from gotgan.language.spans import Span

_SOUND_ALIKE = str.maketrans("\u1162\u1164\u116b\u1170", "\u1166\u1168\u116c\u116c")  # ㅐ ㅒ ㅙ ㅞ as ㅔ ㅖ ㅚ ㅚ
_LETTERS_FOR_ONE_SLIP, _LETTERS_FOR_TWO = 5, 10  # a Korean syllable is two or three letters
_ENGLISH_WORD = re.compile("[a-z]{5,}")


def _letters(word: str) -> str:
    return unicodedata.normalize("NFD", word).translate(_SOUND_ALIKE)


class Speller:
    def __init__(self, words: Iterable[str], never: Collection[str] = ()) -> None:
        """`never` lists words in their own right that are one slip from a known one: tension, for pension."""
        self._spellings = {word: _letters(word) for word in words}
        self._never = never

    def nearest(self, typed: str) -> list[str]:
        """The known words that tie for the fewest slips from a whole word. A longer word may hold more."""
        if typed in self._never:
            return []
        letters = _letters(typed)
        slips = (len(letters) >= _LETTERS_FOR_ONE_SLIP) + (len(letters) >= _LETTERS_FOR_TWO)
        near = process.extract(letters, self._spellings, scorer=OSA.distance, score_cutoff=slips)
        return [word for _, distance, word in near if distance == near[0][1]]

    def respelt(self, text: str) -> str:
        """Korean words anywhere in a text. A slip changes one letter of one syllable, so mending it moves no span."""
        for word in self._spellings:
            if word.isascii() or not any(syllable in text for syllable in word):
                continue
            for start in range(len(text) - len(word) + 1):
                typed = text[start : start + len(word)]
                if (typed[0] == word[0] or typed[-1] == word[-1]) and self._is_slip(typed, word):
                    text = text[:start] + word + text[start + len(word) :]
        return text

    def english_slips(self, text: str) -> Iterator[tuple[Span, str]]:
        for typed in _ENGLISH_WORD.finditer(text):
            if meant := next((word for word in self._spellings if self._is_slip(typed[0], word)), None):
                yield Span(*typed.span()), meant

    def _is_slip(self, typed: str, word: str) -> bool:
        near = OSA.distance(_letters(typed), self._spellings[word], score_cutoff=1) <= 1
        return near and typed != word and typed not in self._never
