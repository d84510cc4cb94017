"""Purchases abroad that a card lists with no amount in won."""

import json
from datetime import date

import pytest

from gotgan.app.importers import importer
from gotgan.app.importers import sources as sources_of
from gotgan.base.errors import BadInput
from gotgan.chat.own_data import spending
from gotgan.chat.own_data.model import Lookup
from gotgan.household.observed import observe
from testbed.statements import as_csv, bank, banksalad

MONTHS = range(1, 7)
PERIOD = "2026.01.01 ~ 2026.06.30"


def approvals(*abroad, name="KB국민카드"):
    """1,000,000 won a month at home. Each other row is (day, shop, dollars)."""
    header = ["이용일", "이용하신곳", "국내이용금액(원)", "해외이용금액($)", "상태"]
    rows = [[f"2026-0{month}-20", "별빛마트", 1_000_000, 0, "전표매입"] for month in MONTHS]
    rows += [[day, shop, 0, dollars, *(status or ["전표매입"])] for day, shop, dollars, *status in abroad]
    return as_csv([[f"{name} {PERIOD}"], header, *rows], "카드.csv")


def spent(imported):
    return [it.spending for it in imported.version.household.cashflow]


SUBSCRIPTION = [(f"2026-0{month}-03", "CLOUDBOX", 20) for month in MONTHS]
TRIPS = [(f"2026-0{month}-1{day}", f"SHOP {day}", 100 * month) for month in MONTHS for day in range(3)]


def test_a_subscription_in_dollars_costs_no_month_and_is_not_left_out(load):
    imported = load(approvals(*SUBSCRIPTION))
    seen = observe(imported.version.household)
    assert len(seen.months) == 6
    assert 1_000_000 + 20 * 1_200 < seen.spending.won < 1_000_000 + 20 * 1_550
    assert (imported.report.spending_won, imported.report.estimated_won) == (6_000_000, 6 * seen.estimated.won)


def test_a_traveller_has_no_spending_until_one_answer_prices_every_month(app, load):
    imported = load(approvals(*TRIPS))
    seen = observe(imported.version.household)
    assert (seen.spending, seen.living_cost, "foreign money" in seen.why_unknown.en) == (None, None, True)
    [asked] = imported.report.prices
    assert (asked.month, asked.units, asked.count) == ("2026-06", 1_800, 3)
    answered = importer(app).answer(1, {}, {asked.id: 1_800 * 1_450})
    assert spent(answered) == [1_000_000 + 300 * month * 1_450 for month in MONTHS]
    assert (answered.report.prices, answered.report.estimated_won) == ((), 0)
    assert not importer(app).answer(1, {}, {asked.id: 1_800 * 1_450}).is_new
    assert spent(importer(app).answer(1, {}, {asked.id: 1_800 * 1_400}))[0] == 1_420_000
    for source in (3, 2):
        last = sources_of(app).withdraw(1, source)
    assert last.household == imported.version.household


@pytest.mark.parametrize("won", [1_800, 26_100_000])
def test_an_answer_in_dollars_or_with_a_digit_too_many_is_refused(app, load, won):
    [asked] = load(approvals(*TRIPS)).report.prices
    with pytest.raises(BadInput, match="too far"):
        importer(app).answer(1, {}, {asked.id: won})


HOTEL = ("2026-03-10", "HOTEL LUNA", 500)
BILL = [["KB국민카드 명세서"], ["이용일자", "가맹점명", "원금"], ["2026-03-12", "HOTEL LUNA ROMA", 731_200]]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("KB국민카드", as_csv(BILL, "명세서.csv")),
        ("KB국민 체크카드", bank(("2026-03-13 09:00:00", "비자 해외 체크", -731_200))),
        ("KB국민카드", bank(("2026-04-14 09:00:00", "국민카드", -1_731_200))),
        ("KB국민카드", banksalad(("2026-03-10 21:00:00", "지출", "여행", "HOTEL LUNA", -731_200, "KB국민카드"))),
    ],
)
def test_the_won_value_is_taken_from_a_file_that_has_it(load, name, other):
    report = load(approvals(HOTEL, name=name), other).report
    assert (report.spending_won, report.estimated_won, report.prices) == (6_731_200, 0, ())


def test_a_like_purchase_on_another_card_is_not_its_won_value(load):
    report = load(approvals(HOTEL), as_csv([["삼성카드"], *BILL[1:]], "삼성.csv")).report
    assert (report.spending_won, len(report.prices)) == (6_731_200, 1)


def test_a_cancelled_foreign_purchase_costs_nothing(load):
    imported = load(approvals(HOTEL, ("2026-03-15", "HOTEL LUNA", 500, "취소전표매입")))
    assert (spent(imported), imported.report.prices) == ([1_000_000] * 6, ())


