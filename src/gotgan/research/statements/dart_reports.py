"""Reads OpenDART's periodic reports into a book. Their rows carry no dates, so each report is dated first."""

import re
from calendar import monthrange
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from gotgan.messages import Catalog
from gotgan.research.statements.book import Book, Fact, Slot, Span
from gotgan.research.statements.items import ITEMS, Item
from gotgan.research.statements.model import Basis, Filing

_text = Catalog(__file__)

_DIVISIONS = {"income": ("IS", "CIS"), "balance": ("BS",), "cash_flow": ("CF",)}
_FORMS = {1: "분기보고서", 2: "반기보고서", 3: "분기보고서", 4: "사업보고서"}
_DUE_DAYS = {1: 60, 2: 60, 3: 60, 4: 120}  # the legal 45 and 90, with room for extensions
_NUMBERING = re.compile(r"^\s*(?:[IVXⅠ-Ⅻ\d]+|[가나다라마바사아])[.)]")


def receipt_url(number: str) -> str:
    return f"https://dart.fss.or.kr/dsaf001/main.do?rcpNo={number}"


def receipt_date(number: str) -> date:
    return date.fromisoformat(number[:8])


@dataclass(frozen=True)
class Row:
    division: str
    account_id: str
    name: str
    amounts: Mapping[str, int | float]  # by column; an empty cell is absent, not zero

    @classmethod
    def read(cls, row: Mapping[str, str]) -> "Row":
        cells = {key: cell.replace(",", "").strip() for key, cell in row.items() if key.endswith("_amount") and cell}
        amounts = {key: float(cell) if "." in cell else int(cell) for key, cell in cells.items() if cell.strip("-")}
        return cls(row["sj_div"], row["account_id"], row["account_nm"].strip(), amounts)

    @cached_property
    def tag(self) -> str:
        return re.sub(r"^ifrs(-full)?_", "", self.account_id)

    @cached_property
    def plain_name(self) -> str:
        return re.sub("[분반]기", "당기", re.sub(r"\(.*?\)|\W", "", _NUMBERING.sub("", self.name)))


@dataclass(frozen=True)
class Report:
    business_year: int
    quarter: int
    basis: Basis
    receipt: str
    filed: date
    term: int | None  # 제56기
    currency: str
    rows: Sequence[Row]

    @classmethod
    def read(cls, business_year: int, quarter: int, basis: Basis, rows: Sequence[Mapping[str, str]]) -> "Report":
        receipt, currency = rows[0]["rcept_no"], rows[0].get("currency") or "KRW"
        term = re.search(r"제\s*(\d+)", rows[0].get("thstrm_nm") or "")
        read = [Row.read(row) for row in rows if row["sj_div"] != "SCE"]
        number = int(term[1]) if term else None
        return cls(business_year, quarter, basis, receipt, receipt_date(receipt), number, currency, read)


def quarter_end(slot: Slot, closing_month: int) -> date:
    year, month = divmod(slot.year * 12 + closing_month - 1 - 3 * (4 - slot.quarter), 12)
    return date(year, month + 1, monthrange(year, month + 1)[1])


def read_reports(company: str, closing_month: int, reports: Sequence[Report], as_of: date | None) -> Book:
    dated = {_slot(report, reports, closing_month): report for report in reports}
    book = Book(company, dated[max(dated)].currency if dated else "KRW")
    corrected = {
        slot for slot, report in dated.items()
        if (report.filed - quarter_end(slot, closing_month)).days > _DUE_DAYS[slot.quarter]
    }  # fmt: skip
    known = {
        slot: report
        for slot, report in sorted(dated.items())
        if report.filed <= (as_of or date.max) and report.currency == book.currency
    }
    if as_of:
        book.notices.append(_text("notice.dart_as_of"))
        for slot in sorted(corrected - known.keys()):
            if quarter_end(slot, closing_month) < as_of < dated[slot].filed:
                book.notices.append(_text("notice.corrected_later", year=slot.year, quarter=slot.quarter))
    for year in sorted({slot.year for slot in known}):
        _enter_year(book, year, known, corrected, closing_month)
    _settle_tax_signs(book)
    if "separate" in book.bases.values():
        book.notices.append(_text("notice.separate" if len(set(book.bases.values())) == 1 else "notice.mixed_bases"))
    return book


