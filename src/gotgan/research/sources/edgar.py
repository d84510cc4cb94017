"""SEC EDGAR."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, partial
from typing import NotRequired, TypeVar

from pydantic_core import from_json
from typing_extensions import TypedDict

from gotgan.base.errors import GotganError, NotFound
from gotgan.base.messages import Catalog
from gotgan.research.sources import names
from gotgan.research.sources.cache import DAY, HOUR, LONGEST
from gotgan.research.sources.model import Company, FilingText, ListedFiling, ShareCount
from gotgan.research.sources.remote import Remote
from gotgan.research.sources.sections import sec_sections
from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.book import Book, Span
from gotgan.research.statements.calculations import Calculations, read_calculations
from gotgan.research.statements.companyfacts import Document, filing_url, periodic_rows, read_companyfacts
from gotgan.research.statements.composed import could_use_links
from gotgan.research.statements.model import Filing, Statements
from gotgan.research.unreadable import shaped

_text = Catalog(__file__)

T = TypeVar("T")

_DEPOSITARY = re.compile(rb"(?is)Security12bTitle.{0,600}?(?:American(?:\s|&#160;|&nbsp;)+Deposit[ao]ry|\bADSs?\b)")
_FOREIGN_STATE = re.compile(r"[A-Z]\d|\d[A-Z]")  # SEC's codes for places outside the United States


class _Ticker(TypedDict):
    cik_str: int
    ticker: str
    title: str


class _Page(TypedDict):
    accessionNumber: list[str]
    form: list[str]
    filingDate: list[str]
    reportDate: list[str]
    primaryDocument: list[str]


class _OlderPage(TypedDict):
    name: str
    filingFrom: str
    filingTo: str


class _Filings(TypedDict):
    recent: _Page
    files: NotRequired[list[_OlderPage]]


class _Profile(TypedDict):
    sic: NotRequired[str | None]
    stateOfIncorporation: NotRequired[str | None]
    filings: _Filings


class _File(TypedDict):
    name: str


class _Folder(TypedDict):
    item: list[_File]


class _Index(TypedDict):
    directory: _Folder


@dataclass(frozen=True)
class Edgar:
    remote: Remote
    data_url: str
    www_url: str

    def find(self, typed: str) -> Company:
        """By ticker, by registered name, or by CIK written as `CIK320193` or with ten digits."""
        listed = self.remote.get(
            f"{self.www_url}/files/company_tickers.json", _listed, fresh_for=7 * DAY, or_stale=True
        )
        if number := re.fullmatch(r"(?i)CIK\s*(\d{1,10})|(\d{10})", typed):
            cik = (number[1] or number[2]).zfill(10)
            unlisted = Company(market="US", id=cik, symbol="", name=f"CIK {cik}")
            return next((company for company in listed if company.id == cik), unlisted)
        ticker, name = names.ticker(typed), names.plain(typed)
        found = next((company for company in listed if company.symbol == ticker), None)
        found = found or next((company for company in listed if name and names.plain(company.name) == name), None)
        if not found:
            raise names.unknown(typed, self.remote.name, listed)
        return found

    def statements(self, company: Company, quarters: int, as_of: date | None) -> Statements:
        name = company.name if company.symbol else None  # the ticker list spells names better
        book = self._facts(company, lambda facts: read_companyfacts(facts, as_of, name))
        if could_use_links(book):
            try:
                book.calculations += self._calculations(company, book)
            except NotFound:
                pass  # not every filing has links
            except GotganError as error:
                book.notices.append(_text("no_links", cause=error.text))
        return assemble(book, quarters, as_of)

    def share_counts(self, company: Company, as_of: date) -> list[ShareCount]:
        """Every count on file, also after `as_of`: the later ones reveal a split."""
        return self._facts(company, lambda facts: list(_share_counts(company, shaped(Document, facts))))

    def trades_as_receipts(self, company: Company, as_of: date) -> bool:
        """Whether the quoted price is, or may be, that of a depositary share standing for several of the company's."""
        try:
            for filing in self.periodic_filings(company, as_of)[:1]:
                url = f"{self._folder(company, filing.number)}/{filing.main_file}"
                return self.remote.get(url, _names_receipts, fresh_for=LONGEST)
        except GotganError:
            pass  # without the cover page, only a company incorporated abroad is in doubt
        try:
            return bool(_FOREIGN_STATE.fullmatch(self._profile(company).get("stateOfIncorporation") or ""))
        except NotFound:
            return False

    def industry(self, company: Company) -> str:
        return self._profile(company).get("sic") or ""

    def periodic_filings(self, company: Company, as_of: date) -> list[ListedFiling]:
        """Newest first, reading older pages only until two annual reports are in hand."""

        def first_page(content: object) -> tuple[list[ListedFiling], list[str]]:
            listed = shaped(_Profile, content)["filings"]
            pages = sorted(listed.get("files", ()), key=lambda page: page["filingTo"], reverse=True)
            older = [page["name"] for page in pages if page["filingFrom"] <= str(as_of)]
            return _filings(company, listed["recent"], as_of), older

        filings, older = self._submissions(f"CIK{company.id}.json", first_page)
        for name in older:
            if sum(filing.annual for filing in filings) >= 2:
                break
            filings += self._submissions(name, lambda page: _filings(company, shaped(_Page, page), as_of))
        return sorted(filings, key=lambda filing: filing.filed, reverse=True)

    def text(self, company: Company, filing: ListedFiling) -> FilingText:
        url = f"{self._folder(company, filing.number)}/{filing.main_file}"
        return FilingText(filing=filing, sections=self.remote.get(url, sec_sections, fresh_for=LONGEST))

    def _calculations(self, company: Company, book: Book) -> Iterator[Calculations]:
        """Those of the latest report, and of the latest annual one."""
        annual = [slot for slot in book.calendar if slot.quarter == 4]
        for slot in dict.fromkeys([*book.calendar[-1:], *annual[-1:]]):
            for versions in (line.get(Span(slot.end, 0)) for line in book.lines["total_assets"]):
                folder = versions and self._folder(company, versions[0].filing)
                if folder and (name := self.remote.get(f"{folder}/index.json", _links_file, fresh_for=LONGEST)):
                    read = partial(read_calculations, end=slot.end, annual=slot.quarter == 4)
                    yield self.remote.get(f"{folder}/{name}", read, fresh_for=LONGEST)

    def _folder(self, company: Company, number: str) -> str:
        return f"{self.www_url}/Archives/edgar/data/{int(company.id)}/{number.replace('-', '')}"

    def _profile(self, company: Company) -> _Profile:
        return self._submissions(f"CIK{company.id}.json", partial(shaped, _Profile))

    def _facts(self, company: Company, read: Callable[[object], T]) -> T:
        url = f"{self.data_url}/api/xbrl/companyfacts/CIK{company.id}.json"
        return self.remote.get(url, lambda body: read(from_json(body)), fresh_for=6 * HOUR)

    def _submissions(self, name: str, read: Callable[[object], T]) -> T:
        url = f"{self.data_url}/submissions/{name}"
        return self.remote.get(url, lambda body: read(from_json(body)), fresh_for=6 * HOUR)


