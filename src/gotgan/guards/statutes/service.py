"""The library of statutes."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gotgan.base.errors import BadInput, NotFound, Problem, Unavailable
from gotgan.base.messages import Catalog, Text
from gotgan.base.privacy import mask
from gotgan.guards.statutes import store
from gotgan.guards.statutes.index import Bm25Index, Index
from gotgan.guards.statutes.law import Article, Law, Passage, law_key
from gotgan.guards.statutes.results import Added, Citation, Found, Hit, LibraryStatus, LoadedLaw
from gotgan.guards.statutes.terms import named_article
from gotgan.storage.db import Database

messages = Catalog(__file__)

MAX_QUESTION = 500
MAX_HITS = 50
_PASSAGES_PER_HIT = 12  # several passages of one article often rank together


@dataclass(frozen=True)
class _Shelf:
    laws: Sequence[Law] = ()

    @cached_property
    def digests(self) -> frozenset[str]:
        return frozenset(law.digest for law in self.laws)

    @cached_property
    def articles(self) -> dict[tuple[str, str], tuple[Law, Article]]:
        return {(law_key(law.name), article.number): (law, article) for law in self.laws for article in law.articles}

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return {passage.id: passage for law in self.laws for passage in law.passages}


class Library:
    def __init__(self, database: Database, server_index: Index | None = None, *, retry_seconds: float = 0) -> None:
        """BM25 answers whenever `server_index` cannot, and for `retry_seconds` after it failed."""
        self._database, self._server_index, self._retry_seconds = database, server_index, retry_seconds
        self._bm25 = Bm25Index()
        self._loaded = _Shelf()
        self._outage: tuple[float, Text] | None = None

    def add(self, paths: Sequence[Path]) -> Added:
        """Loads files and folders of statutes: all of them, or none if one is faulty."""
        laws, skipped = _read(paths)
        added = []
        with self._database.write() as connection:
            for law in sorted(laws, key=lambda law: law.version_date, reverse=True):
                if store.put(connection, law):
                    added.append(law)
                else:
                    skipped.append(messages("older", law=law.name, date=law.version_date.isoformat()))
        return Added(laws=tuple(map(_summary, added)), skipped=tuple(skipped), degraded=self.reindex())

    def remove(self, name: str) -> Text | None:
        with self._database.write() as connection:
            if not store.remove(connection, name):
                raise NotFound(messages("no_such_law", law=name))
        return self.reindex()

    def reindex(self) -> Text | None:
        """Brings the server's index up to date. Returns why it could not, if it could not."""
        self._outage = None
        try:
            if self._server_index:
                self._server_index.update(self._shelf().laws)
        except Unavailable as error:
            return messages("degraded", cause=error.text)
        return None

    def search(self, question: str, limit: int = 5) -> Found:
        """The best articles, each with the passage that matched."""
        if not 0 < len(question.strip()) <= MAX_QUESTION:
            raise BadInput(messages("question_length", most=MAX_QUESTION))
        shelf = self._shelf()
        ids, index, degraded = self._rank(shelf.laws, mask(question).text, limit * _PASSAGES_PER_HIT)
        best: dict[tuple[str, str], Hit] = {}
        if (named := named_article(question)) and named in shelf.articles:
            best[named] = _hit(*shelf.articles[named], "")
        for passage in filter(None, map(shelf.passages.get, ids)):
            key = law_key(passage.law.name), passage.article.number
            if key not in best and len(best) < limit:
                best[key] = _hit(passage.law, passage.article, passage.clause.label, passage.clause.text)
        return Found(hits=tuple(best.values()), backend=index.name, degraded=degraded)

    def cite(self, law: str, article: str, clause: str = "") -> Citation:
        """Never fails: without the article's text, the citation says that it is not loaded."""
        try:
            loaded = self._shelf().articles.get((law_key(law), article))
        except Unavailable:
            loaded = None
        if loaded:
            return _hit(*loaded, clause)
        line = messages("not_loaded", place=f"{law} {article} {clause}".strip())
        return Citation(law=law, article=article, clause=clause, citation=line)

    def status(self) -> LibraryStatus:
        laws = self._shelf().laws
        _, index, degraded = self._rank(laws, "법", 1) if self._server_index else ([], self._bm25, None)
        articles = sum(len(law.articles) for law in laws)
        return LibraryStatus(laws=tuple(map(_summary, laws)), articles=articles, backend=index.name, degraded=degraded)

    def _rank(self, laws: Sequence[Law], question: str, limit: int) -> tuple[list[str], Index, Text | None]:
        if not laws:
            return [], self._server_index or self._bm25, None
        outage = self._outage
        if self._server_index and (outage is None or time.monotonic() >= outage[0]):
            try:
                return self._server_index.rank(laws, question, limit), self._server_index, None
            except Unavailable as error:
                outage = self._outage = time.monotonic() + self._retry_seconds, messages("degraded", cause=error.text)
        return self._bm25.rank(laws, question, limit), self._bm25, outage[1] if outage else None

    def _shelf(self) -> _Shelf:
        """Read again only when some process has changed the library."""
        with self._database.read() as connection:
            if store.digests(connection) != self._loaded.digests:
                self._loaded = _Shelf(store.read_all(connection))
        return self._loaded


def _read(paths: Sequence[Path]) -> tuple[list[Law], list[Text]]:
    from gotgan.guards.statutes.reading import SUFFIXES, NotAStatute, read_law  # only adding needs the parsers

    laws: list[Law] = []
    problems: list[Problem] = []
    passed_over: list[Problem] = []
    for path in paths:
        inside = [file for file in sorted(path.rglob("[!.]*")) if file.suffix.lower() in SUFFIXES]
        for file in inside if path.is_dir() else [path]:
            try:
                laws.append(read_law(file))
            except BadInput as error:
                (passed_over if file != path and isinstance(error, NotAStatute) else problems).extend(error.problems)
    if problems or not laws:
        raise BadInput(problems or [Problem(messages("none_found"), file=str(path)) for path in paths])
    return laws, [problem.text for problem in passed_over]


def _summary(law: Law) -> LoadedLaw:
    return LoadedLaw(name=law.name, version_date=law.version_date, articles=len(law.articles))


def _hit(law: Law, article: Article, clause: str, excerpt: str | None = None) -> Hit:
    place = f"{law.name} {article.number}{f'({article.title})' if article.title else ''} {clause}".strip()
    return Hit(
        law=law.name,
        article=article.number,
        clause=clause,
        title=article.title,
        excerpt=excerpt or article.quote(clause),
        version_date=law.version_date,
        citation=messages("cited", place=place, date=law.version_date.isoformat()),
    )
