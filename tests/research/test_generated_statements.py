"""Companies made up from known quarters, then filed as the regulators would hold them, whole or damaged."""

import json
from contextlib import suppress
from copy import deepcopy
from datetime import date, timedelta
from itertools import accumulate

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from gotgan.base.errors import NotFound
from gotgan.base.messages import Language
from gotgan.research.analysis.financial import Financials
from gotgan.research.sources.sections import dart_sections, sec_sections
from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.companyfacts import read_companyfacts
from gotgan.research.statements.dart_calendar import Listed
from gotgan.research.statements.dart_reports import read_reports
from gotgan.research.statements.dart_rows import Report
from gotgan.research.statements.layout import statements_csv
from gotgan.research.unreadable import UNREADABLE
from testbed.market_files import (
    DART_DOCUMENT,
    KOREAN_BUSINESS,
    Facts,
    dart_row,
    korean_report,
    sec_page,
    us_company,
)

DAY = timedelta(1)
TAGS = ("Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax")
CASH_FLOW = "NetCashProvidedByUsedInOperatingActivities"

# Each fiscal year's quarters. A short one is the transition to a new year end.
in_months = st.lists(st.sampled_from([4, 4, 4, 1, 2, 3]), min_size=2, max_size=4).map(
    lambda years: [[relativedelta(months=3)] * quarters for quarters in (4, *years)]
)
in_weeks = st.sampled_from([(13, 13, 13, 13), (12, 12, 12, 16), (16, 12, 12, 12)]).flatmap(
    lambda weeks: st.lists(st.sampled_from([weeks, (*weeks[:3], weeks[3] + 1)]), min_size=3, max_size=4)
)
calendars = in_months | in_weeks.map(lambda years: [[timedelta(weeks=it) for it in year] for year in years])
first_days = st.builds(date, st.just(2019), st.integers(1, 12), st.just(1))
amounts = st.lists(st.integers(1_000, 9_000), min_size=20, max_size=20)
lost_reports = st.sets(st.integers(0, 19), max_size=3)


def quarters_of(first_day, calendar, amounts):
    """(position, number in its year, is last in it, year's first day, own first day, last day, amount, year to date)"""
    position = 0
    for year in calendar:
        starts = list(accumulate(year, initial=first_day))
        for number in range(1, len(year) + 1):
            to_date = sum(amounts[position - number + 1 : position + 1])
            dates = (starts[0], starts[number - 1], starts[number] - DAY)
            yield position, number, number == len(year), *dates, amounts[position], to_date
            position += 1
        first_day = starts[-1]


def assert_true_or_unknown(statements, quarters, lost):
    """Only a lost report may cost a value, and only its own quarter's or the next one's."""
    shown = {period.period_end: period for period in statements.quarters}
    assert shown.keys() <= {quarter[5] for quarter in quarters}
    for position, number, *_, end, amount, _ in quarters:
        found = [shown[end].items[it].value if end in shown else None for it in ("revenue", "operating_cash_flow")]
        assert set(found) <= {amount, None} if {position, position - 1} & lost else found == [amount] * 2
        assert end not in shown or shown[end].fiscal_quarter == number
    assert statements.breaches == ()


@given(first_days, calendars, amounts, lost_reports, st.integers(0, 20))
def test_a_us_companys_quarters_are_true_or_unknown(first_day, calendar, amounts, lost, tag_changes_at):
    facts, quarters = Facts(), list(quarters_of(first_day, calendar, amounts))
    for position, number, is_last, *_, end, _, _ in quarters:
        form = "10-Q" if not is_last else "10-K" if number == 4 else "10-KT"
        tag, filed = TAGS[position >= tag_changes_at], end + 40 * DAY
        with_last_years = [it for it in quarters if it[1] == number and 0 <= (end - it[5]).days < 375]
        for *_, year_start, start, its_end, amount, to_date in with_last_years if position not in lost else ():
            facts.add(tag, year_start, its_end, to_date, filed, form)
            facts.add(CASH_FLOW, year_start, its_end, to_date, filed, form)
            if not is_last and number > 1:
                facts.add(tag, start, its_end, amount, filed, form)
    assert_true_or_unknown(assemble(read_companyfacts(facts.document, None), 80, None), quarters, lost)


