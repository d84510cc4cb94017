"""Works out the calculation that a message asks for, or asks for what is lacking, or says what it would leave out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce
from operator import or_

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.base.precomputed import regex
from gotgan.chat.calculations import account, fields, timing, whose
from gotgan.chat.calculations.choosing import asked_for, has_a_sum, is_of_their_own, of_a_pension, of_a_property
from gotgan.chat.calculations.naming import meant
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, question, say
from gotgan.chat.calculations.slots import Measure, Said, assign, pattern, respelt, said_in
from gotgan.chat.calculations.wanted import headline, wanted_in
from gotgan.chat.rules.facts import Fact, Facts
from gotgan.chat.rules.figures import basis
from gotgan.chat.rules.finding import following
from gotgan.chat.rules.subjects import settled, usual_pension
from gotgan.chat.rules.words import Reading, vocabulary
from gotgan.household.model import Household, Role
from gotgan.language import Kind
from gotgan.law import InForce

_GO_ON = "go_on"  # what is missing is a yes to leaving some words out
_LONGEST = 600  # characters
_MOST_ARTICLES = 5
_ALIKE = (  # worked out from the same amounts
    {"acquisition_tax", "broker_fee"},
    {"gains_tax", "broker_fee"},
    {"property_tax", "comprehensive_tax", "holding_tax"},
    {"health_premium", "national_pension"},
    {"early", "defer"},
)
_TAXED_AFTER_DEDUCTIONS = {"inheritance-tax", "couple-inheritance-tax", "gift-tax", "capital-gains-tax"}
_A_BARE_HOW_MUCH = {"amount", "formula", "receive", "can"}
_DENIED_PERIOD = regex(r" ?(?:이?내|안|간|동안)[가-힣 ]{0,12}없")  # 10년 내 증여 없고
_A_STATED_BASE = regex(  # an amount that the deductions have already been taken from
    r"(?:과세 ?표준|과표|tax base|taxable (?:base|estate|gift|amount))(?:[이가은는]| of| is| was| comes to)? ?\d"
    r"|[\d억천만원] ?[이가의]? ?(?:과세 ?표준|과표)(?![은는이가]? ?얼마|[이과랑하])"
    r"|공제[를는]? ?(?:다|모두|전부|할 ?거 다) ?(?:빼|뺀|제하|받|하)[가-힣 ]{0,6}\d[\d.,억천백만원 ]*[이가]? ?남"
    r"|공제 ?(?:후|뒤)[의에]? ?(?:금액[이은]? ?)?\d|after (?:all )?(?:the )?deductions,? (?:is |of )\d"
)
_NOT_AS_STORED = regex(r"세후|실수령|[떼빼]고|만기까지|끝까지|after tax|take.home|over the life")
_YES = regex(r"(?:네|넵|예|응|ㅇㅇ|맞|그렇|그래|있|좋|빼고|yes|yeah|ok|sure|it is)")
_NO = regex(r"(?:아니|아뇨|아닙|아님|ㄴㄴ|없|no\b)")
_NOTHING = regex(r"(?:없|안 ?살|none\b|nothing|zero)")


@dataclass(frozen=True)
class Worked:
    name: str
    score: float  # 1 when every input is there, 0.8 when one is asked for, 0.5 when something said could not be used
    sentence: Sentence  # the answer, or the question back if `missing` or `unread`
    missing: str | None = None
    unread: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # the words that a yes would set aside
    of_their_own: bool = False  # it asks about something on file
    beyond_the_file: bool = False  # and for a figure that looking it up would not give


def read(
    message: str, household: Household | None, law: InForce, earlier: Sequence[str] = (), rule: str | None = None
) -> Worked | None:
    """`earlier` is this calculation's messages so far, oldest first, which `message` may complete or amend.

    `rule` is the entry just answered, whose scheme 얼마나 받아요? need not name again.
    """
    if len(message) > _LONGEST:
        return None
    readings = [of_a_property(of_a_pension(_reading(it, law.day)), household) for it in (*earlier, message)]
    readings = [settled(it, usual_pension(household)) for it in readings]
    if rule and not earlier and readings[0].notions <= _A_BARE_HOW_MUCH and not readings[0].unknown:
        readings = [following(readings[0], rule)]
    calculation, first, turned_at = None, 0, 0
    for turn, reading in enumerate(readings):
        if calculation and (turned := _turned(readings[first], reading)) and (found := asked_for(turned[0], household)):
            calculation, readings[first], readings[turn] = found, *turned
            turned_at = turn
        elif calculation and _opens_with_a_label(reading, calculation):
            continue
        elif found := asked_for(reading, household):
            calculation, first = found, turn
    return _worked(calculation, readings[first:], household, law, turned_at - first) if calculation else None


def _turned(asked: Reading, then: Reading) -> tuple[Reading, Reading] | None:
    """복비는요? after 5억 집 취득세 얼마 asks the same of another thing. Gives both messages, with that word moved."""
    words = {it.start: it for it in reversed(then.known)}.values()
    for alike in _ALIKE:
        old = next((it for it in asked.known if it.meaning in alike and it.typed), None)
        new = next((it for it in words if it.meaning in alike), None)
        if old and new and new.meaning not in asked.notions and len(words) <= 2 and len(said_in(then.text)) <= 1:
            texts = (asked.text.replace(old.typed, new.typed), then.text.replace(new.typed, ""))
            usual = "occupational" if "occupational" in asked.notions else "national_pension"
            first, second = (settled(of_a_pension(vocabulary().scan(it)), usual) for it in texts)
            return first, second
    return None


def _opens_with_a_label(reading: Reading, calculation: Calculation) -> bool:
    labels = fields.of(calculation.name).long_labels
    return bool(labels and pattern(labels).match(reading.text))


def _reading(message: str, today: date) -> Reading:
    reading = vocabulary().read(message)
    return reading if (text := respelt(reading.text, today)) == reading.text else vocabulary().scan(text)


def _worked(
    calculation: Calculation, readings: list[Reading], household: Household | None, law: InForce, turned_at: int
) -> Worked | None:
    sheet, role = Sheet(calculation, law, None), whose.subject(readings[0], calculation.parties)
    is_own = is_of_their_own(calculation, readings[0], household)
    born = _born(household, role) if calculation.dated and (is_own or not has_a_sum(readings[0].text)) else None
    worked: Worked | None = None
    agreed: set[str] = set()
    labels = fields.of(calculation.name).long_labels
    for turn, reading in enumerate(readings):
        wanted: str | None = worked.missing if worked else None
        said, day = _inputs(reading.text, calculation, law, household), sheet.law.day
        if born and not wanted and (then := timing.of_their_life(said, law.day, born)):
            day, said = then[0], [it for it in said if it is not then[1]]
        given, left = assign(said, calculation.slots, wanted)
        if wanted and not given and _NOTHING.match(reading.text):
            given = assign(said_in("0원 0년 0명"), [it for it in calculation.slots if it.name == wanted], wanted)[0]
        answer = _yes_or_no(reading.text, wanted)
        if worked and answer.get(_GO_ON):
            agreed.update(worked.left_out)
        if turn and (named := whose.subject(reading, calculation.parties)) is not Role.SELF:
            role = role and named  # 아내는요?
        day, left = timing.of_the_calendar(reading.text, left, law.day, day)
        in_force = law.law.on(day).recording()
        if not wanted and _turns_to_another_row(sheet, reading.text):
            sheet = replace(sheet, given={}, answered={})  # the price said of one is not the other's
        sheet = Sheet(
            calculation,
            in_force,
            Facts(household, in_force) if household and role else None,
            f"{sheet.text}. {pattern(labels).sub(' ', reading.text) if labels else reading.text}",
            sheet.notions | reading.notions,
            sheet.given | given,
            sheet.answered | answer,
            role or Role.SELF,
            (*sheet.messages, reading.text),
        )
        if day != law.day:
            sheet.note("on", Fact(day, Source.stated("message")), Unit.MONTH)
        before: Worked | None = worked
        worked = _attempt(sheet, left, readings[: turn + 1], agreed)
        if before and turn != turned_at and not (given or answer.get(wanted or "")):
            is_new = worked.unread or not set(worked.left_out) <= set(before.left_out)
            if (is_new and not wanted) or worked.unread or worked.sentence.text == before.sentence.text:
                return None  # the message added nothing, so it is about something else
    is_beyond = is_own and _is_beyond_the_file(calculation, readings[0], household)
    return worked and replace(worked, of_their_own=is_own, beyond_the_file=is_beyond and not worked.missing)


def _is_beyond_the_file(calculation: Calculation, reading: Reading, household: Household | None) -> bool:
    """The months on file hold take-home pay, but only the whole household's."""
    if household and household.cashflow and calculation.name == "take-home-pay":
        earners = sum(bool(it.gross_monthly_income) for it in household.members or ())
        if earners < 2 or re.search("우리|저희|부부|\\b(?:we|our)\\b", reading.text):
            return False
    return bool(_NOT_AS_STORED.search(reading.text))


