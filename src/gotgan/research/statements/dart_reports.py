"""Reads a company's OpenDART reports into a book."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise

from gotgan.base.messages import Catalog, Text
from gotgan.research.statements.book import Book, Fact, Slot, Span
from gotgan.research.statements.dart_calendar import Listed, Place, place_of
from gotgan.research.statements.dart_rows import Report, Row, receipt_url
from gotgan.research.statements.items import ITEMS, SHOWN, Item
from gotgan.research.statements.model import Filing
from gotgan.research.statements.vintages import is_restated

_text = Catalog(__file__)

_FORMS = {1: "분기보고서", 2: "반기보고서", 3: "분기보고서", 4: "사업보고서"}
_DUE_DAYS = {1: 60, 2: 60, 3: 60, 4: 120}  # the legal 45 and 90, with room for extensions
_PROFITS = ("net_income", "net_income_total")

Dated = Mapping[Place, Report]


def read_reports(
    company: str, reports: Sequence[Report], closing_month: int, listed: Mapping[str, Listed], as_of: date | None
) -> Book:
    places = [(place_of(report, reports, closing_month, listed), report) for report in reports]
    by_end = {place.end: (place, report) for place, report in places if place}
    dated = dict(by_end[end] for end in sorted(by_end))
    public = {place: report for place, report in dated.items() if report.filed <= (as_of or date.max)}
    book = Book(company, [*public.values()][-1].currency if public else "KRW")
    known = {place: report for place, report in public.items() if report.currency == book.currency}
    if as_of:
        book.notices += _as_of_notices(dated, as_of)
    if len(dated) < len(reports):
        book.notices.append(_text("notice.undated"))
    if len(known) < len(public):
        book.notices.append(_text("notice.currency", currency=book.currency))
    for place, report in known.items():
        book.itemised[place.end] = report.itemised
        url, form = receipt_url(report.receipt), _FORMS[report.quarter]
        book.filings[report.receipt] = Filing(
            number=report.receipt, company=company, form=form, filed=report.filed, url=url
        )
    for opening in sorted({place.opening for place in known}):
        _enter_year(book, [Place(opening, quarter) for quarter in (1, 2, 3, 4)], known)
    book.calendar.sort()
    return book


def _as_of_notices(dated: Dated, as_of: date) -> Iterator[Text]:
    yield _text("notice.dart_as_of")
    for place, report in dated.items():
        if _is_correction(place, report) and place.end < as_of < report.filed:
            yield _text("notice.corrected_later", year=place.year, quarter=place.quarter)


def _is_correction(place: Place, report: Report) -> bool:
    return (report.filed - place.end).days > _DUE_DAYS[report.quarter]


def _enter_year(book: Book, year: Sequence[Place], known: Dated) -> None:
    """A year's flows come from its own reports, unless those are of different vintages and next year's are not."""
    own = {place: known[place] for place in year if place in known}
    corrected = any(_is_correction(place, report) for place, report in own.items())
    usable = {
        statement: _comparable(year, known, statement) if corrected or _recast_within(year, known, statement) else {}
        for statement in ("income", "cash_flow")
    }
    following = usable["income"] or usable["cash_flow"]
    if usable["income"] or corrected:
        book.notices.append(_text("notice.comparatives" if usable["income"] else "notice.vintages", year=year[0].year))
    book.calendar += [Slot(it.end, it.year, it.quarter, report.basis) for it, report in {**following, **own}.items()]
    for item in ITEMS.values():
        stated = [place for place, report in own.items() if item.name in report.own]
        if usable.get(item.statement) and all(item.name in following[place].comparatives for place in stated):
            for place, report in following.items():
                _enter(book, item, place, report, report.comparatives.get(item.name, ()), recast=None)
        else:
            for place, report in own.items():
                _enter(book, item, place, report, report.own.get(item.name, ()), _recast(item.name, place, known))
    for place in own:
        _enter_restated_eps(book, place, known)


def _enter_restated_eps(book: Book, place: Place, known: Dated) -> None:
    """Next year's EPS for this period, where only a split can have changed it."""
    later = place.years_on(1)
    if _recast("eps_diluted", later, known) and not any(_recast(it, later, known) for it in _PROFITS):
        report = known[later]
        [row] = report.comparatives["eps_diluted"]
        for quarters, amount in ((place.quarter, row.to_date), (1, row.three_months)):
            versions = book.lines["eps_diluted"][0].get(Span(place.end, quarters))
            if versions and amount is not None:
                versions.append(versions[0]._replace(value=amount, filing=report.receipt, filed=report.filed))


def _comparable(year: Sequence[Place], known: Dated, statement: str) -> Dated:
    """Next year's report for each quarter, if all four exist on this year's basis and agree among themselves."""
    next_year = [place.years_on(1) for place in year]
    bases = {known[place].basis for place in (*year, *next_year) if place in known}
    if len(bases) > 1 or not all(place in known for place in next_year):
        return {}
    if _recast_within(next_year, known, statement, at_all=True):
        return {}
    return {place: known[place.years_on(1)] for place in year}


def _recast_within(year: Sequence[Place], known: Dated, statement: str, *, at_all: bool = False) -> bool:
    """Whether a report restated any of last year's items which the one before it had left alone."""
    names = (name for name, item in SHOWN.items() if item.statement == statement and item.adds_up)
    return any((False, True) in pairwise(_recast(name, place, known, at_all) for place in year) for name in names)


def _recast(name: str, place: Place, known: Dated, at_all: bool = False) -> bool | None:
    report, earlier = known.get(place), known.get(place.years_on(-1))
    if report and earlier and report.basis == earlier.basis and name in report.comparatives and name in earlier.own:
        return is_restated(earlier.own[name][0].amount, report.comparatives[name][0].amount, at_all=at_all)
    return None


def _enter(book: Book, item: Item, place: Place, report: Report, rows: Sequence[Row], recast: bool | None) -> None:
    for row in rows:
        to_date = 0 if item.statement == "balance" else place.quarter
        for quarters, amount in ((to_date, row.to_date), (1, row.three_months)):
            if amount is None:
                continue
            span = Span(place.end, quarters)
            fact = Fact(amount, row.concept, span, report.receipt, report.filed, report.basis, recast)
            if item.sum_of and item.statement == "balance":
                book.pieces.setdefault((item.name, place.end), []).append(fact)
            else:
                book.lines.setdefault(item.name, [{}])[0][span] = [fact]
