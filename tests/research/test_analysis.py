import math
from datetime import date, timedelta

import pytest

from gotgan.base.messages import Text
from gotgan.research.analysis.financial import Financials
from gotgan.research.analysis.market import Comparison
from gotgan.research.analysis.operations import Amount, Growth, Margin, Ratio
from gotgan.research.analysis.price_operations import Drawdown, PriceReturn, Volatility
from gotgan.research.analysis.stock import AgainstIndex
from gotgan.research.analysis.valuation import Valuation
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import ShareCount
from gotgan.research.sources.prices import Price, Prices, Split
from gotgan.research.statements.assemble import assemble
from gotgan.research.statements.companyfacts import read_companyfacts
from gotgan.research.statements.model import Breach, Filing
from testbed.market_files import us_company

LAST_DAY = date(2026, 3, 31)


def company(name="ACME", first_end=date(2023, 4, 1), base=100):
    """Revenue of 100, 110, ... 210 million; net income a tenth of it; equity 400 million."""
    return assemble(read_companyfacts(us_company(name, 11, first_end, base), None), 12, None)


def prices(closes, adjusted=None, splits=None):
    days = [
        Price(date=LAST_DAY - timedelta(len(closes) - 1 - n), close=close, adjusted=adjusted and adjusted[n])
        for n, close in enumerate(closes)
    ]
    return Prices(origin=Text.verbatim("test"), days=days, splits=splits)


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (Amount(item="revenue", over="year"), 780e6),
        (Amount(item="total_assets", over="year"), 1000e6),
        (Growth(item="revenue"), 210 / 170 - 1),
        (Growth(item="revenue", over="year"), 780 / 620 - 1),
        (Margin(item="gross_profit", quarters_ago=3), 0.4),
        (Ratio(ratio="return_on_equity"), 78 / 400),
        (Ratio(ratio="cash_conversion"), 3),
        (Ratio(ratio="debt_to_equity"), 0.25),
    ],
)
def test_an_operation_gives_the_figure_worked_by_hand(operation, expected):
    assert operation.run(company()).value == pytest.approx(expected)


def test_a_figure_names_every_filing_under_it():
    statements = company()
    ends = {*statements.quarters[-1].items["revenue"].filings, *statements.quarters[-5].items["revenue"].filings}
    assert {source.ref for source in Growth(item="revenue").run(statements).source.inputs} == ends


def test_there_is_no_figure_across_a_gap_a_change_of_basis_or_a_loss():
    whole = company()
    gapped = whole.model_copy(update={"quarters": whole.quarters[:-2] + whole.quarters[-1:]})
    separate = tuple(quarter.model_copy(update={"basis": "separate"}) for quarter in whole.quarters[:-1])
    assert Amount(item="revenue", over="year").run(gapped) is None
    assert Growth(item="revenue").run(gapped).value == pytest.approx(210 / 170 - 1)
    assert Growth(item="revenue").run(whole.model_copy(update={"quarters": separate + whole.quarters[-1:]})) is None
    assert Growth(item="net_income").run(company(base=-100)) is None


def test_the_summary_warns_where_the_latest_quarter_fails_a_check():
    def summary(statements):
        return " ".join(it.text.en for it in Financials(statements=statements, as_of=LAST_DAY).analyse().headlines)

    assert ("fail a check" in summary(company()), "fail a check" in summary(company(base=-500))) == (False, True)


def test_a_competitor_is_aligned_by_date_and_not_by_label():
    half_a_year_ahead = company("BOLT", date(2023, 10, 14), base=500)
    [table] = Comparison(own=company(), peer=half_a_year_ahead, suggested=False).analyse().tables
    assert [column.en for column in table.columns] == ["ACME\nQ4 FY2025 (2025-12-27)", "BOLT\nQ2 FY2026 (2026-01-10)"]
    assert [cell.value for cell in table.rows[0].cells] == [210e6, 590e6]


def test_return_drawdown_and_volatility():
    path = prices([100] * 29 + [200, 150, 180])
    assert PriceReturn(months=1).run(path).value == pytest.approx(0.8)
    assert Drawdown(months=1).run(path).value == pytest.approx(-0.25)
    assert PriceReturn(months=2).run(path) is None
    zigzag = prices([100, 100 * math.exp(0.01)] * 200)
    assert Volatility().run(zigzag).value == pytest.approx(0.01 * math.sqrt(252), rel=0.01)


def test_dividends_count_against_an_index_only_if_it_has_them_too():
    own = prices([100] * 366, adjusted=[90] + [100] * 365)
    section = AgainstIndex(prices=own, index=prices([5] * 366), company="A", index_name=Text("B", "B")).analyse()
    assert PriceReturn().run(own).value == pytest.approx(1 / 9)
    assert section.details[0].figures[0].value == 0


def test_beta_is_two_for_a_share_that_moves_twice_as_far():
    index = [100 + 7 * math.sin(day) for day in range(400)]
    own = prices([level**2 for level in index])
    section = AgainstIndex(prices=own, index=prices(index), company="A", index_name=Text("B", "B")).analyse()
    assert section.details[-1].figures[0].value == pytest.approx(2)


def count(shares, day, **more):
    filing = Filing(number=str(day), company="ACME", form="10-K", filed=day, url="https://example.com")
    return ShareCount(shares=shares, counted_on=day, filing=filing, **more)


