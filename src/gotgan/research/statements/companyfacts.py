"""Reads SEC's companyfacts document into a book."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import Any, NotRequired

from pydantic import StrictFloat, StrictInt
from typing_extensions import TypedDict

from gotgan.base.messages import Catalog
from gotgan.research.statements.book import Book, Fact, Line, Span, whole_quarters
from gotgan.research.statements.items import ITEMS
from gotgan.research.statements.model import LARGEST_AMOUNT, Filing
from gotgan.research.statements.sec_calendar import DATING_ITEMS, FiledRow, fiscal_calendar, interrupted_periods
from gotgan.research.statements.vintages import is_restated
from gotgan.research.unreadable import shaped

_text = Catalog(__file__)

# Proxy statements and 8-Ks carry facts too, filed later and not always the same.
PERIODIC_FORMS = frozenset(
    form + amended for form in ("10-K", "10-KT", "10-Q", "10-QT", "20-F", "40-F") for amended in ("", "/A")
)

_UNIVERSAL_TAGS = ("Assets", "Equity", "ProfitLoss", "NetIncomeLoss")
_FIRST_DAY, _LAST_DAY = date(1900, 1, 1), date(3000, 1, 1)  # beyond these, a year was mistyped
_quarters = lru_cache(maxsize=4096)(whole_quarters)


class Row(TypedDict):
    start: NotRequired[date]
    end: date
    val: StrictInt | StrictFloat
    accn: str
    form: str
    filed: date


class _Concept(TypedDict):
    units: dict[str, list[Any]]  # rows are checked only where they are read, which is a tenth of them


class Document(TypedDict):
    cik: int
    entityName: str | None
    facts: dict[str, dict[str, _Concept]]


def filing_url(cik: int, accession: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{accession}-index.html"


def read_companyfacts(content: object, as_of: date | None, name: str | None = None) -> Book:
    """Holds only what had been filed by `as_of`."""
    document = shaped(Document, content)
    cutoff, cik = as_of or date.max, document["cik"]
    taxonomy, currency = _reporting(document, cutoff)
    book = Book((name or document["entityName"] or f"CIK {cik}").strip(), currency)
    units = {"money": currency, "per_share": f"{currency}/shares", "shares": "shares"}
    concepts, is_us = document["facts"].get(taxonomy, {}), taxonomy == "us-gaap"
    own_tags = {
        item.name: [tag for tag in (item.us_gaap if is_us else item.ifrs) if tag in concepts] for item in ITEMS.values()
    }
    wanted = {
        tag: units[item.unit]
        for item in ITEMS.values()
        for tag in (item.tags if is_us else item.ifrs)
        if tag in concepts
    }
    filed = {tag: periodic_rows(document, taxonomy, tag, unit, cutoff) for tag, unit in wanted.items()}
    wholes, stubs = interrupted_periods(
        (row["start"], row["end"], row["filed"], row["accn"], row["form"])
        for item in DATING_ITEMS
        for tag in own_tags[item]
        for row in filed[tag]
        if "start" in row
    )
    by_tag = {tag: _whole_quarters(its_rows, stubs) for tag, its_rows in filed.items()}
    book.tags = {tag: _line(tag, its_rows) for tag, its_rows in by_tag.items()}
    book.lines = {item: [book.tags[tag] for tag in tags] for item, tags in own_tags.items()}
    book.remarks += [(end, _text("notice.stub", day=str(end))) for end in sorted({it.span.end for it in wholes})]
    rows = {item: [row for tag in tags for row in by_tag[tag]] for item, tags in own_tags.items()}
    rows["operating_cash_flow"] += wholes  # such a quarter has its place in the calendar, though no figures
    for number, row in {row.filing: row for its_rows in (wholes, *by_tag.values()) for row in its_rows}.items():
        url = filing_url(cik, number)
        book.filings[number] = Filing(number=number, company=book.company, form=row.form, filed=row.filed, url=url)
    book.calendar = fiscal_calendar(rows)
    if book.calendar and not _files_quarterly(list(book.filings.values())):
        book.calendar = [slot for slot in book.calendar if slot.quarter == 4]
        book.annual_only = True
        book.notices.append(_text("notice.annual_only"))
    return book


def periodic_rows(document: Document, taxonomy: str, tag: str, unit: str, cutoff: date = date.max) -> list[Row]:
    concept = document["facts"].get(taxonomy, {}).get(tag)
    rows = shaped(list[Row], concept["units"].get(unit, [])) if concept else []
    if not all(abs(row["val"]) < LARGEST_AMOUNT for row in rows):
        raise ValueError("not an amount")
    dated = (row for row in rows if _FIRST_DAY < row.get("start", row["end"]) <= row["end"] < _LAST_DAY)
    return [row for row in dated if row["form"] in PERIODIC_FORMS and row["filed"] <= cutoff]


def _reporting(document: Document, cutoff: date) -> tuple[str, str]:
    """The taxonomy and currency of the latest report. Convenience translations cover fewer periods."""
    counts = Counter(
        (row["filed"], taxonomy, unit)
        for taxonomy in ("us-gaap", "ifrs-full")
        for tag in _UNIVERSAL_TAGS
        if (concept := document["facts"].get(taxonomy, {}).get(tag))
        for unit in concept["units"]
        for row in periodic_rows(document, taxonomy, tag, unit, cutoff)
    )
    return max(counts, key=lambda key: (key[0], counts[key]), default=(cutoff, "us-gaap", "USD"))[1:]


def _whole_quarters(rows: Iterable[Row], stubs: set[tuple[date, date]]) -> list[FiledRow]:
    """In the order of filing."""
    found = []
    for row in rows:
        start, end, value = row.get("start"), row["end"], row["val"]
        quarters = _quarters(start, end) if start else 0
        if quarters is not None and end <= row["filed"] and (start, end) not in stubs:  # a later date is a slip
            amount = int(value) if value == int(value) else value
            found.append(FiledRow(row["filed"], row["accn"], row["form"], start, Span(end, quarters), amount))
    return sorted(found, key=lambda row: row[:2])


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
