"""From filed facts to an item's value in one quarter or year."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import permutations

from gotgan.research.statements.book import Book, Line, Span, Working, total
from gotgan.research.statements.composed import MATERIAL, lines_of
from gotgan.research.statements.items import ITEMS, Item, Term
from gotgan.research.statements.model import Check
from gotgan.research.statements.parts import SLACK, Undecided
from gotgan.research.statements.tags import interchangeable, is_financial, lines_for
from gotgan.research.statements.vintages import is_rounding, like_for_like, recast_between

_YEAR_DAYS = 375
_NEVER_NEGATIVE = ("revenue", "cost_of_revenue", "total_assets", "capex", "dividends", "buybacks")


class _Wrong(Exception):
    """The figure that the facts give is known to be wrong."""

    def __init__(self, check: Check, gap: int | float | None = None) -> None:
        self.check, self.gap = check, gap


def work_out(book: Book, name: str, end: date, quarters: int = 1, within: frozenset[str] = frozenset()) -> Working:
    """The item over the `quarters` to `end`: as filed, by subtraction, or from other items.

    One that is known to be wrong is unknown, and `book.withheld` says why.
    """
    if name in within:  # formulas refer to each other
        return []
    if pieces := book.pieces.get((name, end)):
        return [(1, fact) for fact in pieces]
    item = ITEMS[name]
    formulas = (_follow(book, recipe, end, quarters, within | {name}) for recipe in item.recipes)
    try:
        if item.is_composed and book.tags and (name == "debt" or not item.tags.isdisjoint(book.tags)):
            working = _from_several_tags(book, item, end, quarters)
        else:
            working = _from_lines(book, item, lines_for(book, name, end), end, quarters)
        if not working and (working := next(filter(None, formulas), [])) and item.sums_its_parts:
            _check_whole(book, item, end, working)
        _check_sign(book, name, end, working)
    except _Wrong as wrong:
        book.withheld[name, Span(end, quarters)] = wrong.check, wrong.gap
        return []
    return working


def _check_whole(book: Book, item: Item, end: date, working: Working) -> None:
    """Parts that fell short of the whole at the nearest year end are not the whole now."""
    year_ends = (slot.end for slot in book.calendar if slot.quarter == 4 and abs((slot.end - end).days) < _YEAR_DAYS)
    nearest = min(year_ends, key=lambda day: abs(day - end), default=end)
    year = Span(nearest, 0 if item.statement == "balance" else 4)
    lines = [book.tags.get(concept, {}) for concept in {fact.concept for _, fact in working}]
    if any(fact.span != year for _, fact in working) and all(year in line for line in lines):
        whole = total(work_out(book, item.name, nearest, 4))
        if sum(line[year][-1].value for line in lines) < (1 - SLACK) * whole:
            raise _Wrong("slice")


def _check_sign(book: Book, name: str, end: date, working: Working) -> None:
    if name in _NEVER_NEGATIVE and (amount := total(working)) < 0:
        trading_loss = name == "revenue" and len(working) == 1 and is_financial(book, end)
        if not trading_loss and (name == "revenue" or not is_rounding(amount, [amount])):
            raise _Wrong("sign", amount)


def _from_several_tags(book: Book, item: Item, end: date, quarters: int) -> Working:
    try:
        chosen = lines_of(book, item, end)
    except Undecided:
        raise _Wrong("slice") from None
    working: Working = []
    for sign, fact in chosen:
        own = book.tags[fact.concept]
        # The earlier report may have used another tag for the same total.
        totals = book.lines[item.name] if fact.concept in item.us_gaap else []
        former = [line for line in totals if line is not own and interchangeable(own, line, end)]
        found = _from_lines(book, item, [own, *former], end, quarters)
        if not found and abs(fact.value) > MATERIAL * abs(total(chosen)):
            if len(chosen) > 1 or fact.span.end != end:
                raise _Wrong("slice")
            return []
        working += [(1 if sign == its_sign else -1, operand) for its_sign, operand in found]
    return working


def _from_lines(book: Book, item: Item, lines: list[Line], end: date, quarters: int) -> Working:
    span = Span(end, 0 if item.statement == "balance" else quarters)
    filed = next((line for line in lines if span in line), None)
    if filed:
        # A note may give three months of something narrower than the statement's own year-to-date line.
        lines = [line for line in lines[: lines.index(filed)] if not interchangeable(line, filed, end)]
    if lines and item.adds_up and quarters == 1:
        for working in _subtractions(lines, end, book.ends_before(end)):
            if len({fact.basis for _, fact in working}) == 1:
                if any(recast_between(shorter, working[0][1]) for _, shorter in working[1:]):
                    raise _Wrong("recast")
                return working
    return [(1, filed[span][-1])] if filed else []


def _subtractions(lines: Sequence[Line], end: date, earlier: Sequence[date]) -> Iterator[Working]:
    """Ways to take a quarter out of a year-to-date figure, the soundest first. Dates pair them, never labels."""
    if not earlier:
        return
    cumulative = [Span(end, quarters) for quarters in (2, 3, 4)]
    for first, second in [*zip(lines, lines, strict=True), *permutations(lines, 2)]:
        for longer in filter(first.get, cumulative):
            shorter = Span(earlier[0], longer.quarters - 1)
            if shorter in second and (first is second or interchangeable(first, second, end)):
                minuend, subtrahend = like_for_like(first[longer], second[shorter])
                yield [(1, minuend), (-1, subtrahend)]
    for line in lines:
        for longer in filter(line.get, cumulative[: len(earlier)]):
            singles = [Span(day, 1) for day in reversed(earlier[: longer.quarters - 1])]
            if all(span in line for span in singles):
                # As first filed, since these were all published within one year.
                yield [(1, line[longer][0]), *((-1, line[span][0]) for span in singles)]


def _follow(book: Book, recipe: list[Term], end: date, quarters: int, within: frozenset[str]) -> Working:
    working: Working = []
    for term in recipe:
        operand = work_out(book, term.item, end, quarters, within)
        if not term.sign:
            if total(operand):
                return []
        elif term.optional and term.sign > 0 and total(operand) in {fact.value for _, fact in working}:
            continue  # one amount under two tags
        elif operand or (term.optional and (term.item, Span(end, quarters)) not in book.withheld):
            working += [(1 if sign == term.sign else -1, fact) for sign, fact in operand]
        else:
            return []
    return working
