"""Key words recognised through one slip of the finger: 생할비, 국민연굼, retierment."""

import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.language import Span

_ENGLISH_WORD = re.compile("[a-z]{5,}")
_WORDS_IN_THEIR_OWN_RIGHT = {
    "pending",
    "sending",
    "tension",
    "sayings",
    "retired",
    "entire",
    "생활이",
    "생활기",
    "상승류",
}


def respelt(text: str) -> str:
    """A Korean slip changes one letter of one syllable, so mending it moves no span."""
    for word in lexicon().spellings:
        if word.isascii() or not any(syllable in text for syllable in word):
            continue
        letters = unicodedata.normalize("NFD", word)
        for start in range(len(text) - len(word) + 1):
            typed = text[start : start + len(word)]
            if (typed[0] == word[0] or typed[-1] == word[-1]) and _one_slip(typed, letters):
                text = text[:start] + word + text[start + len(word) :]
    return text


def english_slips(text: str) -> Iterator[tuple[Span, str]]:
    for typed in _ENGLISH_WORD.finditer(text):
        if meant := next((word for word in lexicon().spellings if _one_slip(typed[0], word)), None):
            yield Span(*typed.span()), meant


def _one_slip(typed: str, letters: str) -> bool:
    distance = OSA.distance(unicodedata.normalize("NFD", typed), letters, score_cutoff=1)
    return distance == 1 and typed not in _WORDS_IN_THEIR_OWN_RIGHT
