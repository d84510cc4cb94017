"""Picks the calculation that a message asks for, if it asks for a sum at all."""

from dataclasses import replace

from gotgan.base.precomputed import regex
from gotgan.chat.calculations import (
    account,
    borrowing,
    deposits,
    estates,
    fields,
    gifts,
    health,
    holding,
    homes,
    other_pensions,
    pensions,
    portions,
    premiums,
    records,
    savings,
    whose,
    work,
)
from gotgan.chat.calculations.naming import mentions
from gotgan.chat.calculations.sheet import Calculation
from gotgan.chat.calculations.slots import assign, pattern, said_in
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary
from gotgan.household.model import Household, Role
from gotgan.language import Kind
from gotgan.law.calculators import CALCULATORS

# Of two that cover a message equally, the earlier is taken.
_AREAS = (
    portions,
    premiums,
    gifts,
    estates,
    homes,
    holding,
    work,
    health,
    records,
    pensions,
    other_pensions,
    savings,
    deposits,
    borrowing,
)
_WORDED = tuple(it for area in _AREAS for it in area.CALCULATIONS)
_BY_TITLE = tuple(  # a calculator with no words of its own here is asked for by its title
    Calculation(name, ("",), "", (), unprompted=True, cue=fields.spelt(it.title), words=fields.spelt(it.title))
    for name, it in CALCULATORS.items()
    if name not in {it.name for it in _WORDED}
)
CALCULATIONS = (*_BY_TITLE, *_WORDED)

_ASKS_A_SUM = {"amount", "formula", "limit", "take_home", "life_expectancy"}
_ASKS_A_RULE = {"conditions", "when", "where", "why", "limit"}
_ASKS_A_RULE_WITHOUT_A_SUM = {"deadline", "exceed", "deduction", "which_is_better"}
_A_RATE = regex(r"몇 ?(?:프로|퍼|%)|세율|요율|비율|\brates?\b|percent")
_A_METHOD = regex(
    r"얼마 ?(?:부터|이[하상]|넘)|기준[이은]|커트|어떻게 (?:계산|산정|매|정해)|계산 ?(?:방법|법|식|할 ?때|에|시)"
    r"|how (?:is|are|do)"
)
_TRAILS_OFF = regex(  # 3억 증여하면 증여세는? Total tax owed?
    r"(?:[은는이]요?(?=\?$)|[세금료비액][은는]?요?|become|be)\?|[세금료비액][은는]요?$|what(?: is|'s| would| do| will) "
    r"|(?:^|[.!] )(?!(?:is|are|do|does|can|will|would|should|am|must|if)\b)[a-z](?:[^.?가-힣]|\.\d)*\?$"
    r"|본전|손익 ?분기|how (?:big|large)"
    r"|(?:세금|[여속도득산부]세|료|복비|환급|[총세]액|이자|수령액?)(?:[은는이]?요| ?좀요?)?[?. ]*$"
    r"|(?:세금|세액|[여속도득산부]세|보험료|건보료|복비|환급액?|상환액|수령액)[이가은는을를]? ?(?:좀 ?)?"
    r"(?:어떻게 [되돼됩]|어찌 ?[되돼됩]|어느 ?정도|알려|궁금|몇(?! ?[프퍼%년달개살번]))"
)
_OF_THEIR_OWN = regex(r"(?<![가-힣])(?:제가|내가|우리|저희) .*면 [가-힣]+\??$")  # 제가 지금 죽으면 상속세는?
_A_SUM_AT_AN_AGE = regex(
    r"\d ?[세살](?:에|부터)[가-힣 ]{0,6}\d[\d만원 ]*(?:나[오올온와]|받|타)|\d ?만 ?원? ?(?:나[오올온와]|짜리)"
    r"|a month at (?:the normal age|\d\d)"
)
_ASKS_FOR_A_CASE = regex(rf"(?<![가-힣])(?:[제내저나][는가도]?|저희|우리) |\b(?:my|our|i)\b|{other_pensions.IN_ALL}")
_NOW = regex(r"지금|당장|오늘|\b(?:now|today)\b")
_AT_TWO_AGES = regex(r"\d ?[세살][에부터 ]*\d[\d만원 ]*인데 ?\d\d ?[세살](?:에|부터) ?(?:받으|타)면")
_A_SUM_IN_WORDS = regex(  # none, or the least there is
    rf"{work.LEAST_WAGE}|소득[도이과은]? ?(?:없고 ?)?재산[도이은]? ?(?:다 |전혀 )?없|no income (?:and no|or) property"
)
_HOW_MUCH = regex("얼[마맙매]|계산|how much")
_USES_THE_LIMIT = regex(r"한도[를에]?(?:까지)? ?(?:\d[\d만원]* ?)?(?:다 |꽉|채|쓰|넣)")


