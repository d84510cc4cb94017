"""What a card's bill holds besides an ordinary month's purchases."""

from datetime import date, timedelta

import pytest

from gotgan.app.importers import importer
from gotgan.household.balance import balance_sheet
from gotgan.household.ledger import Purpose
from gotgan.household.observed import observe
from gotgan.importers.sorting.parties import Parties
from gotgan.importers.sorting.spending import spending_of
from testbed.statements import as_csv, as_text

MONTHS = range(1, 7)
LOAN = ("2026-02-10", "삼성카드 카드론", 6_000_000)
REPAYING = dict.fromkeys((3, 4, 5, 6), 540_000)


def account(above_usual, *others):
    """Half a year of pay, rent and a card bill of 1,500,000."""
    rows = [*others]
    for month in MONTHS:
        rows += [(f"2026-0{month}-05", "급여", 4_000_000), (f"2026-0{month}-06", "관리비", -300_000)]
        rows.append((f"2026-0{month}-14", "삼성카드", -1_500_000 - above_usual.get(month, 0)))
    table = [[day, words, max(-won, 0), max(won, 0)] for day, words, won in sorted(rows)]
    return as_csv([["조회기간 2026.01.01 ~ 2026.06.30"], ["거래일자", "적요", "출금액", "입금액"], *table], "은행.csv")


def purchases(*others):
    rows = [[f"2026-0{month}-20", "별빛마트", 1_500_000] for month in MONTHS]
    titles = [["삼성카드 이용내역 2026.01.01 ~ 2026.06.30"], ["이용일자", "가맹점명", "이용금액"]]
    return as_csv([*titles, *rows, *others], "카드.csv")


def paid_on_loans(imported):
    return [it.debt_service for it in imported.version.household.cashflow]


def seen(imported):
    return observe(imported.version.household)


def test_what_bills_ask_beyond_the_listed_purchases_repays_the_loan(load):
    imported = load(account(REPAYING, LOAN), purchases())
    assert paid_on_loans(imported) == [0, 0, 540_000, 540_000, 540_000, 540_000]
    assert (seen(imported).spending.won, seen(imported).living_cost.won) == (2_160_000, 1_800_000)


@pytest.mark.parametrize(
    ("above", "spent"), [(REPAYING, 2_160_000), ({3: 540_000, 4: -540_000, 5: 90_000, 6: 90_000}, 1_800_000)]
)
def test_without_a_loan_bills_that_keep_passing_the_purchases_are_spending(load, above, spent):
    imported = load(account(above), purchases())
    assert (paid_on_loans(imported), seen(imported).spending.won) == ([0] * 6, spent)


def test_a_repayment_that_the_card_lists_counts_once(load):
    listed = [[f"2026-0{month - 1}-28", "카드론 상환", 540_000] for month in REPAYING]
    assert sum(paid_on_loans(load(account(REPAYING, LOAN), purchases(*listed)))) == 4 * 540_000


def test_a_cash_advance_is_repaid_by_the_next_bill(load):
    imported = load(account({4: 900_000}, ("2026-03-20", "삼성카드 현금서비스", 900_000)))
    assert paid_on_loans(imported) == [0, 0, 0, 900_000, 0, 0]
    assert seen(imported).living_cost.won == 1_800_000


def test_a_payment_of_unknown_size_withholds_the_living_cost_until_it_is_stated(load):
    imported = load(account(REPAYING, LOAN))
    before = seen(imported)
    assert (before.spending.won, before.living_cost, before.debt_service) == (2_160_000, None, None)
    assert "monthly payment" in before.why_no_living_cost.en

    stated = as_text("loans: [{name: 카드론, kind: card, balance: 4000000, monthly_payment: 540000}]")
    after = seen(load(stated, customer_id=imported.version.customer_id))
    assert (after.living_cost.won, after.debt_service.won) == (1_800_000, 540_000)


def test_a_loan_that_is_gone_was_repaid_by_the_bills_since(load):
    bank = account(dict.fromkeys((3, 4, 5, 6), 1_500_000), LOAN)
    assert seen(load(bank, as_text("as_of: 2026-06-30\nloans: []"))).living_cost.won == 1_800_000


def test_another_issuers_bill_holds_none_of_it(load):
    assert seen(load(account({}, ("2026-02-10", "롯데카드 카드론", 6_000_000)))).living_cost.won == 1_800_000


@pytest.mark.parametrize(("above_usual", "mean"), [({4: 24_000_000}, 1_800_000), ({4: 3_000_000}, 2_300_000)])
def test_a_car_within_a_bill_is_no_part_of_an_ordinary_month(load, above_usual, mean):
    assert seen(load(account(above_usual))).spending.won == mean


def test_the_person_may_say_that_it_was_no_one_off(app, load):
    customer = load(account({4: 24_000_000})).version.customer_id
    [presumed] = importer(app).questions(customer).presumed
    assert seen(importer(app).answer(customer, {presumed.id: "living"})).spending.won == 5_800_000


