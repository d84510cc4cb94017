"""Items that filers spread over several tags, and slips that a filing's own numbers give away."""

import json
from datetime import date

import pytest

from gotgan.app.research import filings
from gotgan.research.sources.model import Company
from testbed import needs
from testbed.filed_years import CASH_FLOW, CONTRACTS, ENDS, FILED, balance, read, values, year
from testbed.market_files import Facts, encoded
from testbed.markets import Status

NONCURRENT, MATURING, SHORT = "LongTermDebtNoncurrent", "LongTermDebtCurrent", "ShortTermBorrowings"
COMBINED, PROPERTY = "DebtLongtermAndShorttermCombinedAmount", "PaymentsToAcquirePropertyPlantAndEquipment"
WHOLE_DA, AMORTIZATION = "DepreciationDepletionAndAmortization", "AmortizationOfIntangibleAssets"
RENT = "OperatingLeaseLeaseIncome"
EPS, SHARES = "EarningsPerShareDiluted", "WeightedAverageNumberOfDilutedSharesOutstanding"


def flows(**a_quarter):
    facts = year(CASH_FLOW, facts=year(to_date=(1000, 2000, 3000, 4000)))
    for tag, amount in a_quarter.items():
        year(tag, [amount * quarters for quarters in (1, 2, 3, 4)], facts)
    return facts


@pytest.mark.parametrize(
    ("tags", "debt"),
    [
        ({NONCURRENT: 70, MATURING: 10, "CommercialPaper": 5, "LongTermDebt": 80}, 85),
        ({NONCURRENT: 70, MATURING: 10, "DebtCurrent": 15}, 85),
        ({NONCURRENT: 70, MATURING: 10, "DebtCurrent": 10, "CommercialPaper": 6}, 86),
        ({NONCURRENT: 70, MATURING: 10, SHORT: 10}, 80),
        ({NONCURRENT: 70, SHORT: 10, "LongTermDebt": 80}, 80),
        ({NONCURRENT: 70, SHORT: 15, "LongTermDebt": 80}, 95),
        ({NONCURRENT: 70, "ConvertibleDebtNoncurrent": 200}, 270),
        ({NONCURRENT: 70, MATURING: 10, SHORT: 2, COMBINED: 80}, 82),
        ({NONCURRENT: 70, MATURING: 10, SHORT: 15, COMBINED: 85}, 85),
        ({NONCURRENT: 70, COMBINED: 90}, 90),
        ({"LongTermDebt": 70, "DebtCurrent": 30}, 100),
        ({"LongTermDebt": 70, "DebtCurrent": 30, "DebtInstrumentCarryingAmount": 71}, 70),
        ({"LongTermDebt": 70, MATURING: 10, "DebtInstrumentCarryingAmount": 81}, 80),
        ({"LongTermDebt": 70, MATURING: 10, SHORT: 5, "DebtInstrumentCarryingAmount": 71}, 75),
        ({"LongTermDebt": 70, MATURING: 70}, 70),
        ({"LongTermDebt": 70, MATURING: 10}, None),
        ({"SeniorNotesCurrent": 30, "LinesOfCreditCurrent": 4}, 34),
        ({"SecuredDebt": 25, "UnsecuredDebt": 100, "SeniorNotes": 60, "LineOfCredit": 40}, 125),
        ({NONCURRENT: 70, "Liabilities": 50}, None),
    ],
)
def test_debt_counts_each_loan_once_or_is_unknown(tags, debt):
    assert values(balance(AssetsCurrent=1, **tags), "debt")[-1] == debt


