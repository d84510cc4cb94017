"""Tables that read without complaint, but mean something other than their first look."""

from datetime import date

import pytest

from gotgan.app.household import households
from gotgan.importers.service import Importer
from testbed.statements import bank, card, table


@pytest.mark.parametrize(
    "text",
    [
        "날짜|내용|출금|입금;2026-06-01|급여|0|900;2026-06-02|마트|-300|0",
        "날짜|내용|출금|입금;2026-06-01|전월이월|0|70;2026-06-01|급여|0|900;2026-06-02|마트|300|0;2026-06-30|합계|300|970",
        "날짜|구분|내용|금액;2026-06-01|입금|급여|900;2026-06-02|출금|마트|350;"
        "2026-06-03|출금|관리비|50;2026-06-03|출금|마트 취소|-100",
        "날짜|구분|사용처|금액;2026-06-01|수입|회사|900;2026-06-02|지출|마트|300;2026-06-03|이체|적금|100",
        "날짜|구분|사용처|금액;2026-06-01|입금|회사|900;2026-06-02|출금|마트|300",
        "날짜|사용처|금액|잔액;2026-06-01|회사|900|900;2026-06-02|마트|-300|600",
        "날짜|구분|내용|금액|잔액;2026-06-01|입금|회사|800|800;2026-06-02|출금|마트|300|500;2026-06-03|이자|이자|100|600",
    ],
)  # fmt: skip
def test_money_in_is_told_from_money_out(load, text):
    report = load(table(text)).report
    assert (report.income_won, report.spending_won) == (900, 300)


def test_a_row_that_does_not_say_its_direction_is_not_taken_for_income(refusal):
    text = "날짜|구분|내용|금액;2026-06-01|입금|회사|900;2026-06-02|자동이체|관리비|300"
    assert "row 3, 금액: amounts have no sign" in refusal(table(text))


@pytest.mark.parametrize(
    "text",
    [
        "이용일|가맹점|이용금액;2026-06-01|마트|-200;2026-06-02|약국|-150;2026-06-03|마트|50",
        "이용일|가맹점|이용금액|구분;2026-06-01|마트|300|승인;2026-06-02|옷|70|승인;2026-06-03|옷|70|취소",
        "이용일시|가맹점|이용금액|취소여부;2026-06-01 10:00|식당|300|Y;2026-06-01 10:02|식당|300|N",
        "이용일|가맹점|이용금액|이용구분;2026-06-01|마트|300|일시불;2026-06-02|ATM|5000|단기카드대출",
        "이용일|가맹점|이용금액|원금|잔액;2026-06-01|가전|900|300|600",
        "이용일|가맹점|이용금액|취소일자;2026-06-01|마트|300|-;2026-06-02|옷|70|2026-06-03",
    ],
    ids=["negative", "cancelled", "paid again", "cash advance", "bill", "day of cancelling"],
)
def test_what_a_card_really_cost(load, text):
    report = load(table(text)).report
    assert (report.income_won, report.spending_won, report.net_worth_won) == (0, 300, None)


MOVES = "거래일자|내용|출금|입금|잔액;2026-06-01|가|100|0|900"


@pytest.mark.parametrize("title", ["(단위: 천원)", "통화|USD", "상품명|외화보통예금"])
def test_amounts_that_a_title_puts_in_another_unit_are_refused(refusal, title):
    assert "not in won" in refusal(table(MOVES, f"{title};"))


def test_a_loans_statement_is_a_debt_and_its_payment_counts_once(load):
    loan = table("거래일자|내용|출금|입금|잔액;2026-06-20|원리금|0|700000|79500000", "상품명|누리 주택담보대출;")
    imported = load(loan, bank(("2026-06-20", "대출원리금", -700_000)))
    assert [(it.kind, it.balance) for it in imported.version.household.loans] == [("mortgage", 79_500_000)]
    assert (imported.report.income_won, imported.report.spending_won) == (0, 700_000)


def test_accounts_one_under_the_other_each_keep_their_balance(load):
    first, second = MOVES.replace("900", "5000"), MOVES.replace("가", "나")
    report = load(table(f"계좌번호||111-22-333333;{first};;계좌번호||111-22-444444;{second}")).report
    assert (report.spending_won, report.net_worth_won) == (200, 5_900)


def test_a_period_that_has_not_ended_yet_ends_today(app):
    statement = bank(("2026-05-25", "급여", 900), ("2026-06-02", "마트", -1), titles=[["2026.05.01 ~ 2026.06.30"]])
    household = Importer(households(app), lambda: date(2026, 6, 9)).run([statement]).version.household
    assert (household.as_of, [month.complete for month in household.cashflow]) == (date(2026, 6, 9), [True, False])


def test_a_month_whose_card_spending_is_in_no_file_is_not_whole(load):
    bills = [(f"2026-0{month}-14", "현대카드", -500_000) for month in (3, 4, 5, 6)]
    account = bank(*bills, opening=5_000_000, titles=[["2026.03.01 ~ 2026.06.30"]])
    purchases = [("2026-03-29", "마트", 20_000), ("2026-04-09", "마트", 500_000), ("2026-05-09", "마트", 500_000)]
    imported = load(account, card(*purchases, titles=[["현대카드 2026.03.28 ~ 2026.05.31"]]))
    assert [month.complete for month in imported.version.household.cashflow] == [False, True, True, False]
    assert "Card spending in 2026-03, 2026-06" in imported.report.warnings[0].en


def test_a_debit_cards_purchases_do_not_explain_a_credit_cards_bill(load):
    debit = card(("2026-05-09", "마트", 7_000), titles=[["KB국민 체크카드 2026.05.01 ~ 2026.05.31"]])
    assert load(debit, bank(("2026-06-14", "KB국민카드", -500_000))).report.spending_won == 507_000


def test_two_statements_are_one_account_though_its_debit_card_has_their_rows_too(load):
    moves = [(f"2026-05-{day:02} 12:00:00", "마트", -day) for day in range(1, 21)]
    earlier, later = bank(*moves[:12]), bank(*moves[9:], opening=1_000_000 - 45)
    debit = card(*((moment, shop, -won) for moment, shop, won in moves[:9]), ("2026-05-28 12:00:00", "꽃", 5))
    report = load(earlier, later, debit).report
    assert (report.spending_won, report.net_worth_won) == (215, 1_000_000 - 210)
