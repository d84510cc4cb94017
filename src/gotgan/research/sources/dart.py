"""OpenDART. Its errors come with HTTP 200, as a status in the body."""

import io
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NotRequired, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from lxml import etree
from pydantic_core import from_json
from typing_extensions import TypedDict

from gotgan.base.errors import GotganError
from gotgan.research.sources import names
from gotgan.research.sources.cache import DAY, HOUR, LONGEST
from gotgan.research.sources.errors import Malformed, NoData, RateLimited, Refused, Transient
from gotgan.research.sources.model import Company, FilingText, ListedFiling, ShareCount
from gotgan.research.sources.remote import Remote
from gotgan.research.sources.sections import dart_sections
from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.dart_calendar import Listed
from gotgan.research.statements.dart_reports import read_reports
from gotgan.research.statements.dart_rows import Report, receipt_date, receipt_url
from gotgan.research.statements.model import Basis, Filing, Statements
from gotgan.research.unreadable import shaped

T = TypeVar("T")

FIRST_YEAR = 2015
_REPORT_CODES = {1: "11013", 2: "11012", 3: "11014", 4: "11011"}
_BASES: dict[Basis, str] = {"consolidated": "CFS", "separate": "OFS"}
_FAILURES: dict[str, tuple[type[GotganError], str]] = {
    **dict.fromkeys(("013", "014"), (NoData, "no_data")),
    **dict.fromkeys(("010", "011", "012", "901"), (Refused, "dart_key_refused")),
    **dict.fromkeys(("800", "900"), (Transient, "erring")),
    "020": (RateLimited, "rate_limited"),
}
_MAX_UNZIPPED = 128 * 2**20
_ENCRYPTED = 1
_MAX_PAGES = 5
_PERIODIC = re.compile(r"(?!\[첨부정정)(?:\[.*?\])*((사업|반기|분기)보고서)\s*\((20\d\d\.(?:0[1-9]|1[0-2]))\)")


class _Status(TypedDict):
    status: str


class _Profile(TypedDict):
    acc_mt: int
    induty_code: NotRequired[str]


class _Filed(TypedDict):
    rcept_no: str
    corp_name: str


class _Listed(_Filed):
    report_nm: str
    rcept_dt: str


class _Listing(TypedDict):
    list: list[_Listed]
    total_page: int


class _Count(_Filed):
    se: str
    distb_stock_co: str
    stlm_dt: str