def _born(household: Household | None, role: Role | None) -> date | None:
    return member.born(household.as_of) if household and role and (member := household.member(role)) else None


def _turns_to_another_row(sheet: Sheet, text: str) -> bool:
    if not (sheet.about and sheet.facts and sheet.calculation.rows):
        return False
    before = {place for _, place in sheet.about.source.rows()}
    return any(before.isdisjoint(it.rows) for it in meant(sheet.facts.household, sheet.calculation.rows, text))


def _inputs(text: str, calculation: Calculation, law: InForce, household: Household | None) -> list[Said]:
    """Without a rate that only repeats the law's, a period in which nothing happened, and part of a name (600평)."""
    names = [it.name for it in household.properties or ()] if household and calculation.rows else []
    rates = [law[it] for it in calculation.quotes]
    rates += [it * (1 + law["tax.local_share"]) for it in rates]
    return [
        it
        for it in said_in(text, fields.of(calculation.name).long_labels)
        if it.value(Measure.RATE) not in rates
        and not (it.quantity.kind is Kind.YEARS and _DENIED_PERIOD.match(it.after))
        and not (it.quantity.kind is Kind.COUNT and any(it.typed in name.split() for name in names))
    ]


def _yes_or_no(text: str, wanted: str | None) -> dict[str, bool]:
    return {wanted: not _NO.match(text)} if wanted and (_YES.match(text) or _NO.match(text)) else {}


