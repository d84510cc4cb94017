"""A what-if is run unasked only if it is put together as some labelled message was, and that one was read rightly.

Every word can be known and the whole still misread, and that happens in combinations which nobody has checked.
`evals/chat/fit.py` lists the checked ones.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

from gotgan.chat.understanding.drafts import Draft
from gotgan.chat.understanding.frames import Frame
from gotgan.chat.understanding.lexicon import lexicon

CHECKED = Path(__file__).parent / "lexicon" / "precedents.txt"

_IDLE = frozenset(
    {"filler", "asks", "unknown", "implied", "adopt", "afresh", "self", "we", "that", "employer", "pronoun", "further"}
    | {"retract", "reset", "instead", "now"}  # these work alike whatever the topic
)
_TURNS = frozenset({"negated", "both", "keep", "remove", "all", "later", "earlier", "work", "retire", "on_retiring"})
_TIMES = ("start", "end", "years", "months")
_MARKS_OF_A_TIME = frozenset({"until", "apiece", "compared", "among", "only"})
_MARKS_OF_A_SIZE = frozenset({"apiece", "compared", "origin", "among", "only", "worth", "minus"})


def constructions(drafts: Sequence[Draft], focus: Sequence[Frame]) -> set[str]:
    found = {f"{draft.frame.topic} {it}" for draft in drafts for it in _of_one(draft)}
    found |= {" & ".join(it) for it in combinations(sorted(it.frame.topic for it in drafts), 2) if _may_interact(*it)}
    return found | {f"{it.frame.topic} after {focus[-1].topic}" for it in drafts if focus and it.is_weak}


def are_checked(drafts: Sequence[Draft], focus: Sequence[Frame]) -> bool:
    return constructions(drafts, focus) <= _checked()


def _of_one(draft: Draft) -> Iterator[str]:
    """Its words, the words that turn its sense beside each of its slots, and what its numbers are marked with."""
    tags = {tag for it in draft.tokens for tag in it.tags} - _IDLE
    yield from tags
    yield from ["self with spouse"] * all(any(it.has(who) for it in draft.tokens) for who in ("self", "spouse"))
    yield "[" + " ".join(sorted(draft.frame.slots)) + "]"
    for name, value in draft.frame.slots.items():
        yield f"{name}={value.measure}{'+' * bool(value.step)}"
        yield from (f"{name}={value.measure} {it}" for it in tags & _TURNS)
        if token := value.said.token:
            marks = token.marks & (_MARKS_OF_A_TIME if name in _TIMES else _MARKS_OF_A_SIZE)
            yield from (f"{name}={value.measure} .{it}" for it in marks)


def _may_interact(*topics: str) -> bool:
    """Two settings of the plan do not, where an event takes its time or its sum from its neighbour."""
    return topics[0] == topics[1] or not all(lexicon().topics[it].field for it in topics)


@cache
def _checked() -> frozenset[str]:
    return frozenset(CHECKED.read_text(encoding="utf-8").splitlines())
