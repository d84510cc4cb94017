"""The lines of an item that US filers spread over several tags: debt, D&A, capex and intangibles."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from gotgan.research.statements.book import Book, Span, Working, total
from gotgan.research.statements.calculations import Calculations
from gotgan.research.statements.debt import debt_reading
from gotgan.research.statements.items import SHOWN, Item
from gotgan.research.statements.parts import SLACK, Undecided, reading

MATERIAL = 0.03  # a part this small may be tagged once a year without making the other quarters wrong
_YEAR_DAYS = 375


def lines_of(book: Book, item: Item, end: date) -> Working:
    """The facts that make up the item in the report to `end`. Raises `Undecided` if they are only a slice of it."""
    span = _span(book, item, end)
    here = _reading(book, item, span) or (_reading(book, item, Span(end, 1)) if span.quarters > 1 else [])
    if not here or book.quarter_of(end) == 4:  # an annual report tags the most
        return here
    tags = {fact.concept for _, fact in here}
    for days in _neighbours(book, end):
        others = [_span(book, item, day) for day in days]
        wider = [_wider(book, item, here, other) for other in others if all(other in book.tags[it] for it in tags)]
        if wider:
            return wider[0] if all(wider) else here
    return here


def could_use_links(book: Book) -> bool:
    """Whether the latest reports hold tags that may or may not be inside each other, or only parts of an item."""
    for item in SHOWN.values():
        for slot in book.calendar[-4:] if item.is_composed else ():
            span = _span(book, item, slot.end)
            filed = {tag for tag in item.tags if span in book.tags.get(tag, ())}
            if len(filed) > 1 or filed - {*item.us_gaap, "LongTermDebt"}:
                return True
    return False


def _span(book: Book, item: Item, end: date) -> Span:
    return Span(end, 0 if item.statement == "balance" else book.quarter_of(end))


def _neighbours(book: Book, end: date) -> Iterator[list[date]]:
    """The year ends either side, and failing those the quarters."""
    near = [slot for slot in book.calendar if 0 < abs((slot.end - end).days) <= _YEAR_DAYS]
    for slots in ([slot for slot in near if slot.quarter == 4], near):
        yield [slot.end for slot in slots if slot.end > end][:1] + [slot.end for slot in slots if slot.end < end][-1:]


def _wider(book: Book, item: Item, here: Working, other: Span) -> Working:
    """Another period's lines, if the tags used here were only a part of them there."""
    try:
        there = _reading(book, item, other)
    except Undecided:
        return []
    filings = {version.filing for _, fact in here for version in book.tags[fact.concept][fact.span]}
    end = here[0][1].span.end

    def is_nil_now(tag: str) -> bool:
        """The report shows the line for the date before, and has no amount beside it."""
        line = book.tags[tag]
        repeated = other.end < end and any(version.filing in filings for version in line[other])
        return not other.quarters and repeated and Span(end, 0) not in line

    there = [(sign, fact) for sign, fact in there if not is_nil_now(fact.concept)]
    same_tags = sum(sign * book.tags[fact.concept][other][-1].value for sign, fact in here)
    return there if same_tags < (1 - MATERIAL) * total(there) else []


def _reading(book: Book, item: Item, span: Span) -> Working:
    """By the calculation links where there are any, else by the facts' arithmetic."""
    by_facts = debt_reading if item.name == "debt" else reading
    annual = book.quarter_of(span.end) == 4
    links = min(book.calculations, key=lambda it: (it.end != span.end, it.annual != annual), default=None)
    if not links or item.statement not in links.parents:
        return by_facts(book, item.name, span)
    on_face = links.outermost(item.statement, (tag for tag in item.tags if span in book.tags.get(tag, ())))
    lines: Working = [(1, book.tags[tag][span][-1]) for tag in sorted(on_face)]
    found: Working = []
    with suppress(Undecided):
        found = by_facts(book, item.name, span)
    is_wider = total(found) > (1 + SLACK) * total(lines)
    if _has_a_line_of_its_own(links, item, on_face):
        if is_wider and any(fact.concept in item.totals - on_face for _, fact in found):
            return found
        raise Undecided
    # An earlier report may have had a line that the linked one lacks.
    return found if not lines or (is_wider and links.end != span.end) else lines


def _has_a_line_of_its_own(links: Calculations, item: Item, on_face: set[str]) -> bool:
    return any(
        re.fullmatch(item.own_tags, tag.partition("_")[2])
        and on_face.isdisjoint(links.totals_over(item.statement, tag))
        for tag in links.own_lines(item.statement)
    )