def of_a_pension(reading: Reading) -> Reading:
    """65세에 138만원 나올 것을 당기면 is about a pension, though it names none."""
    if "월지급금" in reading.text and "house_price" in reading.notions and "home_pension" not in reading.notions:
        return replace(reading, known=(*reading.known, Word("home_pension", "", -1)))
    is_moved = _A_SUM_AT_AN_AGE.search(reading.text) and reading.notions & {"early", "defer"}
    if not (is_moved or _AT_TWO_AGES.search(reading.text)):
        return reading
    if "retire" in reading.notions or any(vocabulary().ranks[it] is Rank.SCHEME for it in reading.notions):
        return reading
    return replace(reading, known=(*reading.known, Word("pension", "", -1)))


def of_a_property(reading: Reading, household: Household | None) -> Reading:
    """김해 거 팔면 is about a property, where one on file has that name."""
    is_unsaid = "sell" in reading.notions and reading.notions.isdisjoint(("home", "property", "officetel", "shares"))
    if is_unsaid and any(it.rows for it in mentions(household, "properties", reading.text)):
        return replace(reading, known=(*reading.known, Word("property", "", -1)))
    return reading


def has_a_sum(text: str) -> bool:
    is_in_figures = any(
        it.quantity.kind in (Kind.MONEY, Kind.NUMBER) or it.typed.endswith("등") for it in said_in(text)
    )
    return is_in_figures or bool(_A_SUM_IN_WORDS.search(text))


def is_of_their_own(calculation: Calculation, reading: Reading, household: Household | None) -> bool:
    """It asks about something on file, and so needs no quantity. 연금저축 깨면 세금 얼마 asks the rate of anybody's."""
    if not (household and (role := whose.subject(reading, calculation.parties))):
        return False
    is_a_case = role is Role.SPOUSE or bool(_ASKS_FOR_A_CASE.search(reading.text) or _NOW.search(reading.text))
    if calculation.of_a_person and is_a_case and (member := household.member(role)):
        return bool(calculation.of_a_person(member)) and reading.notions.isdisjoint(("limit", "can", "threshold"))
    found = mentions(household, calculation.rows, reading.text) if calculation.rows else ()
    return any(it.rows and (it.by_name or is_a_case or calculation.rows in ("properties", "loans")) for it in found)


def asked_for(reading: Reading, household: Household | None) -> Calculation | None:
    notions, text, said = reading.notions, reading.text, said_in(reading.text)
    with_a_sum = has_a_sum(text)
    asks_a_sum = (
        notions & _ASKS_A_SUM
        or ((with_a_sum or _OF_THEIR_OWN.search(text)) and _TRAILS_OFF.search(text))
        or ("occupational" in notions and not notions.isdisjoint(("age", "when")))
    )
    if not with_a_sum and (notions & _ASKS_A_RULE_WITHOUT_A_SUM or _A_RATE.search(text) or _A_METHOD.search(text)):
        return None
    if "exceed" in reading.asked and len(said) == 1 and not _HOW_MUCH.search(text):
        return None  # 1,500만 원을 넘으면 어떻게 되나요 names the law's line, and no sum of anybody's
    # 연금으로 타면 세금을 얼마나 깎아 주나요 asks for the law's share.
    asks_a_share = not said and notions & {"cut", "rise"} and not _ASKS_FOR_A_CASE.search(text)
    # 혼인공제 해당 없음 states a fact, and 퇴직하면 얼마 asks for a sum, whatever else the words could ask.
    of_a_rule = notions & (_ASKS_A_RULE & {"limit"} if with_a_sum and notions & {"amount", "formula"} else _ASKS_A_RULE)
    if _USES_THE_LIMIT.search(text):
        of_a_rule -= {"limit"}
    fitting = []
    for it in CALCULATIONS:
        if not (asks_a_sum or it.supposed) or not any(map(notions.issuperset, map(str.split, it.needs))):
            continue
        known = {*it.covers.split(), *it.reads.split(), *" ".join(it.needs).split()} if said or it.cue else set()
        if not pattern(it.cue).search(text) or of_a_rule - known:
            continue
        given, left = assign(said, it.slots, None)
        is_a_case = not asks_a_share and (it.unprompted or given.keys() - {"age"})
        if is_a_case or ((it.rows or not asks_a_share) and is_of_their_own(it, reading, household)):
            left = [each for each in left if not (it.quotes and each.quantity.kind is Kind.PERCENT)]
            fitting.append((len(account.unusable(it, reading, household)), len(left), it))
    unusable, _, best = min(fitting, key=lambda it: it[:2], default=(0, 0, None))
    # With no sum, a word that the calculation has no place for makes it a question about the rule.
    return None if unusable and not with_a_sum else best
