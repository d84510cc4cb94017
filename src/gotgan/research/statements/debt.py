"""Borrowings at one date, from the tags that filers spread them over."""

from gotgan.research.statements.book import Book, Span, Working, total
from gotgan.research.statements.parts import SLACK, Undecided, is_near, reading
from gotgan.research.statements.tags import is_classified

_SURELY_WITH_MATURITIES = "LongTermDebtAndCapitalLeaseObligationsIncludingCurrentMaturities"
_IFRS_TOTAL = "Borrowings"  # its filers tag "long-term" with and without current maturities, so the parts prove nothing
_CLOSE = 0.02


def debt_reading(book: Book, name: str, span: Span) -> Working:
    """The filer's own total, unless the balance sheet's lines come to more."""
    combined = reading(book, name, span)
    if combined and combined[0][1].concept == _IFRS_TOTAL:
        return combined
    try:
        lines = _lines(book, span)
    except Undecided:
        if combined:
            return combined
        raise
    noncurrent, short = (total(reading(book, it, span)) for it in ("noncurrent_debt", "short_term_borrowings"))
    short_holds_maturities = short and is_near(noncurrent + short, total(combined))
    holds_them = total(lines) <= total(combined) or is_near(total(lines), total(combined))
    return combined if combined and (holds_them or short_holds_maturities) else lines


def _lines(book: Book, span: Span) -> Working:
    noncurrent, current, short = (
        reading(book, name, span) for name in ("noncurrent_debt", "current_debt", "short_term_borrowings")
    )
    if not noncurrent:
        if long_term := reading(book, "long_term_debt", span):
            return _with_long_term(book, span, long_term, current, short)
        # A bank's short-term borrowings are never all that it owes.
        return current if is_classified(book, span.end) else []
    lines = noncurrent + current
    long_term = [(1, line[span][-1]) for line in book.lines.get("long_term_debt", ()) if span in line][:1]
    owed = sum(fact.value for _, fact in long_term)
    if owed > (1 + SLACK) * (total(lines) - total(short)) and not is_near(owed, total(lines), _CLOSE):
        return [(1, long_term[0][1]), *short]  # a line is missing from the facts, and the note's total has it
    return lines


def _with_long_term(book: Book, span: Span, long_term: Working, current: Working, short: Working) -> Working:
    """Long-term debt holds its current maturities by definition, but many filers tag the noncurrent line with it."""
    maturing = reading(book, "maturing_debt", span)
    if is_near(total(long_term), total(current)):
        return long_term
    beside = long_term + current
    if not maturing:
        within = long_term + short
    elif all(term in current for term in maturing):
        within = long_term + [term for term in current if term not in maturing]
    else:
        within = beside + [(-1, fact) for _, fact in maturing]
    if is_near(total(within), total(beside)):
        return beside
    for name, besides in (("debt", 0), ("debt_at_face", 0), ("debt_at_face", total(short))):
        if noted := total(reading(book, name, span)):
            nearest = min(within, beside, key=lambda it: abs(total(it) - besides - noted))
            if is_near(total(nearest) - besides, noted, _CLOSE):
                return nearest
    if long_term[0][1].concept == _SURELY_WITH_MATURITIES or not is_classified(book, span.end):
        return within
    if (habit := _holds_maturities(book, long_term[0][1].concept, span)) is not None:
        return within if habit else beside
    if not maturing:  # the current and the noncurrent line, as no other tag could be the second
        return beside
    if is_near(total(within), total(beside), _CLOSE):
        return within
    raise Undecided


def _holds_maturities(book: Book, tag: str, near: Span) -> bool | None:
    """What the tag meant at the nearest date that also has a noncurrent figure."""
    line = book.tags.get(tag, {})
    for span in sorted(line, key=lambda span: abs(span.end - near.end))[:4]:
        noncurrent, maturing = (total(reading(book, name, span)) for name in ("noncurrent_debt", "maturing_debt"))
        if noncurrent and maturing:
            return line[span][-1].value > noncurrent + maturing / 2
    return None
