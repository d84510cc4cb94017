import csv
import gzip
import io
import json
from datetime import date

import pytest

from gotgan.base.errors import BadInput, NotFound, TooLarge
from gotgan.base.messages import Language
from gotgan.research.statements import saved
from gotgan.research.statements.layout import statements_csv
from testbed.filed_years import CASH_FLOW, CONTRACTS, ENDS, FILED, balance, read, values, year
from testbed.market_files import Facts, accession, us_company


def test_the_fourth_quarter_is_the_year_less_nine_months_and_cites_both():
    last = read(year()).quarters[-1].items["revenue"]
    assert (last.value, last.state) == (40, "derived")
    assert last.filings == (accession(1, FILED[3]), accession(1, FILED[2]))
    assert [(operand.sign, operand.value, operand.months) for operand in last.operands] == [(1, 100, 12), (-1, 60, 9)]


def test_a_reported_quarter_wins_over_a_subtraction():
    assert values(year().add("Revenues", "2024-04-01", ENDS[1], 21, FILED[1])) == [10, 21, 30, 40]


def test_a_cumulative_figure_is_never_shown_for_a_quarter():
    assert values(year(CASH_FLOW, (None, 30, 60, 100), year()), "operating_cash_flow") == [None, None, 30, 40]


def test_three_reported_quarters_stand_in_for_a_missing_nine_months():
    facts = year(to_date=(10, None, None, 100))
    facts.add("Revenues", "2024-04-01", ENDS[1], 20, FILED[1]).add("Revenues", "2024-07-01", ENDS[2], 30, FILED[2])
    assert values(facts) == [10, 20, 30, 40]


@pytest.mark.parametrize(
    ("nine_months", "whole_year", "fourth_quarter"),
    [
        pytest.param(None, 80, 40, id="only the year is restated, so both stay as first filed"),
        pytest.param(45, None, 40, id="only the nine months are"),
        pytest.param(45, 80, 35, id="both are"),
        pytest.param(45, 100, 55, id="the year is confirmed after the nine months changed"),
        pytest.param(60, 80, 40, id="the nine months were last filed before the year changed"),
    ],
)
def test_like_is_subtracted_from_like(nine_months, whole_year, fourth_quarter):
    facts = year()
    if nine_months:
        facts.add("Revenues", "2024-01-01", ENDS[2], nine_months, "2025-11-01")
    if whole_year:
        facts.add("Revenues", "2024-01-01", ENDS[3], whole_year, "2026-02-01", "10-K")
    assert values(facts)[-1] == fourth_quarter


def test_a_business_sold_in_the_fourth_quarter_is_unknown_until_the_nine_months_are_filed_again():
    facts = Facts().add("Revenues", "2023-01-01", "2023-12-31", 100, "2024-02-01", "10-K")
    year(to_date=(25, 50, 75, 80), facts=facts).add("Revenues", "2023-01-01", "2023-12-31", 80, FILED[3], "10-K")
    assert [(it.check, it.item, str(it.period_end)) for it in read(facts).breaches] == [("recast", "revenue", ENDS[3])]
    assert values(facts)[-1] is None
    assert values(facts.add("Revenues", "2024-01-01", ENDS[2], 60, "2025-11-01"))[-1] == 20
    assert "recast" not in {it.check for it in read(facts).breaches}


def test_as_of_sees_neither_later_reports_nor_later_restatements():
    facts = year().add("Revenues", "2024-01-01", ENDS[0], 11, "2024-10-15", "10-Q/A")
    assert values(facts, as_of=date(2024, 10, 14)) == [10, 20]
    assert values(facts, as_of=date(2024, 10, 15))[0] == 11
    with pytest.raises(NotFound, match="2024-04-30"):
        read(facts, date(2024, 4, 30))


def test_a_proxy_statement_and_a_trailing_year_in_a_10q_change_nothing():
    facts = year().add("Revenues", "2024-01-01", ENDS[3], 999, "2025-04-01", "DEF 14A")
    facts.add("Revenues", "2023-07-01", ENDS[1], 77, FILED[1])
    assert [(it.fiscal_quarter, it.items["revenue"].value) for it in read(facts).quarters] == [
        (1, 10), (2, 20), (3, 30), (4, 40),
    ]  # fmt: skip