@dataclass(frozen=True)
class Dart:
    remote: Remote
    url: str
    today: Callable[[], date]

    def find(self, typed: str) -> Company:
        """By stock code, corp_code or name. Of namesakes, the listed one that DART updated last is the living one."""
        rows = self._zipped("corpCode.xml", _register, fresh_for=7 * DAY, or_stale=True)
        code, name = names.stock_code(typed), names.plain(typed)
        matches = [row for row in rows if code in (row["stock_code"], row["corp_code"])]
        matches = matches or [row for row in rows if name and names.plain(row["corp_name"]) == name]
        matches = matches or [row for row in rows if name and names.plain(row["corp_eng_name"]) == name]
        if not matches:
            raise names.unknown(typed, self.remote.name, (_company(row) for row in rows if row["stock_code"]))
        return _company(max(matches, key=lambda row: (bool(row["stock_code"]), row["modify_date"])))

    def statements(self, company: Company, quarters: int, as_of: date | None) -> Statements:
        closing_month = self._profile(company, lambda profile: date(2000, min(profile["acc_mt"], 13), 1).month)
        day = min(as_of or date.max, self.today())
        # One more year than asked: the latest report lags, and a quarter needs the one before it.
        years = range(max(FIRST_YEAR, day.year - math.ceil(quarters / 4) - 1), day.year + 1)
        asked = [
            (year, quarter)
            for year in years
            for quarter in _REPORT_CODES
            if closing_month != 12 or date(year, 3 * quarter, 28) < day
        ]
        reports = [report for year, quarter in asked if (report := self._report(company, year, quarter))]
        titles = {
            filing.number: Listed(int(filing.period[:4]), int(filing.period[5:]), filing.annual)
            for filing in self._listed(company, date(years.start - 1, 1, 1), self.today())
        }
        return assemble(read_reports(company.name, reports, closing_month, titles, as_of), quarters, as_of)

    def share_counts(self, company: Company, as_of: date) -> list[ShareCount]:
        """The annual reports' counts up to `as_of`, and the newest of all, which reveals a split since."""
        return [*self._counts(company, as_of.year), *islice(self._counts(company, self.today().year), 1)]

    def industry(self, company: Company) -> str:
        return self._profile(company, lambda profile: profile.get("induty_code", ""))

    def periodic_filings(self, company: Company, as_of: date) -> list[ListedFiling]:
        """Newest period first, each in its last version by `as_of`."""
        filings = self._listed(company, as_of - timedelta(800), as_of)
        latest = {filing.period: filing for filing in sorted(filings, key=lambda filing: filing.number)}
        return [latest[period] for period in sorted(latest, reverse=True)]

    def text(self, company: Company, filing: ListedFiling) -> FilingText:
        sections = self._zipped("document.xml", dart_sections, fresh_for=LONGEST, rcept_no=filing.number)
        return FilingText(filing=filing, sections=sections)

    def _listed(self, company: Company, since: date, until: date) -> list[ListedFiling]:
        span = {"bgn_de": f"{since:%Y%m%d}", "end_de": f"{until:%Y%m%d}"}
        query = {"corp_code": company.id, "pblntf_ty": "A", "page_count": "100", **span}
        filings: list[ListedFiling] = []
        with suppress(NoData):
            for page in range(1, _MAX_PAGES + 1):
                listed, pages = self._json("list.json", _listing, 6 * HOUR, page_no=page, **query)
                filings += [filing for filing in listed if filing.filed <= until]
                if page >= pages:
                    break
        return filings

    def _report(self, company: Company, year: int, quarter: int) -> Report | None:
        for basis, division in _BASES.items():
            query = {"corp_code": company.id, "bsns_year": str(year), "reprt_code": _REPORT_CODES[quarter]}
            read = partial(_read_report, year, quarter, basis)
            with suppress(NoData):
                return self._json("fnlttSinglAcntAll.json", read, DAY, fs_div=division, **query)
        return None

    def _counts(self, company: Company, last_year: int) -> Iterator[ShareCount]:
        for year in range(last_year, last_year - 3, -1):
            query = {"corp_code": company.id, "bsns_year": str(year), "reprt_code": _REPORT_CODES[4]}
            with suppress(NoData):
                yield from self._json("stockTotqySttus.json", _share_counts, DAY, **query)

    def _profile(self, company: Company, read: Callable[[_Profile], T]) -> T:
        return self._json("company.json", lambda it: read(shaped(_Profile, it)), 7 * DAY, corp_code=company.id)

    def _json(self, name: str, read: Callable[[Any], T], fresh_for: float, **query: str | int) -> T:
        def checked(body: bytes) -> T:
            document = from_json(body)
            if (status := shaped(_Status, document)["status"]) != "000":
                raise self._failure(status)
            return read(document)

        return self.remote.get(f"{self.url}/{name}", checked, fresh_for=fresh_for, or_stale=False, **query)

    def _zipped(
        self, name: str, read: Callable[[bytes], T], *, fresh_for: float, or_stale: bool = False, **query: str
    ) -> T:
        def checked(body: bytes) -> T:
            if status := re.search(rb"<status>(\d{3})</status>|\"status\":\s*\"(\d{3})", body[:200]):
                raise self._failure((status[1] or status[2]).decode())
            with ZipFile(io.BytesIO(body)) as archive:
                # A report's attachments are named after it, with a suffix.
                main = min(archive.infolist(), key=lambda member: len(member.filename))
                if main.file_size > _MAX_UNZIPPED:
                    raise self.remote.failure(Malformed, "too_large", limit=_MAX_UNZIPPED // 2**20)
                if main.flag_bits & _ENCRYPTED or main.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise ValueError("packed in another way")  # whose output could not be bounded
                with archive.open(main) as member:
                    return read(member.read(_MAX_UNZIPPED))

        return self.remote.get(f"{self.url}/{name}", checked, fresh_for=fresh_for, or_stale=or_stale, **query)

    def _failure(self, status: str) -> GotganError:
        kind, key = _FAILURES.get(status, (Refused, "refused"))
        return self.remote.failure(kind, key, status=f"{int(status):03}")


@lru_cache(maxsize=1)
def _register(body: bytes) -> list[dict[str, str]]:
    root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    fields = ("corp_code", "corp_name", "corp_eng_name", "stock_code", "modify_date")
    return [{name: row.findtext(name, "").strip() for name in fields} for row in root.iter("list")]


def _company(row: dict[str, str]) -> Company:
    return Company(market="KR", id=row["corp_code"], symbol=row["stock_code"], name=row["corp_name"])


def _read_report(year: int, quarter: int, basis: Basis, document: Any) -> Report:
    return Report.read(year, quarter, basis, document.get("list"))


def _listing(content: object) -> tuple[list[ListedFiling], int]:
    document = shaped(_Listing, content)
    filings = [
        ListedFiling(
            number=row["rcept_no"],
            company=row["corp_name"],
            form=match[1],
            filed=date.fromisoformat(row["rcept_dt"]),
            url=receipt_url(row["rcept_no"]),
            annual=match[2] == "사업",
            period=match[3],
        )
        for row in document["list"]
        if (match := _PERIODIC.match(row["report_nm"].strip()))
    ]
    return filings, document["total_page"]


def _share_counts(document: Any) -> list[ShareCount]:
    """Shares in circulation, of all classes: the profit and equity that they are set against belong to all."""
    rows = {"".join(row["se"].split()): row for row in shaped(list[_Count], document.get("list"))}
    counts = {
        kind: int(digits) for kind, row in rows.items() if (digits := row["distb_stock_co"].replace(",", "")).isdigit()
    }
    if not counts.get("합계"):
        return []
    row, classes = rows["합계"], {kind: count for kind, count in counts.items() if kind != "합계"}
    common = sum(count for kind, count in classes.items() if re.search("보통|의결권이?있", kind))
    number = row["rcept_no"]
    filing = Filing(
        number=number, company=row["corp_name"], form="사업보고서", filed=receipt_date(number), url=receipt_url(number)
    )
    others = counts["합계"] - common if common else None if len(classes) > 1 else 0
    return [
        ShareCount(
            shares=counts["합계"], counted_on=date.fromisoformat(row["stlm_dt"]), filing=filing, other_classes=others
        )
    ]
