"""Lays a book of facts out as statements."""

from datetime import date

from gotgan.base.errors import NotFound
from gotgan.base.messages import Catalog
from gotgan.research.statements.book import Book, Slot, Working, total
from gotgan.research.statements.checks import breaches, period_workings
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Operand, Period, State, Statements, Value
from gotgan.research.statements.notices import notices
from gotgan.research.statements.repairs import repair
from gotgan.research.statements.tags import is_financial

_text = Catalog(__file__)


def assemble(book: Book, quarters: int, as_of: date | None) -> Statements:
    """The latest `quarters`, or as many whole years where the company files no quarters."""
    if not book.calendar:
        raise NotFound(_text("none_by" if as_of else "none", company=book.company, day=str(as_of)))
    repair(book)
    financial = is_financial(book, book.calendar[-1].end)
    count, length = (-(-quarters // 4), 4) if book.annual_only else (quarters, 1)
    workings = {slot: period_workings(book, slot.end, length) for slot in book.calendar[-count:]}
    filed = {name for row in workings.values() for name, working in row.items() if working}
    inapplicable = {
        name
        for name, item in SHOWN.items()
        if financial and (item.financial == "never" or (item.financial and name not in filed))
    }
    periods = tuple(_period(slot, length, row, inapplicable) for slot, row in workings.items())
    annual = tuple(
        _period(slot, 4, period_workings(book, slot.end, 4), inapplicable)
        for slot in workings
        if slot.quarter == 4 and not book.annual_only
    )
    cited = {number for period in (*periods, *annual) for value in period.items.values() for number in value.filings}
    remarks = (remark for day, remark in book.remarks if day >= periods[0].period_end)
    return Statements(
        company=book.company,
        currency=book.currency,
        financial=financial,
        as_of=as_of,
        quarters=() if book.annual_only else periods,
        years=periods if book.annual_only else (),
        annual=annual,
        filings={number: filing for number, filing in sorted(book.filings.items()) if number in cited},
        breaches=tuple(breaches(book, periods)),
        notices=(*book.notices, *remarks, *notices(book, periods)),
    )


def _period(slot: Slot, quarters: int, workings: dict[str, Working], inapplicable: set[str]) -> Period:
    return Period(
        fiscal_year=slot.year,
        fiscal_quarter=slot.quarter if quarters == 1 else None,
        period_end=slot.end,
        basis=slot.basis,
        items={name: _value(working, name in inapplicable) for name, working in workings.items()},
    )


def _value(working: Working, inapplicable: bool) -> Value:
    if inapplicable:
        return Value(state=State.NOT_APPLICABLE)
    if not working:
        return Value(state=State.NOT_REPORTED)
    operands = tuple(
        Operand(
            sign=sign,
            value=fact.value,
            concept=fact.concept,
            period_end=fact.span.end,
            months=3 * fact.span.quarters,
            filing=fact.filing,
        )
        for sign, fact in working
    )
    return Value(
        value=total(working),
        state=State.REPORTED if len(working) == 1 else State.DERIVED,
        filings=tuple(dict.fromkeys(operand.filing for operand in operands)),
        operands=operands,
    )