@pytest.mark.parametrize(
    ("others", "shares"),
    [
        ([purchases()], {"groceries": 1_500_000, "loans": 360_000, "housing": 300_000}),
        (
            [as_text("loans: [{name: 카드론, kind: card, balance: 4000000, monthly_payment: 540000}]")],
            {"card_bills": 1_500_000, "loans": 360_000, "housing": 300_000},
        ),
    ],
)
def test_the_categories_have_the_loan_apart_from_the_rest_of_its_bills(load, rows_of, others, shares):
    imported = load(account(REPAYING, LOAN), *others)
    found = spending_of(imported.version.household, rows_of(imported))
    assert {it.category: it.monthly for it in found.categories} == shares


def test_a_bill_is_listed_in_its_parts_and_can_still_be_answered_for(app, load, rows_of):
    imported = load(account({3: 1_000_000}, ("2026-02-20", "삼성카드 현금서비스", 1_000_000)))
    rest, part = (it for it in rows_of(imported) if str(it.day) == "2026-03-14")
    assert [(it.amount, it.counts_as) for it in (rest, part)] == [(-1_500_000, "living"), (-1_000_000, "debt_service")]
    answered = importer(app).answer(imported.report.customer_id, {Parties().row_id(rest): Purpose.MEDICAL})
    assert answered.version.household.cashflow[2].medical == 2_500_000


@pytest.mark.parametrize(
    ("above", "spent"),
    [
        (dict.fromkeys(MONTHS, 150_000), 1_950_000),
        ({4: 3_000_000}, 2_300_000),
        (dict.fromkeys(MONTHS, 150_000) | {4: 24_150_000}, 1_950_000),  # and a car
    ],
)
def test_a_family_card_counts_however_little_or_seldom_it_is_used(load, above, spent):
    assert seen(load(account(above), purchases())).spending.won == spent


def test_a_card_kept_only_for_premiums_is_not_counted_again_in_its_bills(load):
    titles = [["삼성카드 이용내역 2026.01.01 ~ 2026.06.30"], ["이용일자", "가맹점명", "이용금액", "카드명"]]
    second = as_csv([*titles, *([f"2026-0{it}-10", "교보생명", 400_000, "삼성카드 둘째"] for it in MONTHS)], "둘째.csv")
    assert seen(load(account(dict.fromkeys(MONTHS, 400_000)), purchases(), second)).spending.won == 2_200_000


def test_a_list_that_names_no_issuer_does_not_stand_for_two_cards(load):
    rows = [[f"2026-0{month}-20", "별빛마트", 1_500_000] for month in MONTHS]
    nameless = as_csv([["2026.01.01 ~ 2026.06.30"], ["이용일자", "가맹점명", "이용금액"], *rows], "내역.csv")
    bank = account({}, *((f"2026-0{month}-15", "롯데카드", -700_000) for month in MONTHS))
    assert seen(load(bank, nameless)).spending.won == 2_500_000


def test_a_trip_that_a_late_cycle_bills_early_counts_once(load):
    """Each bill is for the 12th to the 11th, so June's has the trip of June 3."""
    daily = [[str(date(2026, 1, 1) + timedelta(it)), "식당", 7_000 + it * 7_919 % 30_000] for it in range(181)]
    daily.append(["2026-06-03", "하늘항공", 4_000_000])
    above = {m: sum(won for day, _, won in daily if f"2026-0{m - 1}-12" <= day < f"2026-0{m}-12") for m in MONTHS}
    report = load(account(above), purchases(*daily)).report
    assert report.spending_won == 6 * 1_800_000 + sum(won for _, _, won in daily)


@pytest.mark.parametrize(
    ("listed_on", "row", "unknown"),
    [("01-31", LOAN, 1), ("06-30", LOAN, 0), ("01-31", ("2026-02-10", "삼성카드 현금서비스", 900_000), 0)],
)
def test_a_loan_taken_since_the_list_of_loans_is_a_debt_of_unknown_size(load, listed_on, row, unknown):
    household = load(account({}, row), as_text(f"as_of: 2026-{listed_on}\nloans: []")).version.household
    assert sum(it.startswith("loans") for it in balance_sheet(household).unknown) == unknown


def test_a_family_card_counts_beside_a_list_of_two_months(load):
    titles = [["삼성카드 이용내역 2026.01.01 ~ 2026.02.28"], ["이용일자", "가맹점명", "이용금액"]]
    short = as_csv([*titles, ["2026-01-20", "별빛마트", 1_500_000], ["2026-02-20", "별빛마트", 1_500_000]], "카드.csv")
    february = load(account(dict.fromkeys(MONTHS, 600_000)), short).version.household.cashflow[1]
    assert february.spending == 2_400_000
