"""The word lists beside this file, expanded into look-up tables."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

_CHOICE = re.compile(r"\{([^{}]*)\}")


class Role(StrEnum):
    """The part that a word plays. One ending in BEFORE governs what follows it, as English words do."""

    # Found in the data or by the quantity grammar.
    NAME = auto()
    PERIOD = auto()
    QUANTITY = auto()
    UNKNOWN = auto()
    ACTION = auto()  # unknown too, but a verb or an adjective, and so no condition
    STOP = auto()  # the end of a sentence

    PREPAY = auto()  # can only mean paying early
    PAY = auto()
    DO = auto()  # choose, handle, go ahead
    SHOW = auto()
    SPEND = auto()  # how a charge came about: 쓴, 산, 시킨
    THING = auto()  # a charge: 거, 내역
    ALL = auto()
    REST = auto()
    THAT = auto()
    UNDO = auto()

    AMONG = auto()
    AMONG_BEFORE = auto()
    AND = auto()
    ONLY_BEFORE = auto()
    ADD = auto()
    ADD_BEFORE = auto()
    EXCLUDE = auto()
    EXCLUDE_BEFORE = auto()
    INSTEAD = auto()
    INSTEAD_BEFORE = auto()
    KEEP = auto()  # in the selection, or unpaid: what follows decides
    KEEP_BEFORE = auto()
    LEAVE_BEFORE = auto()
    ANEW = auto()

    YES = auto()  # only sets a word aside; `consent` alone recognises a yes
    NO = auto()
    BUT = auto()
    SO = auto()
    CANCEL = auto()
    WAIT = auto()
    NOT = auto()
    NOT_AFTER = auto()
    NOT_BEFORE = auto()

    AT_LEAST = auto()
    OVER = auto()
    AT_MOST = auto()
    UNDER = auto()
    AT_LEAST_BEFORE = auto()
    OVER_BEFORE = auto()
    AT_MOST_BEFORE = auto()
    UNDER_BEFORE = auto()
    OR_MORE = auto()
    OR_LESS = auto()
    ROUGHLY = auto()
    THROUGH = auto()
    BETWEEN = auto()
    BUDGET = auto()

    INSTALMENT = auto()
    LUMP_SUM = auto()
    INTEREST_FREE = auto()
    WITH_INTEREST = auto()
    FEE = auto()
    BENEFIT = auto()
    ADVISE = auto()
    HOW_MUCH = auto()

    MOST = auto()
    LARGE = auto()
    SMALL = auto()
    RECENT = auto()
    OLD = auto()
    LONG = auto()
    SHORT = auto()
    LARGEST = auto()
    SMALLEST = auto()
    LATEST = auto()
    EARLIEST = auto()
    LONGEST = auto()
    SHORTEST = auto()
    HEAD = auto()
    TAIL = auto()
    MIDDLE = auto()
    BOTH = auto()
    SOME = auto()
    APIECE = auto()
    WEEKENDS = auto()
    WEEKDAYS = auto()
    FUTURE = auto()

    UNKNOWABLE = auto()
    PERSON = auto()
    INCOME = auto()
    BANKING = auto()
    UNRELATED = auto()
    GREETING = auto()
    QUESTION = auto()

    TO_AND = auto()
    TO_ONLY = auto()
    TO_ALSO = auto()
    TOPIC = auto()
    SOURCE = auto()
    PARTICLE = auto()
    FILLER = auto()


@cache
def roles(names: str) -> frozenset[Role]:
    return frozenset(map(Role, names.split()))


PARTICLES = roles("to_and to_only to_also topic source particle")
VERBS = roles("prepay pay do")
CONDITIONS = roles("name period quantity instalment lump_sum")
FUNDS = ("통장", "계좌", "잔고", "잔액")  # banking words that may only tell what there is to pay with
# These take any run of endings.
CONJUGATED = roles(
    "prepay pay do show spend add exclude keep anew undo cancel wait yes over at_most benefit advise budget"
    " banking unrelated greeting question how_much income"
)


@dataclass(frozen=True)
class Lexicon:
    words: dict[str, list[Role]] = field(default_factory=dict)
    endings: frozenset[str] = frozenset()
    respellings: dict[re.Pattern[str], str] = field(default_factory=dict)
    initials: dict[str, str] = field(default_factory=dict)
    brands: dict[str, str] = field(default_factory=dict)  # any of a merchant's names, to its first
    brand_kinds: dict[str, str] = field(default_factory=dict)
    kind_words: dict[str, str] = field(default_factory=dict)
    kind_items: dict[str, str] = field(default_factory=dict)
    signs: dict[str, str] = field(default_factory=dict)
    wider: dict[str, str] = field(default_factory=dict)

    def respelt(self, text: str) -> str:
        for pattern, standard in self.respellings.items():
            text = pattern.sub(standard, text)
        return text

    def widening(self, kind: str) -> list[str]:
        """A kind, then each that holds it: dentist, clinic, medical."""
        return [kind, *(self.widening(self.wider[kind]) if kind in self.wider else ())]


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def forms(entries: str) -> Iterator[str]:
    for entry in entries.split():
        if choice := _CHOICE.search(entry):
            for option in choice[1].split(","):
                yield from forms(entry[: choice.start()] + option + entry[choice.end() :])
        else:
            yield entry.replace("_", "")


@cache
def lexicon() -> Lexicon:
    listed = load("words.toml")
    respellings = {re.compile(pattern): standard for pattern, standard in listed["respellings"].items()}
    made = Lexicon(endings=frozenset(listed["endings"]), respellings=respellings, initials=listed["initials"])
    for role, entries in listed["roles"].items():
        for word in forms(entries):
            made.words.setdefault(word, []).append(Role(role))
    for kind, about in load("merchants.toml").items():
        for key, table in (("words", made.kind_words), ("items", made.kind_items), ("signs", made.signs)):
            table.update(dict.fromkeys(forms(about.get(key, "")), kind))
        for brand in about.get("brands", "").split():
            names = list(forms(brand.replace("|", " ")))
            made.brands.update(dict.fromkeys(names, names[0]))
            made.brand_kinds[names[0]] = kind
        if "within" in about:
            made.wider[kind] = about["within"]
    return made