def valued(splits=None, *later_counts, other_classes=0, **more):
    counts = [count(10**6, date(2026, 1, 26), other_classes=other_classes)]
    counts += [count(shares, date(2026, 9, 1)) for shares in later_counts]
    fields = {"prices": prices([150, 156], splits=splits), "currency": "USD", "statements": company(), "counts": counts}
    return Valuation(**fields | {"as_of": LAST_DAY} | more).analyse()


def valuation(*arguments, **more):
    return {figure.name: figure.value for figure in valued(*arguments, **more).figures()}


@pytest.mark.parametrize(
    ("day", "ratio", "later_counts", "value", "has_multiples"),
    [
        pytest.param(date(2026, 2, 2), 1.253, [], 156e6, False, id="a spin-off adds no shares"),
        pytest.param(date(2026, 2, 2), 1.25, [990_000], 156e6, False, id="nor does one of a round ratio"),
        pytest.param(date(2026, 2, 2), 1.25, [], 195e6, True, id="five for four"),
        pytest.param(date(2026, 6, 1), 1.253, [], 195.468e6, True, id="a later spin-off had lowered this close"),
    ],
)
def test_a_spin_off_is_told_from_a_split(day, ratio, later_counts, value, has_multiples):
    figures = valuation([Split(date=day, ratio=ratio)], *later_counts)
    assert (figures["market_value"], "price_to_earnings" in figures) == (pytest.approx(value), has_multiples)


def test_each_class_of_share_has_its_own_price_or_there_is_no_multiple():
    both = valuation(other_classes=200_000, preferred=prices([100, 100]))
    assert (both["market_value"], both["price_to_book"]) == (800_000 * 156 + 200_000 * 100, pytest.approx(0.362))
    assert valuation(other_classes=200_000).keys() == {"last_day", "market_value", "shares"}
    with pytest.raises(NoData, match="several classes"):
        valuation(other_classes=None)
    with pytest.raises(NoData, match="several home shares"):
        valuation(receipts=True)


def test_yields_and_the_range_of_past_multiples():
    """A steady price of 156 over profits that grow from 46 million (to March 2024) to 78."""
    counts = [count(10**7, date(year, 1, 26)) for year in (2023, 2024, 2025, 2026)]
    section = valued(prices=prices([156] * 1100), counts=counts)
    assert {it.name: it.value for it in section.figures()}["free_cash_flow_yield"] == pytest.approx(156 / 1560)
    assert [cell.value for cell in section.tables[0].rows[0].cells] == pytest.approx([20, 20, 1560 / 62, 1560 / 46])


def test_a_split_after_the_share_count_moves_it_onto_the_prices_basis():
    figures = valuation([Split(date=date(2025, 6, 1), ratio=4), Split(date=date(2026, 6, 1), ratio=10)], 10**7)
    assert figures["market_value"] == 1560e6
    assert (figures["price_to_earnings"], figures["price_to_book"]) == pytest.approx((20, 3.9))


def test_valuation_is_withheld_where_a_split_is_evident_but_not_listed():
    with pytest.raises(NoData, match="one split basis"):
        valuation(None, 10**7)


def test_valuation_is_withheld_where_a_later_eps_or_the_prices_betray_a_split():
    def with_eps(eps):
        *earlier, last = (statements := company()).quarters
        items = last.items | {"eps_diluted": last.items["net_income"].model_copy(update={"value": eps})}
        return statements.model_copy(update={"quarters": (*earlier, last.model_copy(update={"items": items}))})

    def adjusted_until(day):
        return prices([150, 156]).model_copy(update={"shares_changed_after": day})

    counts = [count(10**6, date(2025, 6, 30))]
    unsplit = valuation(counts=counts, statements=with_eps(21), prices=adjusted_until(date(2025, 5, 2)))
    assert unsplit["market_value"] == 156e6
    for betrayed in ({"statements": with_eps(4.2)}, {"prices": adjusted_until(date(2026, 2, 2))}):  # five for one
        with pytest.raises(NoData, match="one split basis"):
            valuation(counts=counts, **betrayed)


def test_a_price_in_won_is_never_set_against_statements_in_dollars():
    with pytest.raises(NoData, match="prices are in KRW and the statements in USD"):
        valuation([], currency="KRW")


def test_a_price_is_never_set_against_results_that_came_after_it():
    filing = Filing(number="1", company="ACME", form="10-K", filed=LAST_DAY, url="https://example.com")
    count = ShareCount(shares=10**6, counted_on=LAST_DAY, filing=filing)
    a_quarter_later = company(first_end=date(2023, 7, 15))  # its last quarter ends in April
    material = Valuation(
        prices=prices([1, 740]), currency="USD", statements=a_quarter_later, counts=[count], as_of=date(2026, 6, 1)
    )
    assert {it.name: it.value for it in material.analyse().figures()}["price_to_sales"] == 1  # 170 + ... + 200
    assert "×" not in material.analyse().headlines[0].text.en  # beside the results of April


def test_a_slip_of_unit_leaves_the_market_value_and_no_multiple():
    sound = company()
    slip = Breach(
        check="scale", item="total_assets", period_end=sound.periods[-2].period_end, difference=1, message=Text("", "")
    )
    figures = valuation(statements=sound.model_copy(update={"breaches": (slip,)}))
    assert figures.keys() == {"last_day", "market_value", "shares"}
