"""Finds the turns of phrase of `idioms.toml`, however the message is spaced."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from gotgan.base.privacy import Kind
from gotgan.prepay.reading.lexicon import load

_COUNTS = (
    "한 일 one",
    "두 이 two",
    "세 석 삼 three",
    "네 넉 사 four",
    "다섯 오 five",
    "여섯 육 six",
    "일곱",
    "여덟",
    "아홉",
    "열",
)
_COUNT_OF = {word: count for count, words in enumerate(_COUNTS, 1) for word in words.split()}


@dataclass(frozen=True, slots=True)
class Portion:
    """Of an instalment plan. With neither field, it is "some of it"."""

    months: int | None = None
    share: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Found:
    match: re.Match[str]
    before: str
    after: str

    def replaced_by(self, words: str) -> str:
        return f"{self.before} {words}{self.after}".strip()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    listed = load("idioms.toml")
    pieces = listed["pieces"] | {"kinds": "|".join(Kind)}
    return re.compile(re.sub(r"\{([a-z_]+)\}", lambda it: pieces[it[1]], listed["idioms"][name]), re.VERBOSE)


def find(name: str, text: str) -> Found | None:
    places = [at for at, letter in enumerate(text) if letter != " "]
    if match := _pattern(name).search(text.replace(" ", "")):
        return Found(match, text[: places[match.start()]], text[places[match.end() - 1] + 1 :])
    return None


def without_identifiers(text: str) -> str:
    while found := find("identifier", text):
        text = found.replaced_by("")
    return text


def portion_in(text: str, *, bare_months: bool) -> tuple[Portion, str] | None:
    """The portion, and the message without it. `bare_months` lets 3개월만 be one, rather than a plan's length."""
    if found := find("months", text) or (bare_months and find("bare_months", text)):
        count, in_years = found.match["count"], found.match.groupdict().get("years")
        return Portion(months=(_COUNT_OF.get(count) or int(count)) * (12 if in_years else 1)), _without(found)
    if found := find("next_month", text):
        return Portion(months=1), _without(found)
    if found := find("share", text):
        return Portion(share=Fraction(int(found.match["percent"] or 50), 100)), _without(found)
    return (Portion(), _without(found)) if (found := find("some", text)) else None


def _without(found: Found) -> str:
    """Its own particle goes with it, or the 만 of 3개월치만 would limit the word before."""
    after = re.sub(r"^ ?(?:정도|씩)*(?:만|을|를|이라도|라도)?", "", found.after)
    return f"{found.before} {after}".strip()
