"""From filed facts to an item's value in one quarter or year."""

from collections.abc import Iterator
from datetime import date
from itertools import permutations
from typing import Literal

from gotgan.research.statements.book import Book, Fact, Slot, Span
from gotgan.research.statements.items import ITEMS, Item, Term
from gotgan.research.statements.vintages import interchangeable, like_for_like

Working = list[tuple[Literal[1, -1], Fact]]  # a signed sum of facts; empty where the value is unknown


def total(working: Working) -> int | float:
    return sum(sign * fact.value for sign, fact in working)


def work_out(book: Book, name: str, slot: Slot, quarters: int = 1, within: frozenset[str] = frozenset()) -> Working:
    """The item over the `quarters` ending at `slot`: as filed, by subtraction, or from other items."""
    if name in within:  # formulas refer to each other
        return []
    item, end = ITEMS[name], book.calendar[slot]
    if pieces := book.pieces.get((name, end)):
        return [(1, fact) for fact in pieces]
    if fact := _filed(book, item, end, quarters):
        return [(1, fact)]
    if item.adds_up and quarters == 1:
        for working in _subtractions(book, item, slot):
            if len({fact.basis for _, fact in working}) == 1:
                return working
    workings = (_follow(book, recipe, slot, quarters, within | {name}) for recipe in item.recipes)
    return next(filter(None, workings), [])


def _filed(book: Book, item: Item, end: date, quarters: int) -> Fact | None:
    span = Span(end, 0 if item.statement == "balance" else quarters)
    return next((line[span][-1] for line in book.lines.get(item.name, ()) if span in line), None)


def _subtractions(book: Book, item: Item, slot: Slot) -> Iterator[Working]:
    """Ways to take a quarter out of a year-to-date figure, the soundest first."""
    earlier = [book.calendar.get(Slot(slot.year, quarter)) for quarter in range(1, slot.quarter)]
    if not earlier or not earlier[-1]:
        return
    longer, shorter = Span(book.calendar[slot], slot.quarter), Span(earlier[-1], slot.quarter - 1)
    lines = book.lines.get(item.name, [])
    for first, second in [*zip(lines, lines, strict=True), *permutations(lines, 2)]:
        if longer in first and shorter in second and (first is second or interchangeable(first, second)):
            minuend, subtrahend = like_for_like(first[longer], second[shorter])
            yield [(1, minuend), (-1, subtrahend)]
    singles = [Span(end, 1) for end in earlier if end]
    for line in lines:
        if len(singles) == len(earlier) and all(span in line for span in (longer, *singles)):
            # As first filed, since these were all published within one year.
            yield [(1, line[longer][0]), *((-1, line[span][0]) for span in singles)]


def _follow(book: Book, recipe: list[Term], slot: Slot, quarters: int, within: frozenset[str]) -> Working:
    working: Working = []
    for term in recipe:
        operand = work_out(book, term.item, slot, quarters, within)
        if not term.sign:
            if total(operand):
                return []
        elif term.optional and term.sign > 0 and total(operand) in {fact.value for _, fact in working}:
            continue  # one amount under two tags
        elif operand or term.optional:
            working += [(1 if sign == term.sign else -1, fact) for sign, fact in operand]
        else:
            return []
    return working