@pytest.mark.parametrize(("cell", "low", "high"), [("¥30,000", 250_000, 320_000), ("HK$ 1,000.50", 150_000, 200_000)])
def test_the_currency_is_read_from_the_amount(load, cell, low, high):
    report = load(as_csv([["이용일자", "가맹점명", "이용금액"], ["2026-03-10", "SHOP", cell]])).report
    assert low < report.estimated_won < high


def test_a_currency_with_no_usual_rate_keeps_its_month_out_until_it_is_answered(app, load):
    rows = [[f"2026-0{month}-20", "별빛마트", 1_000_000, "KRW"] for month in MONTHS] + [["2026-03-10", "X", 900, "KZT"]]
    imported = load(as_csv([[PERIOD], ["이용일자", "가맹점명", "이용금액", "통화"], *rows]))
    assert len(observe(imported.version.household).months) == 5
    answered = importer(app).answer(1, {}, {imported.report.prices[0].id: 2_500})
    assert (len(observe(answered.version.household).months), spent(answered)[2]) == (6, 1_002_500)


def test_the_won_amount_is_given_over_the_api(load, client):
    load(approvals(HOTEL))
    [asked] = client.get("/api/customers/1/questions").json()["prices"]
    left = client.post("/api/customers/1/answers", json={"prices": {asked["id"]: 731_200}}).json()
    assert (left["prices"], [it["won"] for it in left["other_prices"]]) == ([], [731_200])
    assert client.post("/api/customers/1/answers", json={}).status_code == 422


def test_the_won_amount_is_given_at_the_command_line(load, gotgan):
    [asked] = load(approvals(HOTEL)).report.prices
    assert asked.id in gotgan("sort", "1").stdout
    left = json.loads(gotgan("sort", "1", "--answer", f"{asked.id}=73만원", "--json").stdout)
    assert [it["won"] for it in left["other_prices"]] == [730_000]


@pytest.mark.parametrize(("month", "says_so"), [(3, True), (4, False)])
@pytest.mark.parametrize("subject", ["spending", "categories"])
def test_the_chat_says_where_an_amount_holds_an_estimate(load, rows_of, subject, month, says_so):
    imported = load(approvals(HOTEL))
    asked = Lookup(subject=subject, first=date(2026, month, 1), last=date(2026, month, 30))
    reply = spending.answer(asked, imported.version.household, lambda: rows_of(imported))
    assert ("an estimate" in reply.text.en) == says_so


def test_bills_with_a_family_card_in_them_tell_no_rate_and_an_answer_adds_nothing_to_them(app, load):
    """A dollar cost 1,500 won, and the family spent 400,000 won in each month but May."""
    billed = {it: 1_000_000 + 450_000 * it + 400_000 * (it < 5) for it in range(1, 6)}
    bills = bank(*((f"2026-0{it + 1}-14 09:00:00", "국민카드", -won) for it, won in billed.items()), opening=90_000_000)
    [june] = load(approvals(*TRIPS), bills).report.prices
    assert importer(app).answer(1, {}, {june.id: 2_700_000}).report.spending_won == sum(billed.values()) + 3_700_000


def test_two_downloads_do_not_take_one_ride_for_the_won_value_of_another(load):
    rows = [["이용일", "이용하신곳", "국내이용금액(원)", "해외이용금액($)"], ["2026-03-10", "RIDE", 14_000, 0]]
    rows.append(["2026-03-11", "RIDE", 0, 10])
    later = as_csv([*rows, ["2026-03-20", "별빛마트", 5_000, 0]], "b.csv")
    assert [it.units for it in load(as_csv(rows, "a.csv"), later).report.prices] == [10]


@pytest.mark.parametrize(
    ("card", "row", "currencies"),
    [
        ("KB국민카드", ["2026-03-10", "HOTEL LUNA ROMA", 440, "EUR"], ["USD"]),
        ("삼성카드", ["2026-03-10", "HOTEL LUNA ROMA", 440, "EUR"], ["EUR", "USD"]),
        ("KB국민카드", ["2026-03-12", "HOTEL LUNA ROMA", 440, "EUR"], ["EUR", "USD"]),
        ("KB국민카드", ["2026-03-10", "HOTEL LUNA ROMA", 30, "EUR"], ["EUR", "USD"]),
    ],
)
def test_a_purchase_listed_in_dollars_and_in_the_shops_currency_counts_once(load, card, row, currencies):
    abroad = as_csv([[card], ["이용일자", "가맹점명", "이용금액", "통화"], row], "해외.csv")
    assert sorted(it.currency for it in load(approvals(HOTEL), abroad).report.prices) == currencies
