"""Gives each quantity of a message to the input that the words around it name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache

from gotgan.base.figures import Unit
from gotgan.base.figures.display import MAN
from gotgan.base.precomputed import regex
from gotgan.language import Kind, Quantity, Span, quantities

pattern = cache(regex)  # only for our own words, never a message's

_GAP_BEFORE, _GAP_AFTER = r"[^,.?\d]{0,9}$", r"^[^,.?\d]{0,7}?"
_A_MONTH = regex(r"(?:월|달에?|매달|다달이|월급[은이]?|monthly(?: \w+)?(?: of| is)?) ?$")
_A_YEAR = regex(
    r"(?:(?<![가-힣])연|년에|해에?|연간|매년|연봉[은이]?|총급여[는가]?|(?:yearly|annual)(?: \w+)?(?: of| is)?) ?$"
)
_RECURS = regex(r"(?:매달|매월|다달이|매년|해마다|(?<![가-힣])월|달에) ?$")
_IS_A_CHANGE = regex(  # 월급이 50만원 오르면 does not say what the pay is
    r"[이가을를만씩]? ?(?:정도 |쯤 )?(?:더 )?"
    r"(?:오르|올[라랐리려린]|늘[어면리려었]|인[상하]|뛰|내[리려린]|떨어|줄[어이여면었]|하락)"
)
_OF_A_SHORTER_PERIOD = regex(r"(?:시급|일당|일급|주급|시간당|hourly(?: \w+)?)[은는이]? ?$")
_PER = regex(r" ?(?:(?:a|per|each|every|/) ?|(?=monthly|yearly))(?:(month)|year)")
# These hold a numeral, and are no quantity: "how much a month", "both".
_IDIOM = regex(
    r"(?<![\d가-힣])(?:한 ?달|1달|한 ?해|하루|한 ?번|한 ?곳|한 ?군데|두 ?분)(?:에|마다)?"
    r"|(?<!\d)[1일] ?년(?:에(?! ?걸)| ?(?=세금|원리금|이자|치))"
    r"|(?:마지막|퇴직 ?전|최근|직전) ?(?:석 ?달|3 ?개월)|last (?:three|3) months"
    r"|(?:석 ?달|(?<!\d)3 ?개월)(?= ?(?:동안|간|치)에? ?(?:총 ?)?\d)|둘 ?중"
    r"|1도(?= ?[없안])|first(?=[- ](?:gift|time|ever|buyer|home))"
    r"|1세대|1가구|[1-5] ?주택|(?:[한두세네1-5]|다섯) ?채|m2"
    r"|(?<![\d가-힣])(?:한|1) ?(?:명|사람|인)(?= ?(?:당|몫|앞|마다|[에이은]? ?얼마))"
    r"|(?<![\d가-힣])[1일]일(?= ?(?:[에당]|얼마|[가-힣]{0,4}[액여]))"
    r"|[첫두세] ?번째(?= ?[집주아])|(?:first|second)(?= (?:and|home|house))|둘 ?다"
    r"|(?<![가-힣] )둘이(?=서? )|부부 둘이|둘이 (?:합|같이)|두 ?사람(?= ?[이다모합])|하나|4대 ?보험|사대 ?보험"
)
# A bare number is an age after a person, or after "at".
_BEFORE_AN_AGE = regex(
    r"(?:(?<![가-힣])(?:[저나제내]|아내|남편|집사람|와이프|신랑|배우자|나이)[은는이가]?"
    r"|\b(?:is|am|are|at|aged|i'm|both)) ?$"
)
_AFTER_AN_AGE = regex(r"(?:에|부터) ?(?:받|타|들|가입|수령|개시)")
_OPENS_A_RANGE = regex(r" ?(?:and|or|to|에서|[~-]) ?")  # 4.3 alone is a rate, but not in "1.5 and 2.5 billion"
_YEARS_OLD = regex(r" ?살(?:짜리|인데|이고| |$)")
_PENSION_AGES = range(55, 91)
_A_DAY = regex(r"(?<![\d.])((?:19|20)\d\d)[-./] ?(1[0-2]|0?[1-9])(?:[-./] ?(\d\d?))?(?![\d%만억천])")
_A_SHORT_YEAR = regex(r"(?<![\d.])(\d\d)(?=년도? ?(?:\d\d?월 ?)?(?:생|에 (?:[사산샀]|\d|입사|매수|취득)|입사))")
_BORN = regex(r"((?:19|20)\d\d)년 ?생")
_JOINS = regex(r"[,·/ ]*(?:이?랑|[과와]|하고|and)? ?")
_BEFORE_A_RATE = regex(r"(?:금리|이율)[은는이가]? ?(?:연 ?)?$")
_A_YEARS_INCOME = 15_000_000  # from here, pay or a pension with no period stated is a year's
_AGES = range(18, 101)
_FIRST_YEAR = 1900
_NAMES_A_RESULT = r"세금|(?:증여|상속|양도|취득|재산|종부|소득)세|건보료|보험료|복비|환급액?"
_A_WEEKS = "(?<![가-힣])주|일주일에"
_PRICES, _LEAST_PRICE = ("market_value", "estate", "purchase_price"), 10_000_000
_NATIVE_TENS = "열|스[물무]|서른|마흔|쉰|예순|일흔|여든|아흔"  # these count years of age, never won
_FEW = {"하나": 1, "외동": 1, "둘": 2, "셋": 3, "넷": 4, "다섯": 5}
_ROUGHLY = regex(r"\b(?:about|around|roughly|approximately) (?=₩?\d)")
_A_SMALL_CHILD = regex(
    r"(?<![가-힣])(?<![물른흔쉰순든열] )([한두세네]) ?살(?= |짜리|인데|배기)"
    r"(?! ?(?:어[리립려린]|연[하상]|차이|적|많|위|아래))"
)
_SIBLINGS = regex(r"(?<![가-힣])([삼사오육]) ?(?:남매|형제|자매)")
_CHILDREN = regex(
    rf"(자녀|자식|애들|(?<![가-힣])애|아이|아들|딸|손주|손자|형제|남매)[가-힣]? ?({'|'.join(_FEW)})(?! ?[명금다테])"
)


class Measure(Enum):
    WON = ((Kind.MONEY, Kind.NUMBER), Unit.WON_EXACT, 10**13)
    SUM = ((Kind.MONEY, Kind.NUMBER), Unit.WON_EXACT, 10**12)  # once or each month, as the calculation sees fit
    MONTHLY = ((Kind.MONEY, Kind.NUMBER), Unit.WON_PER_MONTH, 10**10)
    YEARLY = ((Kind.MONEY, Kind.NUMBER), Unit.WON_PER_YEAR, 10**12)
    RATE = ((Kind.PERCENT,), Unit.RATE, 1)
    SHARE = ((Kind.PERCENT, Kind.MULTIPLE), Unit.RATE, 1)
    POINTS = ((Kind.POINTS,), Unit.POINTS, 1)
    YEARS = ((Kind.YEARS, Kind.MONTHS), Unit.YEARS, 100)
    MONTHS = ((Kind.MONTHS, Kind.YEARS), Unit.MONTHS, 1200)
    DAYS = ((Kind.DAYS,), Unit.DAYS, 366)
    AGE = ((Kind.AGE,), Unit.AGE, 110)
    COUNT = ((Kind.COUNT, Kind.NUMBER), Unit.NUMBER, 1000)
    TIMES = ((Kind.COUNT, Kind.ORDINAL), Unit.NUMBER, 31)
    PYEONG = ((Kind.COUNT,), Unit.NUMBER, 999)
    GRADE = ((Kind.COUNT, Kind.NUMBER), Unit.NUMBER, 6)
    HOURS = ((Kind.CLOCK,), Unit.NUMBER, 24)
    YEAR = ((Kind.CALENDAR_YEAR,), Unit.YEAR, 2100)
    DATE = ((Kind.CALENDAR_YEAR,), Unit.DATE, 2100)

    def __init__(self, kinds: tuple[Kind, ...], unit: Unit, most: int) -> None:
        self.kinds, self.unit, self.most = kinds, unit, most

    @property
    def is_money(self) -> bool:
        return Kind.MONEY in self.kinds


@dataclass(frozen=True)
class Slot:
    name: str
    measure: Measure
    before: str = ""  # words that lead up to it
    after: str = ""  # words that follow it; a leading ^ allows no gap
    loose: bool = False  # takes a quantity of its kind that no words claim
    framed: bool = False  # only with both its words before and its words after
    one_of_two: bool = False  # takes the first of two such, where their order does not matter
    unless: str = ""  # words that name a quantity as something else, so that it is not taken loosely
    several: bool = False  # takes the like quantities that follow its own, too
    telling: bool = False  # asked for where its words come with no quantity: 빚도 좀 있고


@dataclass(frozen=True)
class Said:
    """A quantity, with the text back to the one before and on to the one after."""

    quantity: Quantity
    typed: str
    before: str
    after: str
    day: date | None = None  # where a month follows a year
    more: tuple["Said", ...] = ()

    @property
    def on(self) -> date:
        """A year alone is taken at its middle."""
        return self.day or date(int(self.quantity.value), 7, 1)

    def value(self, measure: Measure) -> Fraction | None:
        """None if it cannot be one of those, is vague, or is out of all range."""
        it, value = self.quantity, Fraction(self.quantity.value)
        bare = (
            it.kind is Kind.NUMBER and measure is Measure.AGE and value >= 18 and not self.typed[0].isdigit()
        )  # 서른넷 아들
        if it.doubtful or not (it.kind in measure.kinds or bare):
            return None
        if self.typed.endswith("평") != (measure is Measure.PYEONG):
            return None
        if measure.is_money:
            if it.kind is Kind.NUMBER and value < MAN:
                if 0 < value < 10 or re.match(_NATIVE_TENS, self.typed):  # 5 may be 5억, 5천 or 5만
                    return None
                value *= MAN
            if _IS_A_CHANGE.match(self.after) or (measure is Measure.WON and _RECURS.search(self.before)):
                return None
            if measure in (Measure.MONTHLY, Measure.YEARLY) and _OF_A_SHORTER_PERIOD.search(self.before):
                return None
            value *= self._to_period(measure, value)
        elif it.kind in (Kind.PERCENT, Kind.POINTS):
            value /= 100
        elif measure in (Measure.YEARS, Measure.MONTHS) and it.kind is not measure.kinds[0]:
            value = value / 12 if measure is Measure.YEARS else value * 12
        least = _FIRST_YEAR if it.kind is Kind.CALENDAR_YEAR else 0
        return value if least <= value <= measure.most else None

    def _to_period(self, measure: Measure, won: Fraction) -> Fraction:
        per = _PER.match(self.after)
        monthly = bool(per[1]) if per else bool(_A_MONTH.search(self.before))
        yearly = not monthly and bool(per or _A_YEAR.search(self.before) or won >= _A_YEARS_INCOME)
        if measure is Measure.YEARLY and monthly:
            return Fraction(12)
        return Fraction(1, 12) if measure is Measure.MONTHLY and yearly else Fraction(1)

    def could_be(self, slot: Slot) -> bool:
        """With none of its words: 증여세 500만원 is not the gift, nor is 150만원 the price of a home."""
        others = "|".join(filter(None, (_NAMES_A_RESULT if slot.measure.is_money else _A_WEEKS, slot.unless)))
        is_too_small = slot.name in _PRICES and (self.value(slot.measure) or 0) < _LEAST_PRICE
        return not (is_too_small or pattern(f"(?:{others})[은는이가을를]? ?(?:월 ?|연 ?)?$").search(self.before))

    def distance(self, slot: Slot) -> tuple[int, int] | None:
        """From the nearest of the slot's words, and then less their length: 지난해 공시가격 beats 공시가격."""
        gaps = []
        if slot.before and (found := list(pattern(f"(?:{slot.before})(?={_GAP_BEFORE})").finditer(self.before))):
            gaps.append((len(self.before[found[-1].end() :].strip()), -len(found[-1][0].strip())))
        gap = "" if slot.after.startswith("^") else _GAP_AFTER
        if slot.after and (after := pattern(f"({gap})(?:{slot.after.lstrip('^')})").match(self.after)):
            gaps.append((len(after[1].strip()) + (" " in after[1]), 0))
        return None if slot.framed and len(gaps) < 2 else min(gaps, default=None)


