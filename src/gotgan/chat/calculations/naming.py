"""Which of the household's rows a message speaks of: by a word of the name (세종), or by the kind (밭, 주담대)."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from gotgan.base.precomputed import regex
from gotgan.chat.calculations.fields import table
from gotgan.chat.calculations.slots import pattern
from gotgan.household.model import Household
from gotgan.household.timeline.holdings import HOMES, kind_of
from gotgan.language import Span, normalise
from gotgan.language.romanisation import romanised

_WORD = regex(r"[가-힣]+|[a-z]+")
_AFTER_A_PLACE = regex(r"(?:[시군구읍면동리도역쪽]|신도시|지구)?(?:에서?|에있는|[의은는이가])?")
_A_DISTRICT = regex(r"[가-힣]{2,3}(?:[읍동]|신도시)(?:에서?|[의은는이가])?")
_SAME_THING = regex(r"(?:에 ?있는|에|의|쪽)? ?(?:\d[\d.억천백만원 ]*(?:짜리 )?)?")
_ONLY_KEPT = regex(r"[가-힣]{0,2}? ?(?:(?:한 ?채|하나)[가도]? ?)?(?:있|갖고|가지고|두고|놔두|남기|빼고|말고|그대로)")
_YET_TO_GET = regex(r"[을를]? ?(?:(?:한 ?채|하나) ?)?(?:사[라주줘준면려]|사는 ?데|살 ?때|얻|구[하해할입]|마련|장만)")
_ANOTHERS = regex(r"(?:아들|딸|자[녀식]|애들?|손[주자녀]|며느리|사위)[네의]? (?:명의 |전세 |신혼 ?)?$")
_SHORTEST_ROMANISED = 5


class Mention(NamedTuple):
    rows: tuple[int, ...]  # that it may mean; none where the household has no such thing
    span: Span
    by_name: bool  # or as 우리 집 or 시골집. A kind alone may be anybody's


def mentions(household: Household | None, section: str, text: str) -> list[Mention]:
    """Left to right. `section` is a table of `[rows]` in `words.toml`, and `text` is normalised."""
    rows = dict(_rows(household, section)) if household else {}
    if not rows:
        return []
    found: list[Mention] = []
    for it in sorted([*_by_kind(rows, section, text), *_by_name(rows, section, text)], key=lambda it: it.span):
        last = found[-1] if found else None
        if last and (it.span.start < last.span.end or _SAME_THING.fullmatch(text, last.span.end, it.span.start)):
            both = tuple(row for row in last.rows if row in it.rows)
            span = Span(last.span.start, max(last.span.end, it.span.end))
            found[-1] = Mention(both, span, bool(both) and (last.by_name or it.by_name))
        else:
            found.append(it)
    return found


def meant(household: Household | None, section: str, text: str) -> list[Mention]:
    """One for each thing asked about. 시골집이 있는데 아파트 팔면 asks about the flat alone."""
    found = mentions(household, section, text)
    found = [it for it in found if not _ONLY_KEPT.match(text, it.span.end)] or found
    distinct: list[Mention] = []
    for it in sorted(found, key=lambda it: (len(it.rows), not it.by_name)):
        if not any({*other.rows} <= {*it.rows} and (other.rows or not it.rows) for other in distinct):
            distinct.append(it)
    return distinct


def of_section(household: Household, section: str) -> list[int]:
    return [place for place, _ in _rows(household, section)]


def table_of(section: str) -> str:
    return section if section in ("properties", "loans") else "accounts"


def is_a_place(word: str) -> bool:
    """In Korea. A word that is not known to be one may be 하와이, or 미등기."""
    return bool(_place(word) or _A_DISTRICT.fullmatch(word))


def _place(word: str) -> str | None:
    ends = (end for end in range(len(word), 1, -1) if word[:end] in _places() and _AFTER_A_PLACE.fullmatch(word, end))
    return next((_places()[word[:end]] for end in ends), None)


@cache
def _places() -> dict[str, str]:
    """As written, and in Latin letters."""
    names = " ".join(table()["places"].values()).split()
    return {it: it for it in names} | {latin: it for it in names if len(latin := romanised(it)) >= _SHORTEST_ROMANISED}


def _rows(household: Household, section: str) -> Iterator[tuple[int, Any]]:
    for place, row in enumerate(getattr(household, table_of(section)) or ()):
        if section == "properties":
            is_one = row.kind in ("home", "real_estate") or kind_of(row) in HOMES
        else:
            is_one = section == "loans" or row.kind in table()["rows"][section]["any"]["kinds"]
        if is_one:
            yield place, row


@cache
def _kinds(section: str) -> re.Pattern[str]:
    return pattern("|".join(f"(?P<{name}>{it['words']})" for name, it in table()["rows"][section].items()))


def _by_kind(rows: dict[int, Any], section: str, text: str) -> Iterator[Mention]:
    for match in _kinds(section).finditer(text):
        kind = match.lastgroup or ""
        fitting = _of_kind(rows, section, kind)
        if _YET_TO_GET.match(text, match.end()) or _ANOTHERS.search(text, 0, match.start()):
            fitting = []
        before = _WORD.findall(text[: match.start()].replace("에 있는", ""))
        if before and (place := _place(before[-1])):  # 부산 아파트 is not the one named 수원 아파트
            fitting = [it for it in fitting if place in (_places_in(rows[it].name, section) or {place})]
        yield Mention(tuple(fitting), Span(*match.span()), kind in ("residence", "rural"))


def _of_kind(rows: dict[int, Any], section: str, kind: str) -> list[int]:
    if kind == "residence":
        return [place for place, it in rows.items() if it.kind == "home"]
    if kind == "let":
        return [place for place, it in rows.items() if it.monthly_rent_income or it.tenant_deposit]
    entry = table()["rows"][section][kind]
    own = {place: kind_of(it) or "unknown" if section == "properties" else it.kind for place, it in rows.items()}
    said = {place: {it.lastgroup for it in _kinds(section).finditer(row.name.lower())} for place, row in rows.items()}
    sure = [it for it in rows if kind in said[it] or own[it] in entry.get("kinds", ())]
    may_be = [it for it in rows if own[it] in entry.get("may_be", ()) and said[it] <= {*entry.get("named", ())}]
    return sorted({*sure, *may_be}) if kind == "home" else sure or may_be


def _places_in(name: str, section: str) -> set[str]:
    return {place for it in _WORD.findall(_kinds(section).sub(" ", name.lower())) if (place := _place(it))}


def _by_name(rows: dict[int, Any], section: str, text: str) -> Iterator[Mention]:
    """The words of a name that say more than its kind."""
    holders: dict[str, list[int]] = {}
    for place, row in rows.items():
        name = normalise(row.name).text
        words = [it for it in _WORD.findall(_kinds(section).sub(" ", name)) if len(it) > 1]
        words += [it for it in map(romanised, words) if len(it) >= _SHORTEST_ROMANISED]
        words += [] if _kinds(section).fullmatch(name) else [name]
        for word in {*words} - {*table()["rows"]["no_names"].split()}:
            holders.setdefault(word, []).append(place)
    for word, places in holders.items():
        start = text.find(word)
        if start >= 0 and not text[start - 1 : start].isalpha():
            yield Mention(tuple(places), Span(start, start + len(word)), by_name=True)
