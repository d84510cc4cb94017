"""Reads SEC's companyfacts document into a book."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any

from gotgan.messages import Catalog
from gotgan.research.statements.book import Book, Fact, Line, Slot, Span
from gotgan.research.statements.items import ITEMS
from gotgan.research.statements.model import Filing

_text = Catalog(__file__)

Document = Mapping[str, Any]

# Proxy statements and 8-Ks carry facts too, filed later and not always the same.
ANNUAL_FORMS = frozenset(form + amended for form in ("10-K", "10-KT", "20-F", "40-F") for amended in ("", "/A"))
PERIODIC_FORMS = ANNUAL_FORMS | {"10-Q", "10-Q/A", "10-QT", "10-QT/A"}

_QUARTER_DAYS = 91.3
_SLACK_DAYS = 29  # some retailers' quarters run 12 weeks, and one of them 16 or 17
_DATING_ITEMS = ("net_income", "net_income_total", "revenue", "operating_cash_flow")


def filing_url(cik: int, accession: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{accession}-index.html"


def read_companyfacts(document: Document, as_of: date | None, name: str | None = None) -> Book:
    """Holds only what had been filed by `as_of`."""
    cutoff = str(as_of or date.max)
    taxonomy, currency = _reporting(document["facts"], cutoff)
    book = Book(str(name or document["entityName"] or f"CIK {document['cik']}").strip(), currency)
    units = {"money": currency, "per_share": f"{currency}/shares", "shares": "shares"}
    concepts = document["facts"].get(taxonomy, {})
    for item in ITEMS.values():
        tags = [tag for tag in (item.us_gaap if taxonomy == "us-gaap" else item.ifrs) if tag in concepts]
        book.lines[item.name] = [
            _line(book, int(document["cik"]), tag, _periodic(concepts[tag]["units"].get(units[item.unit], ()), cutoff))
            for tag in tags
        ]
    book.calendar = _calendar(book)
    if book.calendar and not any(filing.form.startswith("10-Q") for filing in book.filings.values()):
        book.calendar = {slot: end for slot, end in book.calendar.items() if slot.quarter == 4}
        book.annual_only = True
        book.notices.append(_text("notice.annual_only"))
    return book


def _periodic(rows: Any, cutoff: str) -> list[Document]:
    return [row for row in rows if row["form"] in PERIODIC_FORMS and row["filed"] <= cutoff]


def _reporting(facts: Document, cutoff: str) -> tuple[str, str]:
    """The taxonomy and currency of the latest balance sheet. Convenience translations cover fewer periods."""
    counts = Counter(
        (row["filed"], taxonomy, unit)
        for taxonomy in ("us-gaap", "ifrs-full")
        for unit, rows in facts.get(taxonomy, {}).get("Assets", {"units": {}})["units"].items()
        for row in _periodic(rows, cutoff)
    )
    return max(counts, key=lambda key: (key[0], counts[key]), default=("", "us-gaap", "USD"))[1:]


def _line(book: Book, cik: int, tag: str, rows: list[Document]) -> Line:
    line: Line = {}
    for row in sorted(rows, key=lambda row: (row["filed"], row["accn"])):
        end, number = date.fromisoformat(row["end"]), row["accn"]
        quarters = _quarters_between(date.fromisoformat(row["start"]), end) if "start" in row else 0
        if quarters is None:
            continue
        if number not in book.filings:
            url = filing_url(cik, number)
            book.filings[number] = Filing(
                number=number, company=book.company, form=row["form"], filed=row["filed"], url=url
            )
        value, span = row["val"], Span(end, quarters)
        fact = Fact(int(value) if value == int(value) else float(value), tag, span, number, book.filings[number].filed)
        line.setdefault(span, []).append(fact)
    return line


def _quarters_between(start: date, end: date) -> int | None:
    days = (end - start).days
    quarters = round(days / _QUARTER_DAYS)
    return quarters if quarters > 0 and abs(days - quarters * _QUARTER_DAYS) <= _SLACK_DAYS else None


def _calendar(book: Book) -> dict[Slot, date]:
    """Numbers each quarter by its distance from the previous year end. The month cannot tell, in 52/53-week years."""
    facts = list(_dating_facts(book))
    year_ends = {fact.span.end for fact in facts if fact.span.quarters == 4}
    # Year-to-date figures date a year whose annual report is not on file. Cash flows are always year to date.
    cumulative = {fact.span for fact in facts if fact.span.quarters > 1}
    cumulative.update(span for line in book.lines["operating_cash_flow"] for span in line if span.quarters == 1)
    openings = {span.end - timedelta(span.quarters * _QUARTER_DAYS) for span in cumulative}
    calendar: dict[Slot, date] = {}
    # Where a filer mistyped a date, the one used most is written last and stays.
    for end, _ in reversed(Counter(fact.span.end for fact in facts).most_common()):
        if end in year_ends:
            calendar[Slot(_fiscal_year(end), 4)] = end
        elif slot := _interim_slot(end, year_ends, year_ends) or _interim_slot(end, openings, year_ends):
            calendar[slot] = end
    return calendar


def _dating_facts(book: Book) -> Iterator[Fact]:
    for name in _DATING_ITEMS:
        for line in book.lines[name]:
            for span, versions in line.items():
                # Twelve months in a 10-Q are a trailing total, not a fiscal year.
                annual = (fact for fact in versions if book.filings[fact.filing].form in ANNUAL_FORMS)
                yield from annual if span.quarters == 4 else versions if 0 < span.quarters < 4 else ()


def _interim_slot(end: date, openings: set[date], year_ends: set[date]) -> Slot | None:
    opening = max((day for day in openings if (end - day).days > _SLACK_DAYS), default=None)
    quarter = opening and _quarters_between(opening, end)
    if not opening or not quarter or quarter > 3:
        return None
    expected = opening + timedelta(365)
    closing = next((day for day in year_ends if abs((day - expected).days) <= _SLACK_DAYS), expected)
    return Slot(_fiscal_year(closing), quarter)


def _fiscal_year(year_end: date) -> int:
    """A 52/53-week year that spills into the first days of January belongs to the year before."""
    return (year_end - timedelta(7)).year
