"""What a filer's tags mean around a date. Two tags for one item need not be synonyms: one may be a slice of it."""

from collections.abc import Iterable
from datetime import date

from gotgan.research.statements.book import Book, Line, Span
from gotgan.research.statements.items import ITEMS
from gotgan.research.statements.vintages import is_same

_NEAR_DAYS = 375
# A tag under these shares is a slice. They are low, since losses on hedges can leave a true total at half of sales.
_OF_A_RIVAL, _OF_ITS_PART = 0.25, 0.5
_OF_A_BETTER_TAG = 0.95
_OF_ITS_COSTS = 0.5  # rent below this is not all of a company's revenue
_OF_ITS_FEES = 0.02  # and below this it is a note's, as at a homebuilder
_BESIDE_A_COST = 10  # other direct costs count from a tenth of the line


def is_financial(book: Book, day: date) -> bool:
    """A bank, broker or insurer holds its customers' money, and does not class its assets as current."""
    return not is_classified(book, day) and (_files(book, "customer_funds", day) or _files(book, "banking_income", day))


def is_classified(book: Book, day: date) -> bool:
    return _files(book, "current_assets", day)


def lines_for(book: Book, name: str, day: date) -> list[Line]:
    """The lines that can stand for the whole item, the preferred first."""
    item, lines = ITEMS[name], book.lines.get(name, [])
    if item.excludes:
        return [line for line in lines if not _leaves_out(book, line, lines, item.excludes, day)]
    if name == "rent":  # a maker's is from subletting, and only a landlord's is revenue
        return lines if _is_a_landlord(book, day) else []
    if not item.includes:
        return lines
    if is_financial(book, day) or (name == "revenue" and _is_a_landlord(book, day)):
        # Interest, premiums and rent are not revenue from contracts, which leaves only the fees.
        lines = [line for line in lines if "FromContract" not in concept_of(line) or _holds_rent(book, line, day)]
    parts = book.lines.get(item.includes, ())
    bars = [*((line, _OF_A_RIVAL) for line in lines), *((line, _OF_ITS_PART) for line in parts)]
    lines = [line for line in lines if not any(_is_mostly_under(line, *bar, day) for bar in bars)]
    # Where the total is filed only now and then, a narrower tag does not stand in for it in between.
    return [
        line
        for rank, line in enumerate(lines)
        if not any(_is_mostly_under(line, better, _OF_A_BETTER_TAG, day) for better in lines[:rank])
    ]


def _files(book: Book, name: str, day: date) -> bool:
    return any(abs((span.end - day).days) <= _NEAR_DAYS for line in book.lines.get(name, ()) for span in reversed(line))


def _is_a_landlord(book: Book, day: date) -> bool:
    """Its rent is more than its other revenue could hold, or it has rent and no current assets."""
    if not _files(book, "rent", day) or is_financial(book, day):
        return False
    rent = next(line for line in book.lines["rent"] if _near(line, day))
    if _files(book, "contract_revenue", day):
        fees = book.lines["contract_revenue"]
        if is_classified(book, day):
            return any(_is_mostly_under(line, rent, 1, day) for line in fees)
        return not any(_is_mostly_under(rent, line, _OF_ITS_FEES, day) for line in fees)
    costs = book.lines.get("all_costs", ())
    return not is_classified(book, day) and not any(_is_mostly_under(rent, it, _OF_ITS_COSTS, day) for it in costs)


def _holds_rent(book: Book, line: Line, day: date) -> bool:
    """Some landlords tag their whole revenue as from contracts: it then equals the costs and the operating profit."""
    for span in _near(line, day):
        costs, profit = book.fact("all_costs", span), book.fact("operating_income", span)
        if costs and profit and is_same(line[span][-1], costs._replace(value=costs.value + profit.value)):
            return True
    return False


def _leaves_out(book: Book, line: Line, rivals: list[Line], other_costs: str, day: date) -> bool:
    """Whether a cost line is one of several: a wider one is filed, or claims or running costs stand beside it."""
    for span in _near(line, day):
        revenue, gross = book.fact("revenue", span), book.fact("gross_profit", span)
        if revenue and gross and span.end == day:
            return not is_same(revenue, revenue._replace(value=gross.value + line[span][-1].value))
    if any(_is_mostly_under(line, rival, _OF_A_BETTER_TAG, day) for rival in rivals if rival is not line):
        return True
    times = 1 if concept_of(line) == "CostOfRevenue" else _BESIDE_A_COST  # the first is a total by definition
    return any(_is_mostly_under(line, other, times, day) for other in book.lines.get(other_costs, ()))


def concept_of(line: Line) -> str:
    return next((versions[0].concept for versions in line.values()), "")


def interchangeable(first: Line, second: Line, day: date) -> bool:
    """Two tags may stand for each other unless the nearest period that has both shows them apart."""
    shared = min(first.keys() & second.keys(), key=lambda span: (abs(span.end - day), -span.quarters), default=None)
    return shared is None or any(is_same(one, other) for one in first[shared] for other in second[shared])


def _is_mostly_under(line: Line, other: Line, share: float, day: date) -> bool:
    shared = _near(line.keys() & other.keys(), day)
    dwarfed = sum(0 <= line[span][-1].value < share * other[span][-1].value for span in shared)
    return dwarfed > len(shared) / 2


def _near(spans: Iterable[Span], day: date) -> list[Span]:
    return [span for span in spans if abs((span.end - day).days) <= _NEAR_DAYS]
