"""The small pattern language of the files in `rules/`, compiled to regular expressions."""

import functools
import hashlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gotgan.base import precomputed
from gotgan.base.messages import Language

_WORD = re.compile(r"<([a-z_]+)>")
# Bounded, so that matching stays linear; and never across a "but", which starts another claim.
_GAP = {Language.KO: r"(?:(?!지만).){0,22}?", Language.EN: r"(?:(?!\bbut\b).){0,45}?(?:\b|(?<=\W))"}
_SPACE_OUTSIDE_A_CLASS = re.compile(r"(\[[^\]]*\]|\(\?<[=!][^)]*\))| \??")


@functools.cache
def read_rules(name: str) -> dict[str, Any]:
    return precomputed.toml(Path(__file__).with_name("rules") / f"{name}.toml")


def compiled(patterns: str | Sequence[str], language: Language) -> re.Pattern[str]:
    return each_compiled([patterns if isinstance(patterns, str) else "|".join(patterns)], language)[0]


def each_compiled(patterns: Iterable[str], language: Language) -> list[re.Pattern[str]]:
    return precomputed.precomputed(_compiled, _made_from(), language, *patterns)


@functools.cache
def _made_from() -> str:
    """So that an edit of the words, or of this module, compiles them again."""
    files = Path(__file__), Path(__file__).with_name("rules") / "words.toml"
    return hashlib.sha256(b"".join(it.read_bytes() for it in files)).hexdigest()


def _compiled(_digest: str, language: Language, *patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(_spelt_out(it, language), re.IGNORECASE) for it in patterns]


def _spelt_out(source: str, language: Language) -> str:
    words = read_rules("words")[language]
    while _WORD.search(source):
        source = _WORD.sub(lambda word: f"(?:{words[word[1]]})", source)
    if language is Language.KO:
        # Korean spacing varies from writer to writer, so a space is optional, except where it ends a word.
        source = _SPACE_OUTSIDE_A_CLASS.sub(lambda it: it[1] or _space(it), source)
    else:
        source = rf"(?:(?<![a-z])|(?![a-z]))(?:{source})(?:(?![a-z])|(?<![a-z]))"
    return source.replace("~", _GAP[language])


def _space(space: re.Match[str]) -> str:
    ends_a_word = space[0] == " " and space.string[space.end() : space.end() + 1] in ("|", "")
    return " " if ends_a_word else " ?"