@lru_cache(maxsize=1)
def _listed(body: bytes) -> list[Company]:
    return [
        Company(market="US", id=f"{row['cik_str']:010}", symbol=row["ticker"], name=row["title"])
        for row in shaped(dict[str, _Ticker], from_json(body)).values()
    ]


def _links_file(index: bytes) -> str | None:
    """Some filings keep their links inside the schema."""
    files = [file["name"] for file in shaped(_Index, from_json(index))["directory"]["item"]]
    return next((name for end in ("_cal.xml", ".xsd") for name in files if re.fullmatch(rf"[\w.-]+{end}", name)), None)


def _names_receipts(page: bytes) -> bool:
    if b"<html" not in page[:5000].lower():
        raise ValueError("not a filing")
    return bool(_DEPOSITARY.search(page))


def _filings(company: Company, page: _Page, as_of: date) -> list[ListedFiling]:
    """Amendments are passed over: most replace one part, and hold none of the prose."""
    columns = page["accessionNumber"], page["form"], page["filingDate"], page["reportDate"], page["primaryDocument"]
    return [
        ListedFiling(
            number=number,
            company=company.name,
            form=form,
            filed=date.fromisoformat(filed),
            url=filing_url(int(company.id), number),
            annual=form != "10-Q",
            period=period,
            main_file=document,
        )
        for number, form, filed, period, document in zip(*columns, strict=True)
        if form in ("10-K", "10-KT", "10-Q") and filed <= str(as_of)
    ]


def _share_counts(company: Company, document: Document) -> Iterator[ShareCount]:
    """A cover page counts each class apart, and SEC's facts then leave the counts out, or give several for one day."""
    covers = periodic_rows(document, "dei", "EntityCommonStockSharesOutstanding", "shares")
    classes = Counter(number for number, _ in {(row["accn"], row["val"]) for row in covers})
    for row in (*covers, *periodic_rows(document, "us-gaap", "CommonStockSharesOutstanding", "shares")):
        if row["val"] >= 1 and (row in covers or row["accn"] not in classes):
            url = filing_url(int(company.id), row["accn"])
            yield ShareCount(
                shares=round(row["val"]),
                counted_on=row["end"],
                filing=Filing(number=row["accn"], company=company.name, form=row["form"], filed=row["filed"], url=url),
                other_classes=0 if classes[row["accn"]] == 1 else None,
            )
