"""Finds the entry that a message asks for.

An entry is a candidate when the message holds every notion of one of its wordings. It is the answer only if it also
covers what else the message says, and no other candidate does as well.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from gotgan.chat.rules.book import entries
from gotgan.chat.rules.likeness import Likeness, pairs
from gotgan.chat.rules.subjects import is_about_others, settled, usual_pension
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary
from gotgan.household.model import Household
from gotgan.language import normalise

_WEIGHT = {Rank.SCHEME: 2.0, Rank.POINT: 2.0, Rank.MANNER: 1.0, Rank.SETTING: 0.6}
_DOUBT = {Rank.SCHEME: 1.0, Rank.POINT: 1.0, Rank.MANNER: 0.3, Rank.SETTING: 0.15}  # of a notion left uncovered
_UNKNOWN_DOUBT = 0.7
_IN_THE_STORY = 0.35  # a word ahead of the question itself counts for this much
_IN_ANOTHER_WORDING, _IN_THE_ANSWER = 0.6, 0.3  # the credit for a notion that the matched wording lacks
_LEAD = 0.25  # over the next candidate
_TURNS_OF_PHRASE = {"can", "receive", "what"}
_LEAD_ON_A_WORD = 1.0
_WHAT_IF = re.compile(r"면(?:요| ?어[떻찌][가-힣 ]{0,7})?[?. ]*$|^what if")
_A_SUM = re.compile(r"\d ?(?:[만천억]|million)|[천백]만")
_OFFERED = 3
_LONGEST = 600  # characters read, from the end
_STORY_ENDS = re.compile(
    r"(?:[는은인던한신운된건]데요?|는디|[니습]다|거든요|[어아해네예에]요|래요|길래|더니|[해어라]서)[ .,!~]+(?=\S.{5})"
    r"|[.!] (?=\S.{5})"
)


class Fit(StrEnum):
    SURE = "sure"
    NEAR = "near"
    NONE = "none"


@dataclass(frozen=True)
class Match:
    fit: Fit
    score: float  # from 0.7 when sure, 0.2 to 0.6 when near, and 0 for none
    entries: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # the message's words that the first entry does not cover
    own: bool = True  # False where the question is about someone outside the household


class _Wording(NamedTuple):
    entry: str
    needs: frozenset[str]  # notions
    stems: frozenset[str]  # its words that are no notion


class _Candidate(NamedTuple):
    merit: float
    doubt: float  # under 1 is sure enough
    entry: str
    unread: tuple[str, ...]
    needs: frozenset[str]


class _Index:
    def __init__(self) -> None:
        self.wordings: list[_Wording] = []
        self.asked: dict[str, set[str]] = {}
        self.questions = {_bare(it): entry.id for entry in entries().values() for it in entry.wordings[:2]}
        documents: dict[str, list[str]] = {}
        for entry in entries().values():
            self.asked[entry.id], documents[entry.id] = set(), []
            for wording in entry.wordings:
                reading = settled(vocabulary().scan(wording.lower()))
                self.wordings.append(_wording(entry.id, reading))
                self.asked[entry.id] |= reading.notions
                documents[entry.id] += _terms(reading)
        self.likeness = Likeness(documents)


_index = cache(_Index)


def _wording(entry_id: str, reading: Reading) -> _Wording:
    """받을 수 있나요 and "what is" are how a question is put, and are needed only where nothing else is asked."""
    stems = frozenset(it.meaning for it in reading.unknown)
    telling = reading.notions - _TURNS_OF_PHRASE
    asks_more = len(stems) + len({it.start for it in reading.known if it.meaning in telling}) > 1
    return _Wording(entry_id, telling if asks_more else reading.notions - {"can"}, stems)


def find(message: str, household: Household | None = None, previous: str | None = None) -> Match:
    """`previous` is the entry last answered, whose scheme a follow-up need not name again."""
    if chosen := _index().questions.get(_bare(normalise(message[-_LONGEST:]).text)):
        return Match(Fit.SURE, 1.0, (chosen,))
    schemes = _schemes_of(previous) if previous in entries() else frozenset()
    reading = settled(vocabulary().read(message[-_LONGEST:]), usual_pension(household, schemes))
    if schemes and not _ranked(reading.notions, Rank.SCHEME):
        reading = Reading(reading.text, (*reading.known, *(Word(it, "", 0) for it in schemes)), reading.unknown)
    likeness = _index().likeness.scores(_terms(reading))
    candidates = _candidates(reading, likeness)
    own = not is_about_others(reading)
    if candidates:
        best = candidates[0]
        if best.doubt < 1 and not _is_contested(best, candidates[1:]) and not _supposes(reading):
            return Match(Fit.SURE, round(1 - 0.3 * best.doubt, 2), (best.entry,), best.unread, own)
    subjects = _ranked(reading.notions, Rank.SCHEME) or _ranked(reading.notions, Rank.POINT)
    alike = (it for it in sorted(likeness, key=likeness.__getitem__, reverse=True) if _index().asked[it] & subjects)
    nearest = tuple(dict.fromkeys([*(it.entry for it in candidates[:2]), *alike]))[:_OFFERED]
    if not candidates and not _ranked(reading.notions, Rank.SCHEME):
        return Match(Fit.NONE, 0.0)
    if not candidates:
        return Match(Fit.NEAR if nearest else Fit.NONE, 0.2 if nearest else 0.0, nearest, own=own)
    return Match(Fit.NEAR, round(max(0.6 / max(best.doubt, 1), 0.3), 2), nearest, best.unread, own)


def _is_contested(best: _Candidate, others: list[_Candidate]) -> bool:
    """By one that does as well, or nearly as well on a word that the best has no place for."""
    covered = _index().asked[best.entry] | _said_by(best.entry)[0]
    return any(best.merit - it.merit < (_LEAD if it.needs <= covered else _LEAD_ON_A_WORD) for it in others)


def _supposes(reading: Reading) -> bool:
    """A sum and a bare "what if" ask about the plan. Passing a sum asks about a rule's limit."""
    return bool(_WHAT_IF.search(reading.text) and _A_SUM.search(reading.text)) and "exceed" not in reading.notions