@given(first_days, in_months, amounts, lost_reports, st.sampled_from([1, -1]))
def test_a_korean_companys_quarters_are_true_or_unknown(first_day, calendar, amounts, lost, sign):
    reports, listed, quarters = [], {}, list(quarters_of(first_day, calendar, amounts))
    for position, number, is_last, *_, end, amount, to_date in quarters:
        receipt = f"{end + 40 * DAY:%Y%m%d}000001"
        income = {"thstrm": to_date} if is_last else {"thstrm": amount, "thstrm_add": to_date}
        rows = [
            dart_row("CIS", "ifrs-full_Revenue", "매출액", **income),
            dart_row("CF", "ifrs-full_CashFlowsFromUsedInOperatingActivities", "영업활동", thstrm=to_date),
            dart_row("CF", "-", "유형자산의 취득", thstrm=sign**position * to_date),
        ]
        listed[receipt] = Listed(end.year, end.month, annual=is_last)
        if position not in lost:
            stamped = [row | {"rcept_no": receipt} for row in rows]
            reports.append(Report.read(end.year, 4 if is_last else number, "consolidated", stamped))
    statements = assemble(read_reports("회사", reports, quarters[-1][5].month, listed, None), 80, None)
    assert_true_or_unknown(statements, quarters, lost)
    assert {period.items["free_cash_flow"].value for period in statements.quarters} <= {0, None}


oddities = st.sampled_from(
    [
        *(None, True, 0, -1, 0.5, 1e-320, 10**20, 10**400, float("nan"), "", "-", "1.e999", "\n", [], {}),
        *("0001-01-01", "9999-12-31", "2024-02-30", "2023-06-15", "10-K", "20-F", "00010101000001", "99991231000001"),
        *("BS", "CF", "-5", "0", "0.0000001", "제 9999 기", "USD"),
    ]
)


def places_in(node):
    for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
        yield node, key
        yield from places_in(node[key])


def damaged(document, data):
    document = deepcopy(document)
    places = list(places_in(document))
    for place, oddity in data.draw(
        st.lists(st.tuples(st.integers(0, len(places) - 1), oddities), min_size=1, max_size=3)
    ):
        node, key = places[place]
        node[key] = oddity
    return document


def assert_it_can_be_shown(book):
    with suppress(NotFound):
        statements = assemble(book, 5, None)
        json.dumps(statements.document()["quarters"], allow_nan=False, ensure_ascii=False).encode()
        statements_csv(statements, Language.KO)
        Financials(statements=statements, as_of=date(2026, 1, 1)).analyse()
        for value in (value for period in statements.periods for value in period.items.values()):
            assert (value.value or 0) == sum(operand.sign * operand.value for operand in value.operands)


@given(st.data())
def test_damaged_companyfacts_are_refused_or_shown(data):
    document = damaged(us_company("ACME", 11, date(2023, 4, 1), 100), data)
    try:
        book = read_companyfacts(document, None)
    except UNREADABLE:
        return
    assert_it_can_be_shown(book)


@given(st.data(), st.integers(1, 12))
def test_damaged_dart_reports_are_refused_or_shown(data, closing_month):
    periods = [(year, quarter) for year in (2023, 2024) for quarter in (1, 2, 3, 4)]
    answers = damaged([korean_report(*period, 100) for period in periods], data)
    try:
        reports = [Report.read(*period, "consolidated", rows) for period, rows in zip(periods, answers, strict=True)]
    except UNREADABLE:
        return
    assert_it_can_be_shown(read_reports("회사", reports, closing_month, {}, date(2026, 1, 1)))


@pytest.mark.parametrize("mark", ["<", "&", "&#12;", "\x0c", "<!-- \x0c -->", "<?x y?>", "</B>"])
def test_a_stray_mark_does_not_cost_a_filing_its_text(mark):
    sec = sec_sections(sec_page(2025).replace(b"anvils", f"anvils{mark} ".encode()))
    dart = dart_sections(DART_DOCUMENT.replace("<주의>".encode(), mark.encode()))
    assert (sec["business"][0].endswith("the desert."), KOREAN_BUSINESS in dart["business"]) == (True, True)
