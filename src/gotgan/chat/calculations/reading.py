"""Picks the calculation that a message asks for, and works it out or asks for what is lacking."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.chat.calculations import (
    borrowing,
    homes,
    other_pensions,
    pensions,
    portions,
    premiums,
    savings,
    transfers,
    work,
)
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, is_denied, question, say
from gotgan.chat.calculations.slots import Measure, Said, assign, said_in
from gotgan.chat.rules.facts import Fact, Facts
from gotgan.chat.rules.figures import basis
from gotgan.chat.rules.finding import following
from gotgan.chat.rules.subjects import is_about_others, settled, usual_pension
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary
from gotgan.household.model import Household
from gotgan.language import Kind
from gotgan.law import InForce

# Of two that cover a message equally, the earlier is taken.
_AREAS = (portions, premiums, transfers, homes, work, pensions, other_pensions, savings, borrowing)
CALCULATIONS = tuple(it for area in _AREAS for it in area.CALCULATIONS)

_LONGEST = 600  # characters
_MOST_ARTICLES = 5
_YEARS_AHEAD = 10  # that a stated date may be
_ASKS_A_SUM = {"amount", "formula", "limit", "take_home", "life_expectancy"}
_A_BARE_HOW_MUCH = {"amount", "formula", "receive", "can"}
_ASKS_A_RULE = {"conditions", "when", "where", "why", "limit"}
_ASKS_A_RULE_WITHOUT_A_SUM = {"deadline", "exceed", "deduction", "which_is_better"}
_A_RATE = re.compile(r"몇 ?(?:프로|퍼|%)|세율|요율|비율|\brates?\b|percent")
_A_METHOD = re.compile(
    r"얼마 ?(?:부터|이[하상]|넘)|기준[이은]|커트|어떻게 (?:계산|산정|매|정해)|계산 ?(?:방법|법|식|할 ?때|에|시)"
    r"|how (?:is|are|do)"
)
_TRAILS_OFF = re.compile(  # 3억 증여하면 증여세는? Total tax owed?
    r"(?:[은는이]요?(?=\?$)|[세금료비액][은는]?요?|become|be)\?|[세금료비액][은는]요?$|what(?: is|'s| would| do| will) "
    r"|(?:^|[.!] )(?!(?:is|are|do|does|can|will|would|should|am|must|if)\b)[a-z](?:[^.?가-힣]|\.\d)*\?$"
)
_OF_THEIR_OWN = re.compile(r"(?<![가-힣])(?:제가|내가|우리|저희) .*면 [가-힣]+\??$")  # 제가 지금 죽으면 상속세는?
_A_SUM_AT_AN_AGE = re.compile(r"\d ?[세살](?:에|부터)[가-힣 ]{0,6}\d[\d만원 ]*(?:나[오올온와]|받|타)")
_USES_THE_LIMIT = re.compile(r"한도[를에]?(?:까지)? ?(?:\d[\d만원]* ?)?(?:다 |꽉|채|쓰|넣)")
_A_REASON = re.compile(r"[^\d.?]*(?:필요해서|급해서|야 ?(?:해서|돼서)|때문에|땜에|느라)")  # why, which changes no sum
_DENIED_PERIOD = re.compile(r" ?(?:이?내|안|간|동안)[가-힣 ]{0,12}없")  # 10년 내 증여 없고
_SPLIT_BETWEEN_PEOPLE = re.compile(  # 딸 부부한테, 상속세가 한 사람당
    r"(?:딸|아들|자식|자녀)네? ?(?:부부|내외)(?=한테|에게)|(?<=상속세. )(?:한 ?(?:사람|명)|1 ?인) ?당"
)
_PLAIN_QUALIFIERS = {"법정", "일반", "예상", "지역", "정기", "현금", "최종"}
_SPENT_ON = {"jeonse", "living_costs", "marriage", "car", "buy", "debt", "loan", "repay", "business", "move_house"}
# Parts of a story that change no sum.
_HARMLESS = {"look_up", "illness", "dementia", "mandatory_retirement", "homemaker", "on_file"}
_YES = re.compile(r"(?:네|예|응|ㅇㅇ|맞|그렇|그래|있|yes|yeah|it is)")
_NO = re.compile(r"(?:아니|아뇨|아닙|아님|ㄴㄴ|없|no\b)")
_NOTHING = re.compile(r"(?:없|안 ?살|none\b|nothing|zero)")


@dataclass(frozen=True)
class Worked:
    name: str
    score: float  # 1 when worked out, 0.8 when one input is asked for, 0.5 when something said could not be used
    sentence: Sentence  # the answer, or the question back if `missing` or `unread`
    missing: str | None = None
    unread: tuple[str, ...] = ()


def read(
    message: str, household: Household | None, law: InForce, earlier: Sequence[str] = (), rule: str | None = None
) -> Worked | None:
    """`earlier` is this calculation's messages so far, oldest first, which `message` may complete or amend.

    `rule` is the entry just answered, whose scheme 얼마나 받아요? need not name again.
    """
    if len(message) > _LONGEST:
        return None
    readings = [settled(_of_a_pension(vocabulary().read(it)), usual_pension(household)) for it in (*earlier, message)]
    if rule and not earlier and readings[0].notions <= _A_BARE_HOW_MUCH and not readings[0].unknown:
        readings = [following(readings[0], rule)]
    for first in reversed(range(len(readings))):
        if calculation := _asked_for(readings[first]):
            return _worked(calculation, readings[first:], household, law)
    return None


def _of_a_pension(reading: Reading) -> Reading:
    """65세에 138만원 나올 것을 당기면 is about a pension, though it names none."""
    if not _A_SUM_AT_AN_AGE.search(reading.text) or not reading.notions & {"early", "defer"}:
        return reading
    if "retire" in reading.notions or any(vocabulary().ranks[it] is Rank.SCHEME for it in reading.notions):
        return reading
    return replace(reading, known=(*reading.known, Word("pension", "", -1)))


def _asked_for(reading: Reading) -> Calculation | None:
    notions, text, said = reading.notions, reading.text, said_in(reading.text)
    has_a_sum = any(it.quantity.kind in (Kind.MONEY, Kind.NUMBER) or it.typed.endswith("등") for it in said)
    asks_a_sum = (
        notions & _ASKS_A_SUM
        or ((has_a_sum or _OF_THEIR_OWN.search(text)) and _TRAILS_OFF.search(text))
        or _asks_a_start_age(reading)
    )
    if not has_a_sum and (notions & _ASKS_A_RULE_WITHOUT_A_SUM or _A_RATE.search(text) or _A_METHOD.search(text)):
        return None
    # 혼인공제 해당 없음 states a fact, and 퇴직하면 얼마 asks for a sum, whatever else the words could ask.
    of_a_rule = notions & (_ASKS_A_RULE & {"limit"} if has_a_sum and notions & {"amount", "formula"} else _ASKS_A_RULE)
    if _USES_THE_LIMIT.search(text):
        of_a_rule -= {"limit"}
    fitting = [
        it
        for it in CALCULATIONS
        if (asks_a_sum or it.supposed)
        and any(set(needs.split()) <= notions for needs in it.needs)
        and re.search(it.cue, text)
        and (it.unprompted or assign(said, it.slots, None)[0].keys() - {"age"})
        and not of_a_rule - (_covered(it) if said or it.cue else set())
    ]
    best = min(fitting, key=lambda it: len(_uncovered(it, reading)), default=None)
    # With no sum, a word that the calculation has no place for makes it a question about the rule.
    return None if best and not has_a_sum and _uncovered(best, reading) else best


def _asks_a_start_age(reading: Reading) -> bool:
    return "occupational" in reading.notions and not reading.notions.isdisjoint(("age", "when"))


def _covered(calculation: Calculation) -> set[str]:
    return {*_HARMLESS, *calculation.covers.split(), *" ".join(calculation.needs).split()}


def _uncovered(calculation: Calculation, reading: Reading) -> list[str]:
    """Schemes and points that it has no place for, and unknown words that qualify its subject: 영농상속."""
    ranks, covered = vocabulary().ranks, _covered(calculation)
    decisive = [it for it in reading.known if ranks[it.meaning] in (Rank.SCHEME, Rank.POINT)]
    first_meanings = {it.start: it for it in reversed(decisive)}.values()  # not what a word merely implies
    reason, numerals = _A_REASON.match(reading.text), [it.quantity.span for it in said_in(reading.text)]
    words = [
        it.typed
        for it in first_meanings
        if it.meaning not in covered
        and not is_denied(reading.text, it.start, it.start + len(it.typed))
        and not (reason and it.start < reason.end() and it.meaning in _SPENT_ON)
        and not any(span.start < it.start < span.end for span in numerals)  # 마흔둘이고
    ]
    schemes = {it.start for it in decisive if ranks[it.meaning] is Rank.SCHEME}
    words += [
        it.typed
        for it in reading.unknown
        if it.typed == it.meaning and it.start + len(it.typed) in schemes and it.typed not in _PLAIN_QUALIFIERS
    ]
    words += [it[0] for it in _SPLIT_BETWEEN_PEOPLE.finditer(reading.text)]
    return list(dict.fromkeys(reversed(words)))


def _worked(
    calculation: Calculation, readings: list[Reading], household: Household | None, law: InForce
) -> Worked | None:
    own = household if not is_about_others(readings[0]) else None
    sheet = Sheet(calculation, law, None)
    worked: Worked | None = None
    for reading in readings:
        wanted: str | None = worked.missing if worked else None
        given, left = assign(_inputs(reading.text, calculation, law), calculation.slots, wanted)
        if wanted and not given and _NOTHING.match(reading.text):
            given = assign(said_in("0원 0년 0명"), [it for it in calculation.slots if it.name == wanted], wanted)[0]
        day, left = _day(reading.text, left, sheet.law.day)
        in_force = law.law.on(day).recording()
        sheet = Sheet(
            calculation,
            in_force,
            Facts(own, in_force) if own else None,
            f"{sheet.text}. {reading.text}",
            sheet.notions | reading.notions,
            sheet.given | given,
            sheet.answered | _yes_or_no(reading.text, wanted),
        )
        if day != law.day:
            sheet.note("on", Fact(day, Source.stated("message")), Unit.MONTH)
        before: Worked | None = worked
        worked = _attempt(sheet, left, _uncovered(calculation, reading))
        if before and not given and (worked.unread or worked.sentence.text == before.sentence.text):
            return None  # the message added nothing, so it is about something else
    return worked


def _inputs(text: str, calculation: Calculation, law: InForce) -> list[Said]:
    """The quantities, without a rate that only repeats the law's and a period in which nothing happened."""
    rates = [law[it] for it in calculation.quotes]
    rates += [it * (1 + law["tax.local_share"]) for it in rates]
    return [
        it
        for it in said_in(text)
        if it.value(Measure.RATE) not in rates
        and not (it.quantity.kind is Kind.YEARS and _DENIED_PERIOD.match(it.after))
    ]