def respelt(text: str, today: date) -> str:
    """With its quantities in the forms that `said_in` reads. `text` is normalised."""
    text = _CHILDREN.sub(lambda it: f"{it[1]} {_FEW[it[2]]}명 ", text)
    text = _SIBLINGS.sub(lambda it: f"자녀 {'이삼사오육'.index(it[1]) + 2}명", text)
    text = re.sub(r"(?<=\d) ?m2", " square metres" if text.isascii() else "제곱미터", text)
    text = _A_DAY.sub(lambda it: f"{it[1]}년 {int(it[2])}월" + (f" {int(it[3])}일" if it[3] else ""), text)
    text = _A_SHORT_YEAR.sub(lambda it: str(today.year - (today.year - int(it[1])) % 100), text)
    text = _BORN.sub(lambda it: f"{max(today.year - int(it[1]) - (today.month < 7), 0)}세", text)
    text = _A_SMALL_CHILD.sub(lambda it: f"{'한두세네'.index(it[1]) + 1}살", text)
    text = _ROUGHLY.sub("", text)
    text = re.sub(r"(?<![가-힣])이태(?= )", "2년", text).replace("13월의 월급", "연말정산 환급")
    return text.replace("삼십일 ", "30일 ").replace("원룸", "방")  # not the number 31, and not won


