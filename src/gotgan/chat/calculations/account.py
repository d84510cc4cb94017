"""The words of a message that a calculation has no place for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from gotgan.base.precomputed import regex
from gotgan.chat.calculations import fields
from gotgan.chat.calculations.naming import is_a_place, mentions, table_of
from gotgan.chat.calculations.sheet import Calculation, Sheet, is_denied
from gotgan.chat.calculations.slots import pattern, said_in
from gotgan.chat.calculations.whose import PEOPLE, SOMEBODY
from gotgan.chat.rules.words import Rank, Reading, Word, vocabulary
from gotgan.household.model import Household
from gotgan.language import Span

_A_REASON = regex(r"[^\d.?]*(?:필요해서|급해서|야 ?(?:해서|돼서)|때문에|땜에|느라)")  # why, which changes no sum
_SPENT_ON = {"jeonse", "living_costs", "marriage", "car", "buy", "debt", "loan", "repay", "business", "move_house"}
_SUPPOSES = regex(r"[면믄](?:요|[ ,?]|$)|경우|때|\b(?:if|when|suppose)\b")
_HOW_MUCH = regex(r"얼[마맙매]|몇|며칠|계산|산출")
_AN_ENDING = regex(r"[믄는은을를이가고면서어아게던다에만도으니려겠었았셨했요]|[습합갑옵줍됩]니|대로|$")
_NEVER_JUST_A_NAME = {"abroad", "non_resident", "rebuilding", "special_case", "trust"}  # 재건축 아파트
_GRAMMAR = (
    r"(?<=[세살흔른쉰순든]) ?[이가]? ?넘|얼마나? ?붙|얼마로 ?[줄늘]"
    r"|over(?= [\w ]{0,12}(?:year|month))|\bleft\b|\bwaiting\b"
)
_SPLIT_BETWEEN_PEOPLE = regex(r"(?:딸|아들|자식|자녀)네? ?(?:부부|내외)(?=한테|에게)")


@cache
def _plain(key: str) -> frozenset[str]:
    return frozenset(fields.table()["plain"][key].split())


def covered(calculation: Calculation) -> set[str]:
    return {*_plain("notions"), *PEOPLE, *calculation.covers.split(), *" ".join(calculation.needs).split()}


def unusable(calculation: Calculation, reading: Reading, household: Household | None) -> list[str]:
    """Schemes and points that it cannot use, and unknown words that qualify its subject: 영농상속."""
    named = fields.of(calculation.name)
    words = [calculation.words, *named.flags.values(), *(it for each in named.options.values() for it in each.values())]
    words += [it.before for it in named.slots if it.name not in calculation.fed.split()]
    words += [it for part in fields.table()["parts"].values() if (it := part.get("anywhere"))]
    may_use = covered(calculation) | set(calculation.reads.split())
    ranks = vocabulary().ranks
    left = [it for it in _known(reading, may_use) if ranks[it.meaning] in (Rank.SCHEME, Rank.POINT)]
    schemes = {it.start for it in reading.known if ranks[it.meaning] is Rank.SCHEME}
    left += [
        it
        for it in reading.unknown
        if it.typed == it.meaning and it.start + len(it.typed) in schemes and not _is_plain(it)
    ]
    if left and calculation.rows:
        names = [it.span for it in mentions(household, calculation.rows, reading.text) if it.rows]
        left = [it for it in left if it.meaning in _NEVER_JUST_A_NAME or not _touches(it, names)]
    return _typed(_outside(left, reading, words)) + _SPLIT_BETWEEN_PEOPLE.findall(reading.text)


def unused(sheet: Sheet, reading: Reading) -> list[str]:
    """What the message says that the working did not read.

    A word that is not known may be the one that decides it (미등기, 종중), wherever it stands. Only the known words of
    a story around the question, such as who said what, are let pass.
    """
    calculation, text, ranks = sheet.calculation, reading.text, vocabulary().ranks
    spans = [it.quantity.span for it in said_in(text)]
    matter = [
        it
        for it in reading.clauses
        if reading.asks_at(it.start) or _SUPPOSES.search(text, it.start, it.stop) or any(at.start in it for at in spans)
    ]

    def matters(word: Word) -> bool:
        return any(word.start in it for it in matter)

    def ends_the_question(word: Word) -> bool:
        """얼마 뚜드려 맞습니까: any verb may follow "how much"."""
        clause = next(it for it in reading.clauses if word.start in it)
        is_last = not text[word.start + len(word.typed) : clause.stop].strip(" ?.!~요니까")
        is_a_verb = is_last or not vocabulary().is_noun(word)
        return is_a_verb and bool(_HOW_MUCH.search(text, clause.start, word.start))

    left = [
        it
        for it in _known(reading, covered(calculation) | sheet.met)
        if ranks[it.meaning] in (Rank.SCHEME, Rank.POINT) or matters(it)
    ]
    left += [
        it
        for it in reading.unknown
        if not (_is_plain(it) or _is_an_ending(text, it) or ends_the_question(it))
        and not ("home" in calculation.covers.split() and is_a_place(it.typed))
    ]
    telling = pattern(fields.table()["plain"]["never"]).finditer(text)
    left += [word for it in telling if matters(word := Word("", it[0], it.start()))]
    filled = (it for it in calculation.slots if it.name in sheet.given)
    words = [_GRAMMAR, calculation.words, SOMEBODY.pattern, *sheet.heard]
    words += [it.lstrip("^") for slot in filled for it in (slot.before, slot.after)]
    if left := _outside(left, reading, words, sheet.asked_in):
        names = list(_names_read(sheet, text))
        left = [it for it in left if not _touches(it, names)]
    never = pattern(calculation.never).finditer(text) if calculation.never else ()
    return _typed([*left, *(Word("", it[0].strip(), it.start()) for it in never if not is_denied(text, *it.span()))])


def _known(reading: Reading, used: set[str]) -> Iterator[Word]:
    """Each word once, by its own meaning and not by what it merely implies."""
    reason = _A_REASON.match(reading.text)
    for word in {it.start: it for it in reversed(reading.known) if it.typed}.values():
        is_a_reason = reason and word.start < reason.end() and word.meaning in _SPENT_ON
        if not (word.meaning in used or is_a_reason or _is_denied(reading.text, word)):
            yield word


def _outside(words: Iterable[Word], reading: Reading, patterns: Iterable[str], typed: Iterable[str] = ()) -> list[Word]:
    """Those that touch no quantity, none of our patterns and none of the `typed` words."""
    if not (words := list(words)):
        return []
    spans = [it.quantity.span for it in said_in(reading.text)]
    spans += [Span(at, at + len(it)) for it in typed if (at := reading.text.rfind(it)) >= 0]
    spans += [Span(*found.span()) for it in patterns if it for found in pattern(it).finditer(reading.text) if found[0]]
    return [it for it in words if not _touches(it, spans)]


def _touches(word: Word, spans: Iterable[Span]) -> bool:
    return any(map(Span(word.start, word.start + len(word.typed)).overlaps, spans))


def _is_denied(text: str, word: Word) -> bool:
    """What is not so is what a calculation assumes."""
    return is_denied(text, word.start, word.start + len(word.typed))


def _is_plain(word: Word) -> bool:
    if word.typed.isascii():
        return not _plain("english").isdisjoint((word.typed, re.sub(r"(?:s|e?d|ing|ly)$", "", word.typed)))
    ends = range(max(len(word.meaning) - 1, 2), len(word.typed) + 1)
    is_short = word.typed[0] in fields.table()["plain"]["syllables"] and _AN_ENDING.match(word.typed, 1)  # 보는, 몫은
    return bool(is_short) or any(word.typed[:end] in _plain("korean") for end in ends)


def _is_an_ending(text: str, word: Word) -> bool:
    """The rest of a word that is known: 깎아줌, 내는돈이."""
    return text[word.start - 1 : word.start].isalpha() and not vocabulary().is_noun(word)


def _names_read(sheet: Sheet, text: str) -> Iterator[Span]:
    """Where the message names a row that the working read, or a child."""
    household, read = sheet.facts.household if sheet.facts else None, sheet.rows_read
    for section in ("properties", "loans", "deposits", "pension_accounts"):
        for it in mentions(household, section, text):
            if any((table_of(section), row) in read for row in it.rows):
                yield it.span
    for child in household.children or () if household else ():
        if child.name and (at := text.find(child.name.lower())) >= 0:
            yield Span(at, at + len(child.name))


def _typed(words: Iterable[Word]) -> list[str]:
    return list(dict.fromkeys(it.typed for it in sorted(words, key=lambda it: it.start)))
