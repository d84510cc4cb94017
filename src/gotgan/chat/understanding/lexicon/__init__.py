"""The chat's words, compiled from the tables beside this file."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gotgan.base import precomputed
from gotgan.language.spelling import Speller

Patterns = tuple[re.Pattern[str], ...]

_OUTSIDE_A_WORD = r"(?:(?<![a-z])|(?![a-z]))"
_SYNTAX = re.compile(r"\\.|\[[^\]]*\]|\(\?<?[=!]|[()]| (?!\?)")
_SYLLABLES_ENDING_IN_SS = "[" + "".join(map(chr, range(ord("갔"), ord("힣"), 28))) + "]"  # 했, 었, 났
_KOREAN = re.compile("[가-힣ㄱ-ㅣ]")


class Entry(NamedTuple):
    pattern: re.Pattern[str]
    tags: frozenset[str]
    years: int | None = None  # from now, for a time with no numeral


@dataclass(frozen=True)
class Topic:
    """A table of topics.toml."""

    name: str
    when: tuple[tuple[frozenset[str], frozenset[str]], ...]  # the tags needed, and those barred
    uses: frozenset[str]
    slots: frozenset[str] | None = None
    means: str | None = None
    field: str | None = None
    bare: str | None = None
    fact: bool = False
    whole: bool = False

    def takes(self, tags: frozenset[str]) -> bool:
        return any(needed <= tags and barred.isdisjoint(tags) for needed, barred in self.when)


@dataclass(frozen=True)
class Lexicon:
    korean: tuple[Entry, ...]
    english: tuple[Entry, ...]
    content: frozenset[str]  # the tags of nouns and verbs, each of which a reading has to account for
    topics: Mapping[str, Topic]
    tables: Mapping[str, Mapping[str, Patterns]]
    speller: Speller

    def matching(self, table: str, text: str) -> list[str]:
        return [key for key, patterns in self.tables[table].items() if any(it.search(text) for it in patterns)]

    def first(self, table: str, text: str) -> str | None:
        return next((key for key in self.tables[table] if self.find(table, key, text)), None)

    def find(self, table: str, key: str, text: str) -> re.Match[str] | None:
        return next((found for it in self.tables[table][key] if (found := it.search(text))), None)


@cache
def lexicon() -> Lexicon:
    names = ("things.toml", "grammar.toml", "requests.toml", "__init__.py")
    texts = (Path(__file__).with_name(it).read_text(encoding="utf-8") for it in names)
    fields, spelling = precomputed.precomputed(_compiled_tables, *texts)
    topics = precomputed.toml(Path(__file__).with_name("topics.toml"))
    return Lexicon(
        **fields,
        topics={name: _topic(name, table) for name, table in topics.items()},
        speller=Speller(spelling["words"], set(spelling["never"])),
    )


def _compiled_tables(*texts: str) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """The last text is this module's own, so that an edit of it compiles them again."""
    things, grammar, requests = map(tomllib.loads, texts[:-1])
    parts = grammar.pop("parts") | {"past_tense": _SYLLABLES_ENDING_IN_SS}
    spelling = grammar.pop("spelling")

    def compiled(sources: Iterable[str], suffix: str = "") -> Patterns:
        return tuple(_compile(re.sub(r"\{([a-z_]+)\}", lambda it: parts[it[1]], source), suffix) for source in sources)

    entries = []
    # Of two words with the same span, the one listed first wins.
    for table in (grammar.pop("sequels"), *things.values(), *map(grammar.pop, ("times", "ways", "idle"))):
        for key, sources in table.items():
            tags = frozenset(it for it in key.split() if not it.isdigit())
            entries += [Entry(it, tags, int(key[0]) if key[0].isdigit() else None) for it in compiled(sources)]
    things.pop("people")
    return {
        "korean": tuple(it for it in entries if _KOREAN.search(it.pattern.pattern)),
        "english": tuple(it for it in entries if not _KOREAN.search(it.pattern.pattern)),
        "content": frozenset(tag for table in things.values() for key in table for tag in key.split())
        - {"yearly", "up", "earlier", "later"},
        "tables": {
            name: {key: compiled(sources, "$" if name == "before" else "") for key, sources in table.items()}
            for name, table in (grammar | requests).items()
        },
    }, spelling


def _topic(name: str, table: dict[str, Any]) -> Topic:
    split = [it.split("-") for it in table.pop("when")]
    when = tuple((frozenset(needed.split("+")), frozenset(barred)) for needed, *barred in split)
    uses = frozenset(table.pop("uses", "").split()).union(*(needed for needed, _ in when))
    slots = frozenset(table.pop("slots").split()) if "slots" in table else None
    return Topic(name, when, uses, slots, **table)


def _compile(source: str, suffix: str) -> re.Pattern[str]:
    if not _KOREAN.search(source):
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
