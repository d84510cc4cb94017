"""What a search index is, and the default one."""

from collections.abc import Sequence
from typing import Any, Protocol

from gotgan.guards.statutes.law import Law
from gotgan.guards.statutes.terms import passage_terms, question_terms


class Index(Protocol):
    """Both methods are given all the laws in the library, and raise `Unavailable` if a server fails them."""

    name: str

    def update(self, laws: Sequence[Law]) -> None:
        """Makes the index hold these laws and no others."""

    def rank(self, laws: Sequence[Law], question: str, limit: int) -> list[str]:
        """The ids of the passages that best answer the question, best first."""


class Bm25Index:
    """In memory, and built again by each process when the library changes."""

    name = "bm25"

    def __init__(self) -> None:
        self._built: tuple[Sequence[Law], list[str], Any] = ((), [], None)

    def update(self, laws: Sequence[Law]) -> None:
        import bm25s

        passages = [passage for law in laws for passage in law.passages]
        scorer = bm25s.BM25()
        if passages:
            scorer.index([passage_terms(passage) for passage in passages], show_progress=False)
        self._built = laws, [passage.id for passage in passages], scorer

    def rank(self, laws: Sequence[Law], question: str, limit: int) -> list[str]:
        if self._built[0] is not laws:
            self.update(laws)
        _, ids, scorer = self._built
        terms = question_terms(question)
        if not (terms and ids):
            return []
        scores = scorer.get_scores(terms)
        return [ids[place] for place in (-scores).argsort(kind="stable")[:limit] if scores[place] > 0]
