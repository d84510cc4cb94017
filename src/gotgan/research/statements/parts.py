"""Which of a period's tags add up to an item: a total must hold its parts, and parts must not overlap."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from gotgan.research.statements.book import Book, Line, Span, Working, total
from gotgan.research.statements.items import ITEMS

SLACK = 0.05  # a note gives loans at face value, and rounds more than the statement does
_SAME = 0.002


class Undecided(Exception):
    """The facts allow two readings that are far apart."""


def reading(book: Book, name: str, span: Span) -> Working:
    """The item's total with any parts that it cannot hold, or else its parts."""
    item = ITEMS[name]
    whole = _widest(book.lines.get(name, ()), span)
    kinds = [
        reading(book, kind, span) if isinstance(kind, str) else _widest([book.tags.get(tag, {}) for tag in kind], span)
        for kind in item.kinds
    ]
    parts = [kind for kind in kinds if kind]
    if item.overlapping:
        parts = _distinct(parts)
    if not whole:
        return list(chain(*parts))
    size = total(whole)
    if sum(map(total, parts)) <= size + SLACK * abs(size):
        return whole
    if larger := [part for part in parts if total(part) > size + SLACK * abs(size)]:
        # A total that is too small for a part is a line beside it, unless it is a slice of the commonest kind.
        is_a_slice = kinds[0] and (total(kinds[0]) > size or is_near(total(kinds[0]), size))
        return list(chain(*parts) if is_a_slice else chain(whole, *larger))
    if held := next(_adding_up_to(size, parts), None):
        return list(chain(whole, *(part for part in parts if part not in held)))
    raise Undecided


def is_near(first: float, second: float, share: float = _SAME) -> bool:
    return abs(first - second) <= share * abs(second)


def _widest(lines: Sequence[Line], span: Span) -> Working:
    """Of rival tags the narrower is a note's slice. Between equals the preferred one stands."""
    facts = [line[span][-1] for line in lines if span in line]
    widest = max((fact.value for fact in facts), default=0)
    return [(1, fact) for fact in facts if is_near(fact.value, widest, SLACK / 5)][:1]


def _distinct(parts: list[Working]) -> list[Working]:
    """One loan may be tagged by its kind and again by its security, and a subtotal beside what it sums."""
    for part in sorted(parts, key=total, reverse=True):
        if part in parts and total(part):
            others = [other for other in parts if other is not part]
            inside = next(_adding_up_to(total(part), others), ())
            parts = [other for other in parts if other not in inside]
    return parts


def _adding_up_to(amount: float, parts: Sequence[Working]) -> Iterator[Sequence[Working]]:
    groups = chain.from_iterable(combinations(parts, size) for size in range(1, len(parts) + 1))
    return (group for group in groups if is_near(sum(map(total, group)), amount))