def neighbours(entry_id: str) -> list[str]:
    entry = entries()[entry_id]
    likeness = _index().likeness.scores([*_index().asked[entry_id], *pairs(entry.question.ko)])
    others = (it for it in likeness if it != entry_id and entries()[it].topic == entry.topic)
    return sorted(others, key=likeness.__getitem__, reverse=True)[:_OFFERED]


def _candidates(reading: Reading, likeness: dict[str, float]) -> list[_Candidate]:
    notions, unspaced = reading.notions, reading.text.replace(" ", "")
    question_from = max((it.end() for it in _STORY_ENDS.finditer(reading.text)), default=0)
    most_alike = max(likeness.values(), default=1.0)
    best: dict[str, _Candidate] = {}
    for wording in _index().wordings:
        if wording.needs <= notions and all(stem in unspaced for stem in wording.stems):
            it = _weighed(wording, reading, question_from)
            it = it._replace(merit=it.merit + likeness.get(it.entry, 0) / most_alike)
            best[it.entry] = max(it, best.get(it.entry, it))
    return sorted(best.values(), reverse=True)


def _weighed(wording: _Wording, reading: Reading, question_from: int) -> _Candidate:
    ranks, asked = vocabulary().ranks, _index().asked[wording.entry]
    answered, text = _said_by(wording.entry)
    others = reading.notions - wording.needs
    matched = _weight(wording.needs) + _WEIGHT[Rank.POINT] * len(wording.stems)
    merit = (
        matched + _IN_ANOTHER_WORDING * _weight(others & asked) + _IN_THE_ANSWER * _weight(others & answered - asked)
    )
    left = [(it, _DOUBT[ranks[it.meaning]]) for it in reading.known if it.meaning in others - asked - answered]
    # The more exactly a wording pins the question down, the less a stray word can change it.
    points = len(_ranked(wording.needs, Rank.POINT)) + len(wording.stems)
    stray = _UNKNOWN_DOUBT / points if points else 1.0
    left += [(it, stray) for it in reading.unknown if it.meaning not in text]
    doubts = {it.meaning: doubt * (_IN_THE_STORY if it.start < question_from else 1) for it, doubt in left}
    doubt = sum(doubts.values())
    unread = tuple(dict.fromkeys(it.typed for it, _ in left if it.typed))
    return _Candidate(merit - doubt, doubt, wording.entry, unread, wording.needs)


@cache
def _said_by(entry_id: str) -> tuple[frozenset[str], str]:
    """The notions of an entry's answer, and all its text."""
    entry = entries()[entry_id]
    answer = re.sub(
        r"\{.*?\}", " ", f"{entry.verdict.ko} {entry.detail.ko} {entry.verdict.en} {entry.detail.en}"
    ).lower()
    return settled(vocabulary().scan(answer)).notions, " ".join((answer, *entry.wordings)).lower()


def _schemes_of(entry_id: str) -> frozenset[str]:
    return _ranked(settled(vocabulary().scan(entries()[entry_id].question.ko.lower())).notions, Rank.SCHEME)


def _ranked(notions: Iterable[str], rank: Rank) -> frozenset[str]:
    return frozenset(it for it in notions if vocabulary().ranks[it] is rank)


def _weight(notions: Iterable[str]) -> float:
    return sum(_WEIGHT[vocabulary().ranks[it]] for it in sorted(notions))


def _terms(reading: Reading) -> list[str]:
    return [*reading.notions, *pairs(reading.text)]


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