@lru_cache(maxsize=16)
def said_in(text: str, labels: str = "") -> tuple[Said, ...]:
    """`labels` are names that hold a numeral: 십 년 안에 준 증여."""
    idioms = [it.span() for words in (_IDIOM, *([pattern(labels)] if labels else ())) for it in words.finditer(text)]
    found = [it for it in quantities(text) if not any(start <= it.span.start < end for start, end in idioms)]
    starts = [0, *(it.span.end for it in found)]
    ends = [*(it.span.start for it in found[1:]), len(text)]
    said: list[Said] = []
    for it, start, end in zip(found, starts, ends, strict=False):
        this = _as_meant(Said(it, it.span.of(text), text[start : it.span.start], text[it.span.end : end]))
        if said and not this.before.strip() and (day := _day_with(said[-1], it)):
            whole = replace(said[-1].quantity, span=Span(said[-1].quantity.span.start, it.span.end))
            said[-1] = replace(said[-1], quantity=whole, typed=whole.span.of(text), after=this.after, day=day)
        else:
            said.append(this)
    return tuple(said)


def _day_with(year: Said, part: Quantity) -> date | None:
    """2015년, 3월 and 2일 are one quantity."""
    if year.value(Measure.YEAR) is None or part.kind is not (Kind.DAYS if year.day else Kind.CALENDAR_MONTH):
        return None
    try:
        return year.on.replace(day=int(part.value)) if year.day else year.on.replace(month=int(part.value))
    except ValueError:
        return None


