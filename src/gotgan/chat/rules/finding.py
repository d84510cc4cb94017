"""Finds the entry that a message asks for, or says that it is not sure.

Each candidate's signs are weighed against the others' and against there being no entry at all, which gives a
probability. A likely entry is still not the answer if the question turns on something that it does not cover.
"""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from gotgan.chat.rules.book import entries
from gotgan.chat.rules.index import index, terms
from gotgan.chat.rules.signs import Candidate, candidates
from gotgan.chat.rules.subjects import is_about_others, settled, usual_pension
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary
from gotgan.household.model import Household
from gotgan.language import normalise

SURE = 0.85  # chosen on the held-back wordings of `evals/rules/fit.py`
_WORTH_OFFERING = 0.1  # where the message names no scheme
_MOST_NEW_WORDS = 2
_OFFERED = 3
_LONGEST = 600  # characters read, from the end
_NEVER_A_RULE = {"the_plan", "on_file", "special_case", "which_is_better"}
_WHAT_IF = re.compile(r"면(?:요| ?어[떻찌][가-힣 ]{0,7})?[?. ]*$|^what if")
_A_SUM = re.compile(r"\d ?(?:[만천억]|million)|[천백]만")


class Fit(StrEnum):
    SURE = "sure"
    NEAR = "near"
    NONE = "none"


@dataclass(frozen=True)
class Match:
    fit: Fit
    score: float  # the probability that the first entry is the one, and at most half where it is not sure
    entries: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # the message's words that the first entry does not cover
    own: bool = True  # False where the question is about someone outside the household


def find(message: str, household: Household | None = None, previous: str | None = None) -> Match:
    """`previous` is the entry last answered, whose scheme a follow-up need not name again."""
    if chosen := _questions().get(_bare(normalise(message[-_LONGEST:]).text)):
        return Match(Fit.SURE, 1.0, (chosen,))
    schemes = _schemes(index().profiles[previous].wordings[0].notions) if previous in entries() else frozenset()
    reading = settled(vocabulary().read(message[-_LONGEST:]), usual_pension(household, schemes))
    if schemes and reading.known and not _schemes(reading.notions):
        reading = Reading(
            reading.text, (*reading.known, *(Word(it, "", -1) for it in sorted(schemes))), reading.unknown
        )
    ranked = likeliest(candidates(index(), reading), _weights())
    named, own = _schemes(reading.notions), not is_about_others(reading)
    if not ranked or (not named and ranked[0][0] < _WORTH_OFFERING):
        return Match(Fit.NONE, 0.0)
    chance, best = ranked[0]
    unread = tuple(dict.fromkeys(it.typed for it in best.unread if it.typed))
    if chance >= SURE and may_answer(best, reading):
        return Match(Fit.SURE, round(chance, 2), (best.entry,), unread, own)
    nearest = [it.entry for _, it in ranked if not named or named & index().profiles[it.entry].shares.keys()]
    return Match(Fit.NEAR if nearest else Fit.NONE, round(chance / 2, 2), tuple(nearest[:_OFFERED]), unread, own)


def likeliest(found: list[Candidate], weights: Mapping[str, float]) -> list[tuple[float, Candidate]]:
    """With each one's probability. That no entry answers has odds of one."""
    odds = [math.exp(sum(weights[name] * value for name, value in it.signs.items())) for it in found]
    total = 1 + sum(odds)
    return sorted(((it / total, candidate) for it, candidate in zip(odds, found, strict=True)), key=lambda it: -it[0])


def may_answer(best: Candidate, reading: Reading) -> bool:
    """Not if the question has a scheme or point that the entry lacks, several unknown words, or a bare what-if."""
    supposes = _WHAT_IF.search(reading.text) and _A_SUM.search(reading.text) and "exceed" not in reading.notions
    unread = best.signs["schemes_unread"] + best.signs["points_unread"]
    is_strange = best.signs["words_new"] >= _MOST_NEW_WORDS
    return not (supposes or is_strange) and unread < 1 and _NEVER_A_RULE.isdisjoint(it.meaning for it in best.unread)


def neighbours(entry_id: str) -> list[str]:
    profile = index().profiles[entry_id]
    likeness = index().likeness.scores(terms(profile.wordings[0]))
    others = (it for it in likeness if it != entry_id and entries()[it].topic == profile.entry.topic)
    return sorted(others, key=likeness.__getitem__, reverse=True)[:_OFFERED]


@cache
def _weights() -> dict[str, float]:
    return tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))


@cache
def _questions() -> dict[str, str]:
    return {_bare(text): it.id for it in entries().values() for text in (it.question.ko, it.question.en)}


def _schemes(notions: Iterable[str]) -> frozenset[str]:
    return frozenset(it for it in notions if vocabulary().ranks[it] is Rank.SCHEME)


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