@pytest.mark.parametrize(
    ("tags", "item", "value"),
    [
        ({WHOLE_DA: 20, "DepreciationAndAmortization": 70}, "depreciation_amortization", 70),
        ({WHOLE_DA: 70, "Depreciation": 40, AMORTIZATION: 25}, "depreciation_amortization", 70),
        ({WHOLE_DA: 17, "Depreciation": 40, AMORTIZATION: 25}, "depreciation_amortization", 65),
        ({WHOLE_DA: 40, "Depreciation": 40, AMORTIZATION: 25}, "depreciation_amortization", 65),
        ({WHOLE_DA: 20, AMORTIZATION: 50}, "depreciation_amortization", 70),
        ({PROPERTY: 5, "PaymentsForConstructionInProcess": 80}, "capex", 85),
        ({"PaymentsForCapitalImprovements": 5, "PaymentsToDevelopRealEstateAssets": 30}, "capex", 35),
        ({"CostOfGoodsAndServicesSold": 500, "PolicyholderBenefitsAndClaimsIncurredNet": 300}, "gross_profit", None),
        ({"CostOfRevenue": 800, "PolicyholderBenefitsAndClaimsIncurredNet": 300}, "gross_profit", 200),
        ({"CostOfRevenue": 50, "CostOfGoodsAndServicesSold": 600}, "cost_of_revenue", 600),
        ({"CostOfRevenue": 50, "GrossProfit": 300}, "cost_of_revenue", 700),
    ],
)
def test_a_total_holds_its_parts(tags, item, value):
    assert values(flows(**tags), item) == [value] * 4


def test_a_notes_slice_does_not_stand_in_where_the_statements_line_is_missing():
    facts = year("DepreciationAndAmortization", (70, None, 210, 280), flows(**{WHOLE_DA: 20}))
    assert values(facts, "depreciation_amortization") == [70, None, None, 70]


def test_goodwill_is_not_the_whole_in_quarters_that_leave_the_trademarks_out():
    facts = balance(Goodwill=60, IndefiniteLivedTradeNames=30).add("Goodwill", None, ENDS[2], 60, FILED[2])
    assert values(facts, "goodwill_and_intangibles")[2:] == [None, 90]


def test_a_loan_repaid_since_the_year_end_is_not_missed():
    facts = balance(**{NONCURRENT: 70, SHORT: 30}).add("Revenues", "2025-01-01", "2025-03-31", 5, "2025-05-01")
    facts.add(NONCURRENT, None, "2025-03-31", 70, "2025-05-01")
    assert values(facts, "debt")[-1] is None
    assert values(facts.add(SHORT, None, ENDS[3], 30, "2025-05-01"), "debt")[-1] == 70


def links(*lines):
    names = ["us-gaap_LiabilitiesAndStockholdersEquity", *lines]
    places = "".join(f'<loc x:label="n{n}" x:href="a.xsd#{name}"/>' for n, name in enumerate(names))
    arcs = "".join(f'<calculationArc x:from="n0" x:to="n{n}"/>' for n in range(1, len(names)))
    spaces = 'xmlns="http://www.xbrl.org/2003/linkbase" xmlns:x="http://www.w3.org/1999/xlink"'
    return f"<linkbase {spaces}><calculationLink>{places}{arcs}</calculationLink></linkbase>".encode()


@pytest.mark.parametrize(
    ("answer", "debt"),
    [
        (Status(200, links(f"us-gaap_{NONCURRENT}", "us-gaap_ConvertibleDebtNoncurrent")), 100),
        (Status(200, links(f"us-gaap_{NONCURRENT}")), 70),
        (Status(200, links(f"us-gaap_{NONCURRENT}", "acme_TermLoanNoncurrent")), None),
        (Status(503), 70),
    ],
)
def test_the_calculation_links_say_whether_a_tag_is_a_line_of_its_own(app, markets, answer, debt):
    facts = balance(Assets=500, ConvertibleDebtNoncurrent=30, **{NONCURRENT: 70})
    markets.fail("sec", Status(200, encoded(facts.document)), where="companyfacts")
    markets.fail("sec", Status(200, encoded({"directory": {"item": [{"name": "a_cal.xml"}]}})), where="index.json")
    markets.fail("sec", answer, where="a_cal.xml")
    statements = filings(app).statements(Company(market="US", id="0000000001", symbol="A", name="A"))
    assert statements.quarters[-1].items["debt"].value == debt
    assert bool(statements.notices) == (answer.code == 503)


@pytest.mark.parametrize("first_day", ["2025-01-08", "2025-01-21", "2025-03-26"])
def test_neither_side_of_a_merger_passes_for_the_quarter(first_day):
    eve = date.fromordinal(date.fromisoformat(first_day).toordinal() - 1)
    facts = year().add("Revenues", "2025-01-01", eve, 5, "2025-05-01")
    facts.add("Revenues", first_day, "2025-03-31", 6, "2025-05-01")
    assert (values(facts), "merger" in read(facts).notices[0].en) == ([10, 20, 30, 40, None], True)