def test_a_changed_tag_is_followed_unless_the_two_are_seen_to_differ():
    facts = year("Revenues", (None, None, None, 100), year(CONTRACTS, (10, 30, 60, None)))
    assert values(facts) == [10, 20, 30, 40]
    assert values(facts.add("Revenues", "2024-01-01", ENDS[0], 15, FILED[0])) == [15, None, None, None]


def test_a_notes_narrower_quarter_does_not_displace_the_statements_own_line():
    facts = year("PaymentsToAcquirePropertyPlantAndEquipment", facts=year())
    for start, value in (("2024-04-01", 7), ("2024-01-01", 12)):
        facts.add("PaymentsToAcquireProductiveAssets", start, ENDS[1], value, FILED[1])
    assert values(facts, "capex") == [10, 20, 30, 40]


@pytest.mark.parametrize(
    ("to_date", "revenue"),
    [
        pytest.param({CONTRACTS: 10, "InterestIncomeExpenseNet": 30, "NoninterestIncome": 12}, 42, id="a bank's fees"),
        pytest.param({CONTRACTS: 2, "OperatingLeaseLeaseIncome": 90}, 92, id="a landlord's fees and rent"),
        pytest.param({CONTRACTS: 20, "OperatingLeaseLeaseIncome": 15}, 35, id="a hotel owner's"),
        pytest.param({"OperatingLeaseLeaseIncome": 90}, 90, id="rent alone"),
        pytest.param({"OperatingLeaseLeaseIncome": 2, "CostsAndExpenses": 90}, None, id="rent from subletting"),
        pytest.param(
            {CONTRACTS: 50, "OperatingLeaseLeaseIncome": 30, "CostsAndExpenses": 45, "OperatingIncomeLoss": 5},
            50,
            id="a total tagged as from contracts",
        ),
        pytest.param({CONTRACTS: 88, "RegulatedAndUnregulatedOperatingRevenue": 90}, 90, id="a utility's total"),
        pytest.param({"Revenues": 9, CONTRACTS: 90}, 90, id="a joint venture's sales tagged as the total"),
        pytest.param({"Revenues": 45, CONTRACTS: 90}, 45, id="a total after losses on hedges"),
        pytest.param({"SalesRevenueGoodsNet": 60, "SalesRevenueServicesNet": 30}, 90, id="goods and services"),
    ],
)
def test_a_slice_of_revenue_is_never_shown_as_the_whole(to_date, revenue):
    facts = year("NetIncomeLoss")
    for tag, value in to_date.items():
        year(tag, [value * quarters for quarters in (1, 2, 3, 4)], facts)
    assert values(facts) == [revenue] * 4


def test_a_balance_filed_under_tags_of_different_scope_is_pointed_out():
    with_restricted = "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"
    facts = balance(CashAndCashEquivalentsAtCarryingValue=50, **{with_restricted: 60})
    assert read(facts).notices == ()
    [notice] = read(facts.add(with_restricted, None, ENDS[2], 70, FILED[2])).notices
    assert notice.en.endswith("may not compare: Cash.")


def test_income_after_preferred_dividends_stands_for_net_income_only_where_there_are_none():
    facts = year("NetIncomeLossAvailableToCommonStockholdersBasic", facts=balance(PreferredStockValue=5))
    assert values(facts, "net_income") == [10, 20, 30, None]


