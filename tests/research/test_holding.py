import pytest

from gotgan.app.advice import replays
from gotgan.app.household import households
from gotgan.app.research import research
from gotgan.app.storage import runs
from gotgan.base.errors import NotFound
from gotgan.household.model import Household
from gotgan.research.request import ResearchRequest
from testbed.market_files import AS_OF

pytestmark = pytest.mark.usefixtures("no_drawing")

EOK = 10**8
ACME = {"name": "Acme", "ticker": "ACME", "quantity": 1000, "value": 2 * EOK, "cost": EOK}  # now $156 × 1,400 each


def account(*positions, kind="brokerage", **more):
    balance = sum(position.get("value", 0) for position in positions)
    return {"name": "증권", "kind": kind, "balance": balance, "holdings": positions} | more


def report(app, company, *accounts, deposit=3 * EOK):
    household = Household(
        as_of="2026-02-27",
        members=[{"role": "self", "age": 62}, {"role": "spouse", "age": 60}],
        accounts=[{"name": "예금", "kind": "time_deposit", "balance": deposit}, *accounts],
        plan={"monthly_expense": 2_400_000},
    )
    customer = households(app).create(household).customer_id
    status = research(app).run(ResearchRequest(company=company, as_of=AS_OF, customer_id=customer, language="en"))
    figures = runs(app).get(status.run_id).result["figures"]["holding"]
    return status, {figure["name"]: figure["value"] for figure in figures}


def test_a_us_holding_in_won_with_its_tax_and_its_risk(app):
    status, figures = report(app, "ACME", account(ACME))
    assert (figures["holding_value"], figures["savings"], figures["gain"]) == (218_400_000, 518_400_000, 118_400_000)
    assert figures["price_return"] == pytest.approx(1.2 * 1.2 - 1, abs=0.002)
    assert (figures["sale_tax"], figures["dividend_tax_rate"]) == (25_498_000, 0.15)  # 22% of 115,900,000
    assert figures["fall_in_won"] == pytest.approx(218_400_000 * figures["drawdown"], abs=1)
    assert figures["success_after_fall"] < figures["success_now"]
    assert [(it.rule_code, "42.1%" in it.statement.text.en) for it in status.findings] == [
        ("CONCENTRATED_HOLDING", True)
    ]
    assert replays(app).replay(status.run_id).equal
    assert runs(app).get(status.run_id).customer_id == 1  # so that it is erased with them


def test_each_spouse_has_a_deduction_and_an_unknown_cost_is_not_zero(app):
    _, figures = report(app, "ACME", account(ACME), account(ACME, owner="spouse"), account(ACME, kind="isa"))
    assert figures["sale_tax"] == 2 * 25_498_000
    _, figures = report(app, "ACME", account(ACME | {"cost": None}))
    assert not figures.keys() & {"sale_tax", "gain"}


def test_a_korean_holding_is_found_by_name_but_not_in_its_preferred_share(app):
    common = {"name": "한빛전자", "quantity": 100, "value": 7_000_000}
    preferred = {"name": "한빛전자", "ticker": "000115", "quantity": 900, "value": 50_000_000}
    status, figures = report(app, "한빛전자", account(common, preferred))
    assert (figures["holding_value"], figures["sale_tax"], figures["dividend_tax_rate"]) == (7_800_000, 15_600, 0.154)
    assert status.findings == ()


def test_with_no_source_of_prices_the_recorded_value_still_shows_a_concentration(open_app):
    status, figures = report(open_app(yahoo_url=None), "ACME", account(ACME))
    assert (figures["holding_value"], figures["share_of_savings"], len(status.findings)) == (2 * EOK, 0.4, 1)
    assert "fall_in_won" not in figures


def test_a_large_shareholder_owes_tax_on_the_gain(app):
    position = {"name": "한빛전자", "quantity": 100_000, "value": 70 * EOK, "cost": 68 * EOK}
    _, figures = report(app, "한빛전자", account(position))
    # 15,600,000 on the sale. The base is 981,900,000: 60,000,000 and a quarter of 681,900,000, and a tenth more.
    assert figures["sale_tax"] == 15_600_000 + 253_522_500


def test_a_customer_without_the_share_or_an_unknown_one(app):
    status, figures = report(app, "BOLT", account(ACME))
    assert (status.status, figures) == ("COMPLETED", {})
    with pytest.raises(NotFound):
        research(app).start(ResearchRequest(company="ACME", customer_id=99))


def test_the_tax_is_withheld_where_a_stake_may_make_a_large_shareholder(app):
    position = {"name": "한빛전자", "quantity": 20_000, "value": 14 * EOK, "cost": 10 * EOK}  # under 50억, and over 1%
    _, figures = report(app, "한빛전자", account(position))
    assert (figures["holding_value"], figures.get("sale_tax")) == (1_560_000_000, None)
