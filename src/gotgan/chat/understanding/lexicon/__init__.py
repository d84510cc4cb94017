"""The words that the chat knows, compiled from the TOML files beside this one."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any


class Cue(StrEnum):
    # The way a value moves
    UP = auto()
    DOWN = auto()
    LATER = auto()
    EARLIER = auto()
    MORE = auto()  # 더: up, unless another word gives the way
    THRIFT = auto()
    EXTREME = auto()
    OPPOSITE = auto()
    VARY = auto()
    # When, and how often
    MONTHLY = auto()
    YEARLY = auto()
    OTHER_PERIOD = auto()
    ONCE = auto()
    FROM_NOW = auto()
    BOTH = auto()
    THEN = auto()
    THAT_TIME = auto()  # 그때, which may look back to an earlier turn
    # Whose it is
    SELF = auto()
    SPOUSE = auto()
    COUPLE = auto()
    SOMEONE_ELSE = auto()
    HOLDING = auto()  # something in the household that is no what-if
    # What becomes of the scenario
    NEGATED = auto()
    KEEP = auto()
    UNDO = auto()
    RESET = auto()
    INSTEAD = auto()
    LATEST = auto()
    AFRESH = auto()
    FURTHER = auto()
    ADOPT = auto()
    RETRACT = auto()
    STORED = auto()
    IDIOM = auto()
    # Marks on a quantity
    TO = auto()
    BY = auto()
    AT = auto()
    APIECE = auto()
    ALONE = auto()  # no noun follows it
    COMPARED = auto()
    UNTIL = auto()
    SINCE = auto()
    ORIGIN = auto()
    LASTING = auto()
    REPEATED = auto()
    ELAPSED = auto()
    STATED = auto()
    OWNED = auto()
    NEW_HOME = auto()  # the price of a home to move to
    MINUS = auto()
    WITHDRAWN = auto()


class Ending(StrEnum):
    IF = auto()
    AND = auto()
    BUT = auto()
    BECAUSE = auto()
    WITHDRAWN = auto()
    STOP = auto()


class Mood(StrEnum):
    PAST = auto()
    DECIDED = auto()  # a past tense that speaks of the future
    PRESENT = auto()
    SUPPOSED = auto()
    WISH = auto()
    HEARSAY = auto()
    OWN_WILL = auto()
    TOLD = auto()


@dataclass(frozen=True)
class Topic:
    name: str
    age: str | None = None
    monthly: str | None = None
    sum: str | None = None
    rate: str | None = None
    years: str | None = None
    flag: str | None = None
    sign: int = 0
    one_off: bool = False
    weak: bool = False

    @property
    def fields(self) -> set[str]:
        return {it for it in (self.age, self.monthly, self.sum, self.rate, self.years, self.flag) if it}

    @property
    def main_field(self) -> str:
        fields = (self.flag, self.sum if self.one_off else None, self.monthly if self.sign else None)
        return next(it for it in (*fields, self.age, self.monthly, self.rate) if it)


@dataclass(frozen=True)
class Entry:
    pattern: re.Pattern[str]
    cues: frozenset[Cue] = frozenset()
    topic: Topic | None = None
    is_verb: bool = False
    years: int | None = None


Patterns = tuple[re.Pattern[str], ...]


@dataclass(frozen=True)
class Lexicon:
    topics: Mapping[str, Topic]
    entries: tuple[Entry, ...]
    tables: Mapping[str, Mapping[str, Patterns]]
    spellings: tuple[str, ...]

    def matching(self, table: str, text: str) -> list[str]:
        return [key for key, patterns in self.tables[table].items() if any(it.search(text) for it in patterns)]

    def first(self, table: str, text: str) -> str | None:
        return next(iter(self.matching(table, text)), None)

    def sign(self, name: str, text: str) -> re.Match[str] | None:
        return next((found for it in self.tables["signs"][name] if (found := it.search(text))), None)


_OUTSIDE_A_WORD = r"(?:(?<![a-z])|(?![a-z]))"
_SYNTAX = re.compile(r"\\.|\[[^\]]*\]|\(\?<?[=!]|[()]| (?!\?)")
_SYLLABLES_ENDING_IN_SS = "[" + "".join(map(chr, range(ord("갔"), ord("힣"), 28))) + "]"  # 했, 었, 났


@cache
def lexicon() -> Lexicon:
    topic_file, cue_file, request_file = (_load(name) for name in ("topics", "cues", "requests"))
    parts = request_file.pop("parts") | {"past_tense": _SYLLABLES_ENDING_IN_SS}
    spellings = tuple(request_file.pop("spelling")["words"])

    def compiled(sources: Iterable[str], suffix: str = "") -> Patterns:
        return tuple(_compile(re.sub(r"\{([a-z_]+)\}", lambda it: parts[it[1]], source), suffix) for source in sources)

    topics, entries = {}, []
    for name, table in topic_file.items():
        nouns, verbs = compiled(table.pop("nouns", ())), compiled(table.pop("verbs", ()))
        topics[name] = Topic(name, **table)
        entries += [Entry(it, topic=topics[name], is_verb=it in verbs) for it in nouns + verbs]
    for names, sources in cue_file.pop("words").items():
        entries += [Entry(it, frozenset(map(Cue, names.split()))) for it in compiled(sources)]
    for key, sources in cue_file.pop("years").items():
        years, *names = key.split()
        entries[:0] = [Entry(it, frozenset(map(Cue, names)), years=int(years)) for it in compiled(sources)]
    tables = {
        name: {key: compiled(sources, "$" if name == "before" else "") for key, sources in table.items()}
        for name, table in (cue_file | request_file).items()
    }
    return Lexicon(topics, tuple(entries), tables, spellings)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _compile(source: str, suffix: str) -> re.Pattern[str]:
    if not re.search("[가-힣]", source):
        return re.compile(f"{_OUTSIDE_A_WORD}(?:{source}){_OUTSIDE_A_WORD}{suffix}")
    open_groups: list[str] = []

    def loosened(syntax: re.Match[str]) -> str:
        """A space is optional, except in a character class, in a look-behind, or as a whole alternative."""
        if syntax[0].startswith("("):
            open_groups.append(syntax[0])
        elif syntax[0] == ")":
            open_groups.pop()
        looks_ahead = any(it != "(" for it in open_groups)
        is_needed = any("<" in it for it in open_groups) or (looks_ahead and source[syntax.end()] in "|)")
        return " ?" if syntax[0] == " " and not is_needed else syntax[0]

    return re.compile(f"(?:{_SYNTAX.sub(loosened, source)}){suffix}")
