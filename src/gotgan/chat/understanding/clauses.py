"""Cuts a message into clauses, and says of each whether it supposes, narrates, or speaks of somebody else."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from gotgan.chat.understanding.lexicon import lexicon
from gotgan.language import Span

if TYPE_CHECKING:
    from gotgan.chat.understanding.tokens import Token

_SAYS_SOMETHING = re.compile(r"[^\W요유여ㄱ-ㅣ]")


@dataclass(eq=False)
class Clause:
    span: Span
    ending: str  # a key of [endings] in grammar.toml
    closes_sentence: bool
    sentence: int = 0
    moods: frozenset[str] = frozenset()
    supposed: bool = False  # part of an "if", its own or a neighbour's
    subject: "Token | None" = None  # a third person, named here or in a clause that this one continues
    tokens: list["Token"] = field(default_factory=list)
    next: "Clause | None" = field(default=None, repr=False)

    def has(self, *tags: str) -> bool:
        return any(token.has(*tags) for token in self.tokens)

    @property
    def is_past(self) -> bool:
        if self.ending in ("if", "withdrawn"):
            return False
        return "long_ago" in self.moods or ("past" in self.moods and not self.supposed and "decided" not in self.moods)

    @property
    def intends(self) -> bool:
        """It supposes, wishes, announces or orders something."""
        return self.supposed or not self.moods.isdisjoint({"wish", "future", "decided"}) or self.has("adopt")

    @property
    def narrates(self) -> bool:
        """It gives a reason or a setting."""
        return (self.ending in ("but", "because") or self.is_past) and not self.intends


def clauses_of(text: str, tokens: list["Token"]) -> list[Clause]:
    clauses = _cut(text, tokens)
    told = list(text)
    for slip in (
        it for it in tokens if it.has("retract", "remove", "stored")
    ):  # 잘못 쳤다 puts the slip in the past, no more
        told[slip.span.start : slip.span.end] = " " * len(range(*slip.span))
    sentence = 0
    for clause in clauses:
        clause.sentence = sentence
        sentence += clause.closes_sentence
        clause.tokens = [token for token in tokens if clause.span.start <= token.span.start < clause.span.end]
        clause.moods = frozenset(lexicon().matching("moods", clause.span.of("".join(told))))
        clause.supposed = clause.ending == "if" or "supposed" in clause.moods
        for token in clause.tokens:
            token.clause = clause
    for one, other in pairwise(clauses):
        one.next = other
    _spread_moods(clauses, text.isascii())
    _find_subjects(clauses, text.isascii())
    return clauses


def _cut(text: str, tokens: list["Token"]) -> list[Clause]:
    inside = {at for token in tokens for at in range(token.span.start + 1, token.span.end)}
    inside |= {it.span.end for it in tokens if it.has("on_retiring", "further", "for_life", "net", "filler", "total")}
    endings = sorted(
        (found.start(), -found.end(), name)
        for name, patterns in lexicon().tables["endings"].items()
        for pattern in patterns
        for found in pattern.finditer(text)
        if found.end() not in inside or text.isascii() or name == "withdrawn"
    )
    clauses: list[Clause] = []
    start = 0
    for begins, negated_end, ending in [*endings, (len(text), -len(text), "stop")]:
        if ending == "withdrawn" and any(
            it.quantity and 0 <= begins - it.span.end <= 2 and "withdrawn" in it.marks for it in tokens
        ):
            continue  # only that quantity is taken back
        if begins < start or (text.isascii() and begins in inside - {it.span.end for it in tokens}):
            continue
        if clauses and not _SAYS_SOMETHING.search(text[start:begins]):  # "늦추면요?" ends one clause, not two
            clauses[-1].span = Span(clauses[-1].span.start, -negated_end)
            clauses[-1].closes_sentence |= ending == "stop"
            if clauses[-1].ending == "and" and ending != "stop":
                clauses[-1].ending = ending
        else:
            clauses.append(Clause(Span(start, -negated_end), ending, ending == "stop"))
        start = -negated_end
    return clauses


def _spread_moods(clauses: list[Clause], english: bool) -> None:
    """Korean marks only the last verb of a chain, and English only the first."""
    chained = [(one, other) for one, other in pairwise(clauses) if not one.closes_sentence]
    for one, other in reversed(chained):
        if (
            english
            or one.has("keep")
            or (one.ending != "and" and not (one.ending == "because" and other.supposed and _acts(one)))
        ):
            continue
        if "past" not in one.moods and "long_ago" not in one.moods:
            one.supposed |= other.supposed
            one.moods |= other.moods & {"wish", "future", "hearsay"}
            one.moods |= other.moods & {"past"} if not other.has("self") else set()
    for one, other in pairwise(clauses):
        if other.ending == "if" and not any(
            it.quantity or it.is_content or it.has("unknown", "keep") for it in other.tokens
        ):
            one.moods |= {"wish"} if other.has("that", "adopt") else set()  # 그거 하면
    for one, other in chained:
        if one.ending == "and" and (english or "supposed" in one.moods):
            other.supposed |= one.supposed
            other.moods |= one.moods & {"wish"}


def _acts(clause: Clause) -> bool:
    """In 집 팔아서 빚 갚으면 the first clause is a step, and in 아파서 그만두면 a reason."""
    return clause.has("sell", "buy", "borrow", "repay", "downsize", "cash_in", "receive", "retire", "job", "up", "down")


def _find_subjects(clauses: list[Clause], english: bool) -> None:
    subject = None
    for before, clause in zip([None, *clauses], clauses, strict=False):
        if before and (
            before.closes_sentence
            or (before.ending != "and" and (clause.intends or (subject and not subject.has("other", "kin"))))
        ):
            subject = None
        is_a_stranger = subject is not None and subject.has("other", "kin")
        if (
            subject
            and before
            and (
                (before.is_past and not clause.is_past and (before.ending != "because" or not is_a_stranger))
                or (not is_a_stranger and "past" in before.moods)
            )
        ):
            subject = None
        for token in clause.tokens:
            if token.has("self", "we", "spouse") and not token.marked("receiver"):
                subject = None
            elif token.has("child", "grandchild", "parent", "kin", "other", "ex") and _is_subject(token, english):
                subject = token
        clause.subject = subject


def _is_subject(person: "Token", english: bool) -> bool:
    if english:
        return not any(it.is_content for it in person.clause.tokens if it.span < person.span) and "'" not in person.text
    if person.has("other") and person.clause.is_past and not person.marked("receiver", "with", "source"):
        return True
    return (person.marked("subject") and not person.marked("also")) or (
        person.has("other") and person.text in ("뉴스", "티비", "신문", "유튜브", "방송", "다들")
    )
