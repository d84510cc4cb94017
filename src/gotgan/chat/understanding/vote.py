"""Which kind of answer a message asks for, as chances. `evals/chat/fit.py` fits the weights to labelled messages."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import in_shapes
from gotgan.chat.understanding.model import AnswerKind
from gotgan.chat.understanding.tokens import Message
from gotgan.language.classifier import letter_runs

KINDS = (*(it.value for it in AnswerKind), "unrelated", "small_talk")
WEIGHTS = Path(__file__).parent / "lexicon" / "vote.npy"  # one row for each hash of a feature, in `UNIT`s
ROWS, UNIT = 2**16, 1 / 8

_OF_ONE_HOUSEHOLD = frozenset({"owned", "owed", "held", "unknown", "filler"})
_SIGNS = (
    *("verdict", "compute", "inquires", "threshold", "must", "threshold_passed", "amount", "question", "weighs"),
    *("on_file", "not_a_lookup", "spent", "elsewhere", "seeks", "why", "request", "counsel", "of_the_law"),
)
_REQUESTS = ("question", "weighing", "overview", "enquiry", "total", "attribute")
_LONGEST_ENDING = 6  # syllables
_GRAMMAR_COUNTS = 2  # times as much as a run of letters, of which there are many more


def vote_on(message: Message) -> dict[str, float]:
    rows, sizes = features(message)
    scores = sizes @ _weights()[rows] * UNIT
    odds = np.exp(scores - scores.max())
    return dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True))


def features(message: Message) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the weights, and how much each counts."""
    sizes = dict.fromkeys(_of_the_letters(message), 1) | dict.fromkeys(_of_the_grammar(message), _GRAMMAR_COUNTS)
    counted = np.array(list(sizes.values()), float)
    return np.array([crc32(it.encode()) % ROWS for it in sizes]), counted / np.linalg.norm(counted)


def _of_the_letters(message: Message) -> Iterator[str]:
    """The clause that asks counts a second time, since the story before it can be the same for any kind."""
    asked = in_shapes(message, message.asking.span)
    yield from letter_runs(in_shapes(message))
    yield from (f">{it}" for it in letter_runs(asked))
    syllables = re.sub("[^가-힣]", "", asked).removesuffix("요")
    yield from (f"{syllables[-length:]}$" for length in range(2, min(len(syllables), _LONGEST_ENDING) + 1))
    yield from (f"^{it}" for it in re.findall(r"^\W*([a-z]+ [a-z]+)", asked))


def _of_the_grammar(message: Message) -> Iterator[str]:
    yield "#always"
    signs = [it for it in _SIGNS if message.sign(it)]
    shape = f"{message.supposes}{min(len(message.numerals), 2)}"
    yield from (f"#{it}{with_}" for it in (*signs, "") for with_ in ("", shape, f"L{message.has('legal')}"))
    yield from (f"#{table}.{key}" for table in _REQUESTS for key in lexicon().matching(table, message.text))
    yield from (f"#mood.{it}" for it in sorted(message.asking.moods))
    for token in message.tokens:
        place = ">" if token.clause is message.asking else "?" if token.clause.supposed else ""
        yield from (f"#{place}:{tag}" for tag in sorted(token.tags - _OF_ONE_HOUSEHOLD))


@cache
def _weights() -> np.ndarray:
    weights: np.ndarray = np.load(WEIGHTS)
    return weights
