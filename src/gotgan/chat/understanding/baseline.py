"""The household that a message is read against, and the names in it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Self

from propcache import cached_property

from gotgan.base.errors import Problem
from gotgan.chat.understanding.frames import Who
from gotgan.household.model import Household, Member, Policy, Property, Role
from gotgan.language.romanisation import romanised
from gotgan.retirement.changes import Changes

if TYPE_CHECKING:
    from gotgan.chat.context import CurrentPlan

ROW_TAGS = {"properties": "owned", "loans": "owed", "accounts": "held", "insurance": "held", "children": "child"}
_WORD = re.compile(r"[가-힣]{2,}|[a-z]{3,}|딸")
_GENERAL = re.compile(" ?(통장|계좌|자금|대출금?|보험)")
_SHORTEST_ROMANISED = 5
_SPOKEN_FOR = 70  # from this age, "Dad" is the customer, in the words of a child who helps


@dataclass
class Baseline:
    household: Household
    on: date
    values: Mapping[str, Any] = field(default_factory=dict)  # of each what-if field in play; none without a plan
    problems: Callable[[Changes], Sequence[Problem]] = lambda _: ()  # why the engine would refuse these changes

    @classmethod
    def of(cls, plan: "CurrentPlan", on: date) -> Self:
        return cls(plan.household, on, plan.values, plan.study.problems)

    def member(self, who: Who) -> Member | None:
        return self.household.member(Role(who))

    def age(self, who: Who = "self") -> int:
        return self.household.age_of(member, self.on) if (member := self.member(who)) else 0

    def born_in(self, who: Who) -> int:
        return member.born(self.household.as_of).year if (member := self.member(who)) else self.on.year

    def value(self, field: str, who: Who = "self") -> Any:
        return self.values.get(field if who == "self" else f"spouse_{field}")

    def is_working(self, who: Who = "self") -> bool:
        return bool((self.value("retirement_age", who) or 0) > self.age(who))

    def has_pension(self, words: str) -> bool:
        pensions = (it for member in self.household.members or () for it in member.other_pensions or ())
        from gotgan.chat.understanding.lexicon import lexicon

        names = (words.replace(" ", ""), *(lexicon().matching("english", words) if words.isascii() else ()))
        return any(name in it.name.replace(" ", "") for it in pensions for name in names)

    def properties(self, *kinds: str) -> list[Property]:
        return [it for it in self.household.properties or () if it.kind in kinds]

    @property
    def home(self) -> Property | None:
        return next(iter(self.properties("home")), None)

    @property
    def is_spoken_for(self) -> bool:
        return self.age() >= _SPOKEN_FOR

    @property
    def rents_its_home(self) -> bool:
        return bool(self.household.monthly_rent or self.properties("lease_deposit"))

    @cached_property
    def own_words(self) -> dict[str, str]:
        """The words in the names of its rows, as written and in Latin letters, each with a tag."""
        tags: dict[str, str] = {}
        for section, tag in ROW_TAGS.items():
            for row in getattr(self.household, section) or ():
                for word in _spellings(row.name or ""):
                    tags.setdefault(word, tag)
        for member in self.household.members or ():
            for pension in member.other_pensions or ():
                tags |= {word: "other_pension" for word in _spellings(pension.name) if word not in tags}
        return tags

    def rows_called(self, section: str, words: Iterable[str]) -> list[int]:
        """The positions of the rows that these words name best: by their names, or else by their kinds."""
        rows, said = getattr(self.household, section) or (), list(words)
        telling = [_GENERAL.sub("", it) for it in said]  # 청약통장 is not the row named 통장
        said_best = telling if any(letters_named(row.name or "", telling) for row in rows) else said
        fits = [letters_named(row.name or "", said_best) for row in rows]
        best = max(fits, default=0)
        return [place for place, it in enumerate(fits) if it == best] if best else self.rows_of_kind(section, said)

    def rows_of_kind(self, section: str, words: Iterable[str]) -> list[int]:
        from gotgan.chat.understanding.lexicon import lexicon

        kinds = {key.split()[1] for it in words for key in lexicon().matching("kinds", it) if key.startswith(section)}
        rows = enumerate(getattr(self.household, section) or ())
        return [place for place, it in rows if kinds & kinds_of(it)]


def kinds_of(row: Any) -> set[str | None]:
    """A policy's are what it covers or, where that is not on file, what its name says."""
    from gotgan.chat.understanding.lexicon import lexicon

    if not isinstance(row, Policy):
        return {getattr(row, "kind", None), getattr(row, "type", None)}
    keys = (key for it in row.covers or (row.name,) for key in lexicon().matching("kinds", it.lower()))
    return {*(it.split()[1] for it in keys if it.startswith("insurance")), *["death"] * bool(row.death_benefit)}


def letters_named(name: str, words: Iterable[str]) -> int:
    """How many letters of the name the words hold."""
    from gotgan.chat.understanding.lexicon import lexicon

    plain = name.lower().replace(" ", "")
    in_latin = {romanised(it): it for it in _WORD.findall(name)}
    found: set[str] = set()
    for word in words:
        found |= {word.replace(" ", ""), in_latin.get(word, ""), *(word.split() if word.isascii() else ())}
        found |= set(lexicon().matching("english", word)) if word.isascii() else set()
        found |= {it for it in _WORD.findall(name.lower()) if it in word}
    places = {
        at
        for it in found
        if (len(it) > 1 or it == plain or it in name.split()) and it in plain
        for at in range(plain.index(it), plain.index(it) + len(it))
    }
    return len(places)


def _spellings(name: str) -> Iterator[str]:
    for word in _WORD.findall(name.lower()):
        yield word
        if not word.isascii() and len(latin := romanised(word)) >= _SHORTEST_ROMANISED:
            yield latin
