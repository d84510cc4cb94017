"""A law, its articles (조), and the paragraphs (항) and items (호) inside them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

PASSAGE_CHARACTERS = 400

_AMENDMENT_NOTE = re.compile(
    r"<(?:개정|신설|삭제)? ?\d{4}\.[^>]{0,400}>"
    r"|\[(?:본조|전문|제목|종전|시행일|제\d+조)[^\]]{0,200}\]|</?img[^>]{0,400}>"
)
_PARAGRAPH = re.compile(r"[①-⑳㉑-㉟]")
_ITEM = re.compile(r"(\d+)(의\d+)?\. ")
_DELETED = re.compile(r"(?:[①-⑳㉑-㉟]|\d+(?:의\d+)?\.|[가-하]\.)? ?[<(]?삭 ?제[>)]?")


def law_key(name: str) -> str:
    """Sources space a law's name differently."""
    return "".join(name.split())


class Clause(NamedTuple):
    paragraph: str  # 제3항, or empty where the article has only one
    item: str  # 제2호, or empty for the paragraph's own words
    text: str

    @property
    def label(self) -> str:
        return f"{self.paragraph} {self.item}".strip()


@dataclass(frozen=True)
class Article:
    number: str  # 제21조, 제101조의2
    title: str
    text: str

    @classmethod
    def of(cls, number: str, title: str, lines: Iterable[str]) -> "Article":
        """Leaves out amendment notes and deleted clauses, so a deleted article has no text."""
        cleaned = (" ".join(_AMENDMENT_NOTE.sub("", line).split()) for line in lines)
        return cls(number, title.strip(), "\n".join(line for line in cleaned if line and not _DELETED.fullmatch(line)))

    def clauses(self) -> Iterator[Clause]:
        for (paragraph, item), lines in groupby(self._labelled_lines(), key=lambda line: line[:2]):
            yield Clause(paragraph, item, "\n".join(line.text for line in lines))

    def quote(self, label: str) -> str:
        """One clause, with the lead-in that an item needs; or the whole article if there is no such clause."""
        clauses = list(self.clauses())
        wanted = [it for it in clauses if label in (it.label, it.paragraph)] if label else []
        if wanted and wanted[0].item:
            wanted = [it for it in clauses if it.label == wanted[0].paragraph][:1] + wanted
        return "\n".join(clause.text for clause in wanted) or self.text

    def _labelled_lines(self) -> Iterator[Clause]:
        paragraph = item = ""
        for line in self.text.split("\n"):
            if _PARAGRAPH.match(line):
                paragraph, item = f"제{unicodedata.numeric(line[0]):.0f}항", ""
            elif numbered := _ITEM.match(line):
                item = f"제{numbered[1]}호{numbered[2] or ''}"
            yield Clause(paragraph, item, line)


@dataclass(frozen=True)
class Law:
    name: str
    version_date: date  # 시행일자: when this version takes effect
    articles: tuple[Article, ...]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.name, self.version_date, self.articles)).encode()).hexdigest()

    @cached_property
    def passages(self) -> list["Passage"]:
        """What a search ranks: a short paragraph whole, and a long one item by item."""
        found: list[Passage] = []
        for article in self.articles:
            for paragraph, group in groupby(article.clauses(), key=lambda clause: clause.paragraph):
                clauses = list(group)
                whole = "\n".join(clause.text for clause in clauses)
                for clause in clauses if len(whole) > PASSAGE_CHARACTERS else [Clause(paragraph, "", whole)]:
                    found.append(Passage(f"{self.digest[:32]}:{len(found)}", self, article, clause))
        return found


@dataclass(frozen=True, eq=False)
class Passage:
    id: str
    law: Law
    article: Article
    clause: Clause