def test_a_new_year_end_loses_no_quarter_and_pairs_none_wrongly():
    """June until 2023, six months to December, then December. The comparatives are recast to the new year."""
    facts = Facts()
    for start, end, value, filed, form in (
        ("2022-07-01", "2023-03-31", 60, "2023-05-01", "10-Q"),
        ("2022-07-01", "2023-06-30", 100, "2023-08-20", "10-K"),
        ("2023-07-01", "2023-09-30", 50, "2023-11-01", "10-Q"),
        ("2023-07-01", "2023-12-31", 110, "2024-03-01", "10-KT"),
        ("2024-01-01", "2024-03-31", 70, "2024-05-01", "10-Q"),
        ("2024-01-01", "2024-06-30", 150, "2024-08-01", "10-Q"),
        ("2023-01-01", "2023-06-30", 70, "2024-08-01", "10-Q"),
    ):
        facts.add(CASH_FLOW, start, end, value, filed, form)
    statements = read(facts)
    assert [(it.fiscal_quarter, it.items["operating_cash_flow"].value) for it in statements.quarters] == [
        (3, None), (4, 40), (1, 50), (2, 60), (1, 70), (2, 80),
    ]  # fmt: skip
    assert ["After 2023-12-31 the year end changed" in notice.en for notice in statements.notices] == [True]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        pytest.param("2025-01-25", "2025-03-31", id="the successor's part of a quarter"),
        pytest.param("2025-01-01", "2025-04-30", id="four months to a new year end"),
        pytest.param("2025-01-01", "9025-03-31", id="a mistyped year"),
        pytest.param("2026-01-01", "2026-03-31", id="a date after the filing"),
    ],
)
def test_a_stub_or_a_slip_is_no_quarter(start, end):
    assert values(year().add("Revenues", start, end, 5, "2025-05-01")) == [10, 20, 30, 40]


def test_a_missing_report_is_pointed_out_and_its_neighbour_is_unknown():
    statements = read(year(to_date=(10, None, 60, 100)))
    assert [it.items["revenue"].value for it in statements.quarters] == [10, None, 40]
    assert "2024-03-31 – 2024-09-30" in statements.notices[0].en


def test_a_company_that_has_moved_abroad_gets_years():
    facts = year().add("Revenues", "2025-01-01", "2025-12-31", 120, "2026-04-01", "20-F")
    assert [it.items["revenue"].value for it in read(facts).years] == [100, 120]


@pytest.mark.parametrize(
    ("start", "ends", "fiscal_year"),
    [
        pytest.param("2023-01-29", ("2023-04-29", "2023-07-29", "2023-10-28", "2024-02-03"), 2024, id="53 weeks"),
        pytest.param("2023-09-04", ("2023-11-26", "2024-02-18", "2024-05-12", "2024-09-01"), 2024, id="12-12-12-16"),
        pytest.param("2022-01-03", ("2022-04-03", "2022-07-03", "2022-10-02", "2023-01-01"), 2022, id="ends 1 January"),
    ],
)
def test_quarters_are_numbered_by_the_companys_own_calendar(start, ends, fiscal_year):
    facts = Facts()
    for number, end in enumerate(ends, 1):
        facts.add("Revenues", start, end, number, end, "10-K" if number == 4 else "10-Q")
    labels = [(it.fiscal_year, it.fiscal_quarter, str(it.period_end)) for it in read(facts).quarters]
    assert labels == [(fiscal_year, number, end) for number, end in enumerate(ends, 1)]


def test_a_company_with_no_annual_report_yet_is_dated_by_its_cash_flow():
    facts = Facts().add(CASH_FLOW, "2024-07-01", "2024-12-31", 5, "2025-02-01")
    [only] = read(facts).quarters
    assert (only.fiscal_year, only.fiscal_quarter) == (2025, 2)


def test_per_share_figures_are_never_subtracted_and_a_split_is_pointed_out():
    facts = year().add("EarningsPerShareDiluted", "2024-01-01", ENDS[2], 6.0, FILED[2], unit="USD/shares")
    facts.add("EarningsPerShareDiluted", "2024-01-01", ENDS[3], 1.0, FILED[3], "10-K", unit="USD/shares")
    shares = "WeightedAverageNumberOfDilutedSharesOutstanding"
    facts.add(shares, "2024-01-01", ENDS[0], 10, FILED[0], unit="shares")
    facts.add(shares, "2024-04-01", ENDS[1], 100, FILED[1], unit="shares")
    assert values(facts, "eps_diluted") == [None] * 4
    assert ["after Q1 FY2024" in notice.en for notice in read(facts).notices] == [True]