@pytest.mark.parametrize(("eps", "profits"), [(4.0, [400, 430]), (3.7, [370, 400])])
def test_eps_shows_whether_a_profit_is_already_the_owners(eps, profits):
    facts = flows(ProfitLoss=400, NetIncomeLossAttributableToNoncontrollingInterest=30)
    facts.add("EarningsPerShareBasic", "2024-01-01", ENDS[0], eps, FILED[0], unit="USD/shares")
    facts.add("WeightedAverageNumberOfSharesOutstandingBasic", "2024-01-01", ENDS[0], 100, FILED[0], unit="shares")
    assert [values(facts, item)[-1] for item in ("net_income", "net_income_total")] == profits


def test_eps_and_shares_are_all_on_one_side_of_a_split():
    facts = year()
    for start, end, filed in (("2024-01-01", ENDS[0], FILED[0]), ("2024-04-01", ENDS[1], FILED[1])):
        facts.add(EPS, start, end, 4.0, filed, unit="USD/shares").add(SHARES, start, end, 10, filed, unit="shares")
    facts.add(EPS, "2024-04-01", ENDS[1], 1.0, "2025-08-01", unit="USD/shares")
    assert values(facts, "eps_diluted")[:2] == [4, 4]
    facts.add(SHARES, "2024-04-01", ENDS[1], 40, "2025-08-01", unit="shares")
    assert (values(facts, "eps_diluted")[:2], values(facts, "shares_diluted")[:2]) == ([None, 1], [None, 40])


def test_a_first_buyback_counts_but_a_line_that_only_annual_reports_have_does_not():
    tag = "PaymentsForRepurchaseOfCommonStock"
    assert values(year(tag, (None, None, 5, 8), flows()), "buybacks") == [0, 0, 5, 3]
    facts = year(tag, (None, None, None, 8), flows())
    facts.add(CASH_FLOW, "2023-01-01", "2023-12-31", 1, "2024-02-01", "10-K")
    facts.add(CASH_FLOW, "2023-01-01", "2023-09-30", 1, "2023-11-01").add(tag, "2023-01-01", "2023-12-31", 8, FILED[3])
    assert values(facts, "buybacks")[-1] is None


def test_what_rests_on_a_wrong_figure_is_unknown_too_and_the_year_still_stands():
    statements = read(year(PROPERTY, (5, 10, 15, 2), flows()))
    assert [statements.quarters[-1].items[item].value for item in ("capex", "free_cash_flow")] == [None, None]
    assert statements.annual[0].items["free_cash_flow"].value == 98


def test_each_reference_filing_with_a_trait_is_read_right():
    folder = needs.shared("markets/traits")
    for case in (case for case in json.loads((folder / "cases.json").read_text()) if "company" not in case):
        facts = Facts()
        facts.document = json.loads((folder / case["name"] / "companyfacts.json").read_text())
        quarters = {str(quarter.period_end): quarter.items for quarter in read(facts).quarters}
        assert [quarters[it["period_end"]][it["item"]].value for it in case["want"]] == [
            it["value"] for it in case["want"]
        ]


@pytest.mark.parametrize(
    ("quarterly", "annual", "revenue"),
    [
        pytest.param({RENT: 90}, {CONTRACTS: 100}, None, id="a landlord's fees, filed once a year"),
        pytest.param({RENT: 90}, {"Revenues": 500}, None, id="its total, filed once a year"),
        pytest.param({CONTRACTS: 900}, {RENT: 8}, 900, id="a homebuilder's little rent"),
    ],
)
def test_revenue_is_whole_in_every_quarter_or_unknown(quarterly, annual, revenue):
    facts = year(CASH_FLOW)
    for tag, amount in quarterly.items():
        year(tag, [amount * quarters for quarters in (1, 2, 3, 4)], facts)
    for tag, amount in annual.items():
        year(tag, (None, None, None, amount), facts)
    assert values(facts) == [revenue] * 4
