"""Search terms. Korean glues endings to its words, so text is cut into pairs of syllables, which need no dictionary."""

import functools
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from gotgan.guards.statutes.law import Passage

_WORD = re.compile("[가-힣]+|[a-z]+")
_TITLE_WEIGHT = 2


@functools.cache
def _vocabulary(name: str = "synonyms") -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _pairs(text: str) -> list[str]:
    pairs: list[str] = []
    for word in _WORD.findall(_plain(text)):
        pairs += [word] if word.isascii() else [word[at : at + 2] for at in range(len(word) - 1)]
    return pairs


def passage_terms(passage: Passage) -> list[str]:
    return _heading_terms(passage.law.name, passage.article.title) + _pairs(passage.clause.text)


@functools.lru_cache(maxsize=64)  # an article's passages come one after another
def _heading_terms(law: str, title: str) -> list[str]:
    of_law = (glosses for name, glosses in _vocabulary("glosses").items() if law.startswith(name))
    everyday = " ".join(words for glosses in of_law for part, words in glosses.items() if part in title)
    return _pairs(law) + _pairs(title) * _TITLE_WEIGHT + _pairs(everyday)


def question_terms(question: str) -> list[str]:
    """The question's own terms, without its endings, and the law's words for its everyday ones."""
    plain = _plain(question)
    legal = [words for lay, words in _vocabulary()["synonyms"].items() if re.search(lay.replace(" ", " ?"), plain)]
    own = re.sub(_vocabulary()["endings"], " ", plain)
    return list(dict.fromkeys(_pairs(own))) + list(dict.fromkeys(_pairs(" ".join(legal))))


def named_article(question: str) -> tuple[str, str] | None:
    """The (law without spaces, article) of a question such as "금소법 21조"."""
    named = re.fullmatch(r"[「]?(\D+?)[」]?제?(\d{1,4})조(의\d{1,3})?(?:제?\d+[항호])*", "".join(question.split()))
    if not named:
        return None
    law = named[1]
    for short, full in _vocabulary()["short_names"].items():
        if law.startswith(short):
            law = "".join(full.split()) + law.removeprefix(short)
            break
    return law, f"제{int(named[2])}조{named[3] or ''}"
