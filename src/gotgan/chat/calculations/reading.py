"""Works out the calculation that a message asks for, or asks for what is lacking, or says what it would leave out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce
from operator import or_

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.base.precomputed import regex
from gotgan.chat.calculations import account, fields, whose
from gotgan.chat.calculations.choosing import asked_for, is_of_their_own, of_a_pension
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
_YEARS_AHEAD = 10  # that a stated date may be
_ALIKE = (  # worked out from the same amounts
    {"acquisition_tax", "broker_fee"},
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


def read(
    message: str, household: Household | None, law: InForce, earlier: Sequence[str] = (), rule: str | None = None
) -> Worked | None:
    """`earlier` is this calculation's messages so far, oldest first, which `message` may complete or amend.

    `rule` is the entry just answered, whose scheme 얼마나 받아요? need not name again.
    """
    if len(message) > _LONGEST:
        return None
    readings = [settled(of_a_pension(_reading(it, law.day)), usual_pension(household)) for it in (*earlier, message)]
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
    if not (calculation and (worked := _worked(calculation, readings[first:], household, law, turned_at - first))):
        return None
    return replace(worked, of_their_own=is_of_their_own(calculation, readings[first], household))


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
    worked: Worked | None = None
    agreed: set[str] = set()
    labels = fields.of(calculation.name).long_labels
    for turn, reading in enumerate(readings):
        wanted: str | None = worked.missing if worked else None
        given, left = assign(_inputs(reading.text, calculation, law), calculation.slots, wanted)
        if wanted and not given and _NOTHING.match(reading.text):
            given = assign(said_in("0원 0년 0명"), [it for it in calculation.slots if it.name == wanted], wanted)[0]
        answer = _yes_or_no(reading.text, wanted)
        if worked and answer.get(_GO_ON):
            agreed.update(worked.left_out)
        if turn and (named := whose.subject(reading, calculation.parties)) is not Role.SELF:
            role = role and named  # 아내는요?
        day, left = _day(reading.text, left, sheet.law.day)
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
    return worked


def _turns_to_another_row(sheet: Sheet, text: str) -> bool:
    if not (sheet.about and sheet.facts and sheet.calculation.rows):
        return False
    before = {place for _, place in sheet.about.source.rows()}
    return any(before.isdisjoint(it.rows) for it in meant(sheet.facts.household, sheet.calculation.rows, text))


def _inputs(text: str, calculation: Calculation, law: InForce) -> list[Said]:
    """The quantities, without a rate that only repeats the law's and a period in which nothing happened."""
    rates = [law[it] for it in calculation.quotes]
    rates += [it * (1 + law["tax.local_share"]) for it in rates]
    return [
        it
        for it in said_in(text, fields.of(calculation.name).long_labels)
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
    if years and years[0].day:
        month = years[0].day.month
    if (year, month) < (today.year, today.month):
        return today, left
    day = today if (year, month) == (today.year, today.month) else date(year, month, 1)
    return day, [it for it in left if it not in (*years[:1], *months[:1])]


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
    about = [say("about", names=sheet.about)] if sheet.about else []
    each = [*about, *{it.text: it for it in sheet.inputs}.values()]
    return say("inputs", inputs=Sentence.join(", ", each)) if each else None


def _is_aside(said: Said, sheet: Sheet) -> bool:
    """A child's age is seldom told for nothing."""
    kind = said.quantity.kind
    is_a_childs = kind is Kind.AGE and said.quantity.value < sheet.law.law.on(sheet.law.day)["transfers.adult_age"]
    return kind in sheet.calculation.aside and not is_a_childs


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
