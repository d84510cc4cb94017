"""Reads SEC's companyfacts document into a book."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any

from gotgan.base.messages import Catalog
from gotgan.research.statements.book import Book, Fact, Line, Span, whole_quarters
from gotgan.research.statements.items import ITEMS
from gotgan.research.statements.model import LARGEST_AMOUNT, Filing
from gotgan.research.statements.sec_calendar import FiledRow, fiscal_calendar
from gotgan.research.statements.vintages import is_restated

_text = Catalog(__file__)

Document = Mapping[str, Any]

# Proxy statements and 8-Ks carry facts too, filed later and not always the same.
PERIODIC_FORMS = frozenset(
    form + amended for form in ("10-K", "10-KT", "10-Q", "10-QT", "20-F", "40-F") for amended in ("", "/A")
)

_UNIVERSAL_TAGS = ("Assets", "Equity", "ProfitLoss", "NetIncomeLoss")


def filing_url(cik: int, accession: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{accession}-index.html"


def read_companyfacts(document: Document, as_of: date | None, name: str | None = None) -> Book:
    """Holds only what had been filed by `as_of`."""
    cutoff, cik = str(as_of or date.max), int(document["cik"])
    taxonomy, currency = _reporting(document["facts"], cutoff)
    book = Book(str(name or document["entityName"] or f"CIK {cik}").strip(), currency)
    units = {"money": currency, "per_share": f"{currency}/shares", "shares": "shares"}
    concepts, rows = document["facts"].get(taxonomy, {}), dict[str, list[FiledRow]]()
    for item in ITEMS.values():
        by_tag = {
            tag: sorted(_rows(concepts[tag]["units"].get(units[item.unit], ()), cutoff), key=lambda row: row[:2])
            for tag in (item.us_gaap if taxonomy == "us-gaap" else item.ifrs)
            if tag in concepts
        }
        book.lines[item.name] = [_line(tag, its_rows) for tag, its_rows in by_tag.items()]
        rows[item.name] = [row for its_rows in by_tag.values() for row in its_rows]
    for number, row in {row.filing: row for its_rows in rows.values() for row in its_rows}.items():
        url = filing_url(cik, number)
        book.filings[number] = Filing(number=number, company=book.company, form=row.form, filed=row.filed, url=url)
    book.calendar = fiscal_calendar(rows)
    if book.calendar and not _files_quarterly(list(book.filings.values())):
        book.calendar = [slot for slot in book.calendar if slot.quarter == 4]
        book.annual_only = True
        book.notices.append(_text("notice.annual_only"))
    return book


def _periodic(rows: Iterable[Document], cutoff: str) -> Iterator[Document]:
    return (row for row in rows if row["form"] in PERIODIC_FORMS and row["filed"] <= cutoff)


def _reporting(facts: Document, cutoff: str) -> tuple[str, str]:
    """The taxonomy and currency of the latest report. Convenience translations cover fewer periods."""
    counts = Counter(
        (row["filed"], taxonomy, unit)
        for taxonomy in ("us-gaap", "ifrs-full")
        for tag in _UNIVERSAL_TAGS
        for unit, rows in facts.get(taxonomy, {}).get(tag, {"units": {}})["units"].items()
        for row in _periodic(rows, cutoff)
    )
    return max(counts, key=lambda key: (key[0], counts[key]), default=("", "us-gaap", "USD"))[1:]


def _rows(rows: Iterable[Document], cutoff: str) -> Iterator[FiledRow]:
    for row in _periodic(rows, cutoff):
        filed, end, value = date.fromisoformat(row["filed"]), date.fromisoformat(row["end"]), row["val"]
        if type(value) not in (int, float) or not abs(value) < LARGEST_AMOUNT:
            raise ValueError("not an amount")
        start = date.fromisoformat(row["start"]) if "start" in row else None
        quarters = whole_quarters(start, end) if start else 0
        if quarters is not None and end <= filed:  # a later date is a slip or a forecast
            amount = int(value) if value == int(value) else value
            yield FiledRow(filed, row["accn"], row["form"], start, Span(end, quarters), amount)


def _line(tag: str, rows: Sequence[FiledRow]) -> Line:
    periods: dict[Span, list[FiledRow]] = {}
    for row in rows:
        periods.setdefault(row.span, []).append(row)
    recasting = {
        after.filing
        for versions in periods.values()
        for before, after in pairwise(versions)
        if is_restated(before.value, after.value)
    }
    return {
        span: [Fact(row.value, tag, span, row.filing, row.filed, recast=row.filing in recasting) for row in versions]
        for span, versions in periods.items()
    }


def _files_quarterly(filings: Sequence[Filing]) -> bool:
    """A company that moves abroad leaves its old 10-Qs on file."""
    latest = max(filings, key=lambda filing: filing.filed)
    return latest.form.startswith("10-") and any(filing.form.startswith("10-Q") for filing in filings)
