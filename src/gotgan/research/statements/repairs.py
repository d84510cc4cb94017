"""Filers' slips that their own numbers give away, put right in the book before anything is worked out from it."""

from datetime import date

from gotgan.base.messages import Catalog
from gotgan.research.statements.book import Book, Fact, Span
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.parts import is_near
from gotgan.research.statements.splits import keep_one_split_basis

_text = Catalog(__file__)

NO_ROW = "no such line"
_TOTALS = ("total_assets", "total_liabilities", "total_equity", "liabilities_and_equity")
_SUBTOTALS = ("equity_parent", "current_assets", "current_liabilities")
_HALF_A_CENT = 0.005


def repair(book: Book) -> None:
    _drop_stale_totals(book)
    _rename_owners_profit(book)
    _enter_nothing_paid_yet(book)
    keep_one_split_basis(book)


def _drop_stale_totals(book: Book) -> None:
    """In a balance sheet that does not balance, a total that repeats an earlier report's was never updated."""
    stale = []
    for position, slot in enumerate(book.calendar):
        span = Span(slot.end, 0)
        now = {name: fact.value for name in (*_TOTALS, *_SUBTOTALS) if (fact := book.fact(name, span))}
        earlier = [Span(it.end, 0) for it in book.calendar[max(0, position - 4) : position]]
        repeated = [
            name
            for name, value in now.items()
            if value and any(fact.value == value for it in earlier if (fact := book.fact(name, it)))
        ]
        if set(repeated) & set(_TOTALS) and not _balances(book, now, span):
            stale.append((span, repeated))
    for span, names in stale:
        for line in (line for name in names for line in book.lines[name]):
            line.pop(span, None)
        book.remarks.append((span.end, _text("notice.stale_totals", day=str(span.end))))


def _balances(book: Book, totals: dict[str, int | float], span: Span) -> bool:
    sides = [totals[name] for name in ("total_assets", "liabilities_and_equity") if name in totals]
    if "total_liabilities" in totals and totals.keys() & {"total_equity", "equity_parent"}:
        besides = ("temporary_equity",) if "total_equity" in totals else ("temporary_equity", "minority_interest")
        equity = totals.get("total_equity", totals.get("equity_parent", 0))
        rest = sum(fact.value for name in besides if (fact := book.fact(name, span)))
        sides.append(totals["total_liabilities"] + equity + rest)
    return all(is_near(side, sides[0], 1e-4) for side in sides)


def _rename_owners_profit(book: Book) -> None:
    """Some filers tag the owners' profit as the whole. Earnings per share times the shares shows which it is."""
    for line in book.lines.get("net_income_total", ()):
        unclear = [span for span in line if not book.fact("net_income", span)]
        verdicts = {span: it for span in unclear if (it := _is_the_owners(book, line[span][-1])) is not None}
        if any(verdicts.values()):
            nearest = {span: min(verdicts, key=lambda it: abs(it.end - span.end)) for span in unclear}
            owners = {span: line.pop(span) for span in unclear if verdicts[nearest[span]]}
            book.lines["net_income"] = [*book.lines.get("net_income", ()), owners]


def _is_the_owners(book: Book, profit: Fact) -> bool | None:
    minority = book.fact("minority_income", profit.span)
    # Basic first: diluted earnings may take the minority's units in.
    for names in (("eps_basic", "shares_basic"), ("eps_diluted", "shares_diluted")):
        eps, shares = (book.fact(name, profit.span) for name in names)
        if minority and eps and shares:
            whole, less = (
                abs(amount - eps.value * shares.value) <= _HALF_A_CENT * shares.value
                for amount in (profit.value, profit.value - minority.value)
            )
            return None if whole == less else whole
    return None


def _enter_nothing_paid_yet(book: Book) -> None:
    """A cash-flow statement has no line for dividends or buybacks until the year's first payment."""
    for name in (name for name, item in SHOWN.items() if item.occasional):
        openings = {slot.end: days for slot in book.calendar if (days := _before_first_payment(book, name, slot.end))}
        once_a_year = [end for end in openings if book.quarter_of(end) == 4]
        for end, days in openings.items():
            # A line that only annual reports ever have may be lumped with others in between.
            lumped = end in once_a_year and len(once_a_year) > 1
            [line, *_] = (line for line in book.lines[name] if Span(end, book.quarter_of(end)) in line)
            for day in days:
                flow = book.fact("operating_cash_flow", Span(day, book.quarter_of(day)))
                if flow and book.itemised.get(day, not lumped):
                    line[flow.span] = [flow._replace(value=0, concept=NO_ROW, recast=None)]


def _before_first_payment(book: Book, name: str, end: date) -> list[date]:
    quarter = book.quarter_of(end)
    if quarter == 1 or not book.fact(name, Span(end, quarter)):
        return []
    days = book.ends_before(end)[: quarter - 1]
    return [] if any(book.fact(name, Span(day, length)) for day in days for length in (1, 2, 3)) else days