def _as_meant(said: Said) -> Said:
    """What the words before a bare number make of it."""
    it, is_a_start = said.quantity, _AFTER_AN_AGE.match(said.after) or said.before.endswith((" to ", " until "))
    if it.kind is Kind.NUMBER and it.value % 1 == 0 and int(it.value) in _AGES and _BEFORE_AN_AGE.search(said.before):
        return replace(said, quantity=replace(it, kind=Kind.AGE))
    if it.kind in (Kind.NUMBER, Kind.COUNT) and it.value % 1 == 0 and _YEARS_OLD.match(said.after):
        return replace(said, quantity=replace(it, kind=Kind.AGE))
    if it.kind is Kind.NUMBER and it.value in _PENSION_AGES and is_a_start:
        return replace(said, quantity=replace(it, kind=Kind.AGE))
    is_a_rate = _BEFORE_A_RATE.search(said.before) or (it.value % 1 and not _OPENS_A_RANGE.fullmatch(said.after))
    if it.kind is Kind.NUMBER and it.value < _AGES.start and is_a_rate:
        return replace(said, quantity=replace(it, kind=Kind.PERCENT))
    return said


def assign(said: Sequence[Said], slots: Sequence[Slot], wanted: str | None) -> tuple[dict[str, Said], list[Said]]:
    """The quantity of each slot, and those left over. `wanted` is the slot that was just asked for."""
    claims = sorted(
        (distance, order, place)
        for order, slot in enumerate(slots)
        for place, it in enumerate(said)
        if it.value(slot.measure) is not None and (distance := it.distance(slot)) is not None
    )
    given: dict[str, Said] = {}
    rivals = Counter(it[:2] for it in {(gap, place, slots[order].name) for (gap, _), order, place in claims})
    # In 수익 1000 손실 300, 손실 is beside both, so the quantity with one claim goes first.
    for _, order, place in sorted(claims, key=lambda it: (it[0][0], rivals[it[0][0], it[2]], it[2], it[0][1])):
        if slots[order].name not in given and said[place] not in given.values():
            given[slots[order].name] = said[place]
    claimed = {said[place] for _, _, place in claims}
    for slot in sorted(slots, key=lambda it: it.name != wanted):
        free = [it for it in said if it not in claimed and it.value(slot.measure) is not None]
        free = [it for it in free if slot.name == wanted or it.could_be(slot)]
        takes = len(free) == 2 if slot.one_of_two else (slot.loose or slot.name == wanted) and len(free) == 1
        if takes and slot.name not in given:
            given[slot.name] = free[0]
            claimed.add(free[0])
    left = [it for it in said if it not in given.values()]
    for slot in (it for it in slots if it.several and it.name in given):
        for it in said[said.index(given[slot.name]) + 1 :]:
            if it not in left or it.value(slot.measure) is None or not _JOINS.fullmatch(it.before):
                break
            given[slot.name] = replace(given[slot.name], more=(*given[slot.name].more, it))
            left.remove(it)
    return given, left