def _slot(report: Report, reports: Sequence[Report], closing_month: int) -> Slot:
    """Unless the year closes in December, one business year mixes two fiscal years: pair by the term's number."""
    ends_same_year = quarter_end(Slot(report.business_year, report.quarter), closing_month).year == report.business_year
    year = report.business_year + (0 if ends_same_year else 1)
    if closing_month != 12 and report.term:
        for annual in reports:
            if annual.quarter == 4 and annual.term and abs(annual.business_year - report.business_year) <= 1:
                paired = annual.business_year + report.term - annual.term
                if abs(paired - year) <= 1:
                    return Slot(paired, report.quarter)
    return Slot(year, report.quarter)


def _enter_year(book: Book, year: int, known: Mapping[Slot, Report], corrected: set[Slot], closing_month: int) -> None:
    """A year's flows come from its own reports, unless a late correction has left those of different vintages."""
    slots = [Slot(year, quarter) for quarter in (1, 2, 3, 4)]
    following = [known.get(Slot(year + 1, slot.quarter)) for slot in slots]
    mixed = any(slot in corrected and slot in known for slot in slots)
    restated = mixed and all(following)
    if mixed:
        book.notices.append(_text("notice.comparatives" if restated else "notice.vintages", year=year))
    for slot, later in zip(slots, following, strict=True):
        own, end = known.get(slot), quarter_end(slot, closing_month)
        flows = later if restated else own
        for report in filter(None, (own, flows)):
            url, form = receipt_url(report.receipt), _FORMS[report.quarter]
            book.filings[report.receipt] = Filing(
                number=report.receipt, company=book.company, form=form, filed=report.filed, url=url
            )
            book.calendar[slot], book.bases[slot] = end, report.basis
        for item in ITEMS.values():
            if source := own if item.statement == "balance" else flows:
                _enter(book, item, source, end, comparative=source is not own)


def _enter(book: Book, item: Item, report: Report, end: date, *, comparative: bool) -> None:
    def fact(row: Row, concept: str, column: str, quarters: int) -> Fact:
        amount = abs(row.amounts[column]) if item.unsigned else row.amounts[column]
        return Fact(
            amount, f"{row.division}:{concept}", Span(end, quarters), report.receipt, report.filed, report.basis
        )

    line = book.lines.setdefault(item.name, [{}])[0]
    for column, quarters in _columns(item, report.quarter, comparative):
        rows = [row for row in report.rows if row.division in _DIVISIONS[item.statement] and column in row.amounts]
        if item.sum_of and (summed := [row for row in rows if re.fullmatch(item.sum_of, row.plain_name)]):
            book.pieces[item.name, end] = [fact(row, row.name, column, quarters) for row in summed]
        elif match := next(_matches(item, rows), None):
            line.setdefault(Span(end, quarters), [fact(*match, column, quarters)])


def _settle_tax_signs(book: Book) -> None:
    """Tax may be a refund, so it cannot be unsigned. Where it is added to reach net income, it was written negated."""
    taxes, before, after = (book.lines.get(it, [{}])[0] for it in ("income_tax", "pretax_income", "net_income_total"))
    for span in taxes.keys() & before.keys() & after.keys():
        [tax] = taxes[span]
        if before[span][0].value + tax.value == after[span][0].value:
            taxes[span] = [tax._replace(value=-tax.value)]


def _columns(item: Item, quarter: int, comparative: bool) -> list[tuple[str, int]]:
    """Each column and the quarters it covers: `thstrm_amount` is three months of income, but cash flow to date."""
    if item.statement == "balance":
        return [("thstrm_amount", 0)]
    if quarter == 4:
        return [("frmtrm_amount" if comparative else "thstrm_amount", 4)]
    main, to_date = ("frmtrm_q_amount", "frmtrm_add_amount") if comparative else ("thstrm_amount", "thstrm_add_amount")
    return [(main, 1), (to_date, quarter)] if item.statement == "income" else [(main, quarter)]


def _matches(item: Item, rows: Sequence[Row]) -> Iterator[tuple[Row, str]]:
    """Filers choose the ids, so a name settles between rows with the same id, and stands in where there is none."""
    for division in _DIVISIONS[item.statement]:
        stated = [row for row in rows if row.division == division]
        for tag in item.ifrs:
            tagged = sorted((row for row in stated if row.tag == tag), key=lambda row: row.plain_name not in item.names)
            yield from ((row, row.account_id) for row in tagged)
        for name in item.names:
            # The owners' share of profit and of comprehensive income often have the same name.
            named = [row for row in stated if row.plain_name == name and "ComprehensiveIncome" not in row.tag]
            if len(named) == 1:
                yield named[0], named[0].name