def _attempt(sheet: Sheet, left: list[Said], readings: Sequence[Reading], agreed: set[str]) -> Worked:
    calculation = sheet.calculation
    name, what, household = calculation.name, calculation.title, sheet.facts.household if sheet.facts else None
    if name in _TAXED_AFTER_DEDUCTIONS and _A_STATED_BASE.search(sheet.text):
        return Worked(name, 0.8, say("cannot.from_a_base"), unread=(what.ko,))
    unusable = (it for each in readings for it in account.unusable(calculation, each, household))
    if words := tuple(it for it in unusable if it not in agreed):
        return Worked(name, 0.5, say("uncovered", what=what, words=_quoted(words)), _GO_ON, words, words)
    missing, opening, words = None, None, ()
    try:
        result = calculation.work(sheet) if calculation.work else sheet.run().statement
    except Missing as lacking:
        missing = lacking.name
        result = say("needs", what=what, question=lacking.asked or question(missing))
    except Cannot as refusal:
        if not refusal.by_law:
            return Worked(name, 0.5, refusal.reason, unread=(what.ko,))
        result = refusal.reason
    else:
        opening, lacks, span = headline(sheet, reduce(or_, (wanted_in(it.text) for it in readings)), left)
        left = [it for it in left if it is not span]
        left += [it for slot, it in sheet.given.items() if slot not in sheet.used | sheet.idle]
        sheet.asked_in.update(lacks)
        words = (*lacks, *(word for it in readings for word in account.unused(sheet, it)))
    if unread := tuple(it.typed for it in left if not _is_aside(it, sheet)):
        return Worked(name, 0.5, say("unread", what=what, words=_quoted(unread)), unread=unread)
    inputs = _restated(sheet)
    if missing:
        return Worked(name, 0.8, _lines(result, inputs), missing)
    if words := tuple(it for it in words if it not in agreed):
        return Worked(name, 1.0, _lines(say("proposal", what=what, words=_quoted(words)), inputs), _GO_ON, (), words)
    without = say("without", words=_quoted(sorted(agreed))) if agreed else None
    left += [it for slot, it in sheet.given.items() if slot in sheet.idle]
    answer = Sentence.join(" ", filter(None, (without, opening, result)))
    return Worked(name, 1.0, _answer(sheet, answer, inputs, [it.typed for it in left]))


def _restated(sheet: Sheet) -> Sentence | None:
    def listed(key: str, lines: list[Sentence], **more: Figure) -> Sentence | None:
        return say(key, inputs=Sentence.join(", ", {it.text: it for it in lines}.values()), **more) if lines else None

    on_file = listed("of_rows", sheet.on_file, names=sheet.about) if sheet.about else listed("on_file", sheet.on_file)
    return _lines(listed("inputs", sheet.inputs), on_file) if sheet.inputs or on_file else None


def _is_aside(said: Said, sheet: Sheet) -> bool:
    """A child's age is seldom told for nothing, nor is another age than the one that the facts on file are of."""
    kind, value = said.quantity.kind, said.quantity.value
    if kind is Kind.AGE and value < sheet.law.law.on(sheet.law.day)["transfers.adult_age"]:
        return False
    is_of_another_time = kind is Kind.AGE and sheet.rows_read and sheet.person and abs(sheet.person.age - value) > 1
    return kind in sheet.calculation.aside and not is_of_another_time


def _answer(sheet: Sheet, result: Sentence, inputs: Sentence | None, left: list[str]) -> Sentence:
    aside = say("aside", words=_quoted(left)) if left else None
    assumed = say("assumed", inputs=Sentence.join(", ", sheet.assumed)) if sheet.assumed else None
    read = (sheet.law.law.parameters[it].source for it in (*sheet.parameters, *sheet.law.read))
    doubts = [
        *{it.text: it for it in sheet.remarks}.values(),
        *(it.statement for it in sheet.law.caveats() if not sheet.parameters),
    ]
    return _lines(result, inputs, aside, assumed, *doubts, basis([*dict.fromkeys(read)][:_MOST_ARTICLES]))


def _quoted(words: Sequence[str]) -> Figure:
    return Figure.of("unread", ", ".join(dict.fromkeys(words)), Unit.WORDS, Source.stated("message"))


def _lines(*parts: Sentence | None) -> Sentence:
    return Sentence.join("\n", filter(None, parts))
