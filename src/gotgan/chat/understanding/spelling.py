"""The chat's key words, for the speller."""

from functools import cache

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.language.spelling import Speller

_REAL_WORDS = {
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


@cache
def speller() -> Speller:
    return Speller(lexicon().spellings, _REAL_WORDS)