def _day(text: str, left: list[Said], today: date) -> tuple[date, list[Said]]:
    """A year or month to come, which no slot took, says which law applies."""
    years = [
        it
        for it in left
        if it.quantity.kind is Kind.CALENDAR_YEAR and 0 <= it.quantity.value - today.year <= _YEARS_AHEAD
    ]
    months = [it for it in left if it.quantity.kind is Kind.CALENDAR_MONTH and 1 <= it.quantity.value <= 12]
    year = int(years[0].quantity.value) if years else today.year + bool(re.search("내년|next year", text))
    month = int(months[0].quantity.value) if months else today.month if year == today.year else 1
    if (year, month) < (today.year, today.month):
        return today, left
    day = today if (year, month) == (today.year, today.month) else date(year, month, 1)
    return day, [it for it in left if it not in (*years[:1], *months[:1])]


def _yes_or_no(text: str, wanted: str | None) -> dict[str, bool]:
    return {wanted: not _NO.match(text)} if wanted and (_YES.match(text) or _NO.match(text)) else {}


def _attempt(sheet: Sheet, left: list[Said], words: list[str]) -> Worked:
    calculation = sheet.calculation
    name, what = calculation.name, calculation.title
    if words:
        return Worked(name, 0.5, say("uncovered", what=what, words=_quoted(words)), unread=tuple(words))
    missing = None
    try:
        result = calculation.work(sheet) if calculation.work else sheet.run().statement
    except Missing as lacking:
        missing = str(lacking)
        result = say("needs", what=what, question=question(missing))
    except Cannot as refusal:
        if not refusal.by_law:
            return Worked(name, 0.5, refusal.reason, unread=(what.ko,))
        result = refusal.reason
    else:
        left = [*left, *(it for slot, it in sheet.given.items() if slot not in sheet.used)]
    if unread := [it.typed for it in left if it.quantity.kind not in calculation.aside]:
        return Worked(name, 0.5, say("unread", what=what, words=_quoted(unread)), unread=tuple(unread))
    inputs = say("inputs", inputs=Sentence.join(", ", sheet.inputs)) if sheet.inputs else None
    if missing:
        return Worked(name, 0.8, _lines(result, inputs), missing)
    aside = say("aside", words=_quoted([it.typed for it in left])) if left else None
    assumed = say("assumed", inputs=Sentence.join(", ", sheet.assumed)) if sheet.assumed else None
    read = (sheet.law.law.parameters[it].source for it in (*sheet.parameters, *sheet.law.read))
    doubts = [
        *{it.text: it for it in sheet.remarks}.values(),
        *(it.statement for it in sheet.law.caveats() if not sheet.parameters),
    ]
    return Worked(
        name, 1.0, _lines(result, inputs, aside, assumed, *doubts, basis([*dict.fromkeys(read)][:_MOST_ARTICLES]))
    )


def _quoted(words: list[str]) -> Figure:
    return Figure.of("unread", ", ".join(words), Unit.WORDS, Source.stated("message"))


def _lines(*parts: Sentence | None) -> Sentence:
    return Sentence.join("\n", filter(None, parts))
