"""The confirmation guard's reader. It knows a closed list of words, and a message with any other is no yes."""

import re
from functools import cache
from itertools import accumulate

from gotgan.language import normalise
from gotgan.prepay.reading.lexicon import forms, load

_LONGEST_WORD = 20
_TRAILS_OFF = re.compile(r"\W*\w{1,3}\s?\.{2,}\W*")  # 네...


@cache
def _vocabulary() -> tuple[dict[str, set[str]], str]:
    listed = load("consent.toml")
    marks = listed.pop("marks")
    words: dict[str, set[str]] = {}
    for part, entries in listed.items():
        for word in forms(entries):
            words.setdefault(word, set()).add(part)
    return words, marks


def consent_in(message: str) -> frozenset[str]:
    """Which of `yes` and `go` a message says, if it is an unconditional yes; otherwise neither."""
    words, marks = _vocabulary()
    text = normalise(message).text
    spaced = text.translate(dict.fromkeys(map(ord, marks), " "))
    letters = spaced.replace(" ", "")
    cuts = {0, *accumulate(map(len, spaced.split()))}
    # The parts of speech by which each stretch from the start can be read.
    readings: dict[int, set[frozenset[str]]] = {0: {frozenset()}}
    for start in range(len(letters)):
        for end in range(start + 1, min(start + _LONGEST_WORD, len(letters)) + 1) if start in readings else ():
            word = letters[start:end]
            alone = start in cuts and end in cuts
            # 그래 with 요 is a word, but 하 with 고 is not, and nor is "y" with "es".
            if word in words and (alone or not (word.isascii() or word in ("고", "어", "자"))):
                reached = {parts | {part} for parts in readings[start] for part in words[word]}
                readings.setdefault(end, set()).update(reached)
    whole = [] if _TRAILS_OFF.fullmatch(text) else readings.get(len(letters), set())
    said = [parts & {"yes", "go"} for parts in whole if "go" in parts or "beside_go" not in parts]
    return max(said, key=len, default=frozenset())
