"""Picks the calculation that a message asks for, and works it out or asks for what is lacking."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.chat.calculations import borrowing
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Said, assign, said_in
from gotgan.chat.rules.facts import Facts
from gotgan.chat.rules.figures import basis
from gotgan.chat.rules.subjects import is_about_others, settled, usual_pension
from gotgan.chat.rules.words import Rank, Reading, vocabulary
from gotgan.household.model import Household
from gotgan.language import Kind
from gotgan.law import InForce

CALCULATIONS = (*borrowing.CALCULATIONS,)

_LONGEST = 600  # characters
_MOST_ARTICLES = 6
_ASKS_A_SUM = {"amount", "formula", "limit"}
_ASKS_A_RULE = {"threshold", "conditions", "deadline", "when", "where", "why", "limit", "formula"}
_YES = re.compile(r"(?:네|예|응|ㅇㅇ|맞|그렇|그래|yes|yeah|it is)")
_NO = re.compile(r"(?:아니|아뇨|아닙|아님|ㄴㄴ|없|no\b)")
_NOTHING = re.compile(r"(?:없|안 ?살|none\b|nothing|zero)")


@dataclass(frozen=True)
class Worked:
    name: str
    score: float  # 1 when worked out, 0.8 when one input is asked for, 0.5 when something said could not be used
    sentence: Sentence  # the answer, or the question back if `missing` or `unread`
    missing: str | None = None
    unread: tuple[str, ...] = ()


def read(message: str, household: Household | None, law: InForce, earlier: Sequence[str] = ()) -> Worked | None:
    """`earlier` is this calculation's messages so far, oldest first, which `message` may complete or amend."""
    if len(message) > _LONGEST:
        return None
    readings = [settled(vocabulary().read(it), usual_pension(household)) for it in (*earlier, message)]
    for first in reversed(range(len(readings))):
        if calculation := _asked_for(readings[first]):
            return _worked(calculation, readings[first:], household, law)
    return None


def _asked_for(reading: Reading) -> Calculation | None:
    notions, has_quantity = reading.notions, bool(said_in(reading.text))
    if not notions & _ASKS_A_SUM and not (
        has_quantity and re.search(r"(?:[은는]요?|[세금]|become|be)\?$", reading.text)
    ):
        return None
    fitting = [
        it
        for it in CALCULATIONS
        if any(set(needs.split()) <= notions for needs in it.needs)
        and re.search(it.cue, reading.text)
        and (has_quantity or it.unprompted)
        and not (
            notions & _ASKS_A_RULE - _covered(it) - ({"threshold", "deadline", "formula"} if has_quantity else set())
        )
    ]
    return min(fitting, key=lambda it: len(_uncovered(it, reading)), default=None)


def _covered(calculation: Calculation) -> set[str]:
    return {*calculation.covers.split(), *" ".join(calculation.needs).split()}


def _uncovered(calculation: Calculation, reading: Reading) -> list[str]:
    ranks, covered = vocabulary().ranks, _covered(calculation)
    decisive = (it for it in reading.known if ranks[it.meaning] in (Rank.SCHEME, Rank.POINT))
    return list(dict.fromkeys(it.typed for it in decisive if it.meaning not in covered))


def _worked(
    calculation: Calculation, readings: list[Reading], household: Household | None, law: InForce
) -> Worked | None:
    facts = Facts(household, law) if household and not is_about_others(readings[0]) else None
    sheet = Sheet(calculation, law, facts)
    worked: Worked | None = None
    for reading in readings:
        wanted = worked.missing if worked else None
        said = said_in(reading.text) or (said_in("0원 0년 0명") if wanted and _NOTHING.match(reading.text) else [])
        given, left = assign(said, calculation.slots, wanted)
        answered = _yes_or_no(reading.text, wanted)
        if not said_in(reading.text):
            given, left = {name: it for name, it in given.items() if name == wanted}, []
        sheet = Sheet(
            calculation,
            law.recording(),
            facts,
            f"{sheet.text}. {reading.text}",
            sheet.notions | reading.notions,
            sheet.given | given,
            sheet.answered | answered,
        )
        before, worked = worked, _attempt(sheet, left, _uncovered(calculation, reading))
        if before and not given and (worked.unread or worked.sentence.text == before.sentence.text):
            return None  # the message added nothing, so it is about something else
    return worked


def _yes_or_no(text: str, wanted: str | None) -> dict[str, bool]:
    if wanted and f"flag.{wanted}.yes" in say.text and (_YES.match(text) or _NO.match(text)):
        return {wanted: not _NO.match(text)}
    return {}


def _attempt(sheet: Sheet, left: list[Said], words: list[str]) -> Worked:
    name = sheet.calculation.name
    if words:
        return Worked(name, 0.5, say("uncovered", what=say(f"name.{name}"), words=_quoted(words)), unread=tuple(words))
    unread = [it.typed for it in left if not _is_today(it, sheet.law)]
    try:
        result = sheet.calculation.work(sheet)
    except Missing as lacking:
        if not unread:
            slot = str(lacking)
            return Worked(
                name,
                0.8,
                _lines(say("needs", what=say(f"name.{name}"), question=say(f"ask.{slot}")), _inputs(sheet)),
                slot,
            )
    except Cannot as refusal:
        result = refusal.reason
    else:
        unread += [
            it.typed for slot, it in sheet.given.items() if slot not in sheet.used and not _is_today(it, sheet.law)
        ]
    if unread:
        return Worked(name, 0.5, say("unread", what=say(f"name.{name}"), words=_quoted(unread)), unread=tuple(unread))
    assumed = say("assumed", inputs=Sentence.join(", ", sheet.assumed)) if sheet.assumed else None
    articles = list(dict.fromkeys(sheet.law.law.parameters[it].source for it in sheet.law.read))[:_MOST_ARTICLES]
    doubts = (it.statement for it in sheet.law.caveats())
    return Worked(name, 1.0, _lines(result, _inputs(sheet), assumed, basis(articles), *doubts))


def _is_today(said: Said, law: InForce) -> bool:
    """Naming this year or month changes nothing."""
    now = {Kind.CALENDAR_YEAR: law.day.year, Kind.CALENDAR_MONTH: law.day.month}
    return now.get(said.quantity.kind) == said.quantity.value


def _inputs(sheet: Sheet) -> Sentence | None:
    return say("inputs", inputs=Sentence.join(", ", sheet.inputs)) if sheet.inputs else None


def _quoted(words: list[str]) -> Figure:
    return Figure.of("unread", ", ".join(words), Unit.WORDS, Source.stated("message"))


def _lines(*parts: Sentence | None) -> Sentence:
    return Sentence.join("\n", filter(None, parts))