def test_not_reported_not_applicable_and_zero_are_three_things():
    maker = read(balance(AssetsCurrent=5, InventoryNet=0)).quarters[-1].items
    bank = read(balance(Deposits=5)).quarters[-1].items
    assert (maker["inventory"].value, maker["inventory"].state) == (0, "reported")
    assert (maker["gross_profit"].state, bank["gross_profit"].state) == ("not_reported", "not_applicable")


def test_a_foreign_filer_gets_years_in_its_own_currency_and_is_told_why():
    facts = Facts(taxonomy="ifrs-full").add("Revenue", "2024-01-01", ENDS[3], 900, FILED[3], "20-F", "EUR")
    for end, unit in ((ENDS[3], "USD"), (ENDS[3], "EUR"), ("2023-12-31", "EUR")):
        facts.add("Assets", None, end, 5, FILED[3], "20-F", unit)
    statements = read(facts)
    assert (statements.currency, statements.quarters, statements.years[0].items["revenue"].value) == ("EUR", (), 900)
    assert "no recent quarterly" in statements.notices[0].en


@pytest.mark.parametrize(
    ("facts", "found"),
    [
        (balance(Assets=101, Liabilities=60, StockholdersEquity=30), [("balance", "total_assets", 11)]),
        (balance(Assets=101, Liabilities=60, StockholdersEquity=30, MinorityInterest=11), []),
        (balance(Assets=101_000_000, Liabilities=60_000_000, StockholdersEquity=40_000_000), []),
        (
            year("GrossProfit", (17, 20, 30, 40), year()),
            [("sign", "cost_of_revenue", -7), ("order", "gross_profit", 7)],
        ),
        (year().add("Revenues", "2024-04-01", ENDS[1], 29, FILED[1]), [("sum", "revenue", 9)]),
        (balance(Assets=9_000).add("Assets", None, ENDS[2], 9, FILED[2]), [("scale", "total_assets", 8_991)]),
        (year(to_date=(10, 30, 60, 47)), [("sign", "revenue", -13)]),
    ],
)
def test_a_broken_identity_is_shown_and_rounding_is_not(facts, found):
    assert [(it.check, it.item, it.difference) for it in read(facts).breaches] == found


def test_the_csv_traces_each_value_and_keeps_a_name_from_being_a_formula():
    content = statements_csv(read(year(facts=Facts("=EVIL()"))), Language.EN).decode("utf-8-sig")
    [*_, row] = (row for row in csv.DictReader(io.StringIO(content)) if row["item"] == "revenue")
    assert (row["company"], row["value"]) == ("'=EVIL()", "40")
    assert row["working"] == "100 [Revenues, 12M→2024-12-31] − 60 [Revenues, 9M→2024-09-30]"
    assert row["links"].startswith("https://www.sec.gov/Archives/edgar/data/1/000000000125250201/0000000001-25-250201-")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", b'{"cik": 1, "fac', "line 1"),
        ("other.json", b'{"filings": {}}', "not an SEC companyfacts"),
        ("binary.json", b"\xff\xfe\xfd", "not JSON"),
        ("half-a-letter.json", rb'{"entityName": "\ud800"}', "not JSON"),
        ("cut.json.gz", gzip.compress(b"{}" * 99, mtime=0)[:20], "cannot be read"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        saved.saved_statements(tmp_path / name, 12, None)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "MAX_MEGABYTES", 1)
    (tmp_path / "big.gz").write_bytes(gzip.compress(b" " * 2**21))
    with pytest.raises(TooLarge):
        saved.saved_statements(tmp_path / "big.gz", 12, None)


def test_the_command_reads_a_file_without_loading_any_heavy_library(gotgan, tmp_path, monkeypatch):
    (tmp_path / "acme.json").write_text(json.dumps(us_company("ACME", 11, date(2023, 4, 1), 100)), "utf-16")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = gotgan("statements", "acme.json", "--quarters", "2", "--json", installed=True)
    assert [it["items"]["free_cash_flow"]["value"] for it in json.loads(done.stdout)["quarters"]] == [40e6, 42e6]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"sqlalchemy", "langgraph", "numpy", "httpx"}
