"""Cancellations, borrowing and totals, however a file marks them. In each table 300 was really spent."""

import pytest

from testbed.statements import table

CARD, BANK = "이용일|가맹점명|이용금액", "거래일자|내용|출금|입금"
KEPT = "2026-06-09|식당|300"


@pytest.mark.parametrize(
    "name",
    [
        "[취소]옷집",
        "(취소) 옷집",
        "옷집(취소)",
        "옷집 승인취소",
        "취소-옷집",
        "옷집취소",
        "옷집 환불",
        "매출취소 옷집",
        "[반품] 옷집",
    ],
)
@pytest.mark.parametrize("day", ["01", "02"])
def test_a_word_in_the_shops_name_undoes_its_purchase(load, name, day):
    report = load(table(f"{CARD};2026-06-01|옷집|70;2026-06-{day}|{name}|70;{KEPT}")).report
    assert (report.spending_won, report.warnings) == (300, ())


TABLES = {
    "no cancellation": f"{CARD};2026-06-01|항공 취소수수료|100;2026-06-02|반품마트|100;2026-06-03|종합계산기|100",
    "text on the purchase": f"{CARD};2026-06-01|옷집(취소)|70;{KEPT}",
    "text, in part": f"{CARD};2026-06-01|옷집|370;2026-06-02|[부분취소]옷집|70",
    "text, bought again": f"{CARD};2026-06-01|옷집|300;2026-06-01|[취소]옷집|300;2026-06-01|옷집|300",
    "flag, paid again": f"{CARD}|취소여부;2026-06-01|가전|300|;2026-06-01|가전|300|Y",
    "flag, the second of two": f"{CARD}|취소유무;2026-06-01|가전|300|N;2026-06-02|가전|300|Y",
    "state, paid again": f"{CARD}|상태;2026-06-01|가전|300|정상;2026-06-01|가전|300|취소",
    "state, refunded": f"{CARD}|거래상태;2026-06-01|옷집|70|환불완료;{KEPT}|정상",
    "kind, on the day": f"{CARD}|승인구분;2026-06-01|옷집|70|취소;2026-06-01|옷집|70|승인;{KEPT}|승인",
    "kind, bought again": f"{CARD}|구분;2026-06-01|옷집|300|승인;2026-06-02|옷집|300|취소;2026-06-03|옷집|300|승인",
    "kind, own approval": f"{CARD}|구분|승인번호;2026-06-01|옷집|70|승인|1;2026-06-02|옷집|70|취소|2;{KEPT}|승인|3",
    "one refund, two marks": f"{CARD}|상태;2026-06-01|옷|7|취소;2026-06-02|옷|-7|취소;2026-06-03|옷|7|취소;{KEPT}|",
    "both marked": f"{CARD}|구분;2026-06-01|옷집|300|취소된거래;2026-06-01|옷집|300|취소;2026-06-01|옷집|300|",
    "any column": f"{CARD}|비고;2026-06-01|옷집|70|전체취소;{KEPT}|",
    "compound name": f"{CARD}|정상/취소 구분(매입);2026-06-01|옷집|70|취소;{KEPT}|정상",
    "amount on its own row": f"{CARD}|취소금액;2026-06-01|옷집|370|;2026-06-02|옷집||70",
    "amount, same approval": f"{CARD}|취소금액|승인번호;2026-06-01|옷집|70||1;2026-06-02|옷집|70|70|1;{KEPT}||2",
    "declined": f"{CARD}|승인결과;2026-06-09|식당|300|한도초과 거절;{KEPT}|승인",
    "bank, a premium": f"{BANK};2026-06-01|누리생명|70|;2026-06-02|누리생명 취소||70;{KEPT}|",
    "bank, a transfer": f"{BANK}|취소여부;2026-06-01|박하늘|70||;2026-06-01|박하늘||70|Y;{KEPT}||",
    "bank, a deposit": f"{BANK}|구분;2026-06-01|급여||70|;2026-06-01|급여|70||입금취소;{KEPT}||",
    "bank, no balance": f"{BANK}|처리상태;2026-06-01|박하늘|70||이체실패;2026-06-02|옷집|9||취소;{KEPT}||완료",
    "bank, balance unmoved": f"{BANK}|잔액|상태;2026-06-01|식당|300||700|;2026-06-02|옷집|70||700|취소",
    "bank, written as out": f"{BANK}|잔액;2026-06-01|옷집|70||930;2026-06-02|[취소]옷집|70||1000;{KEPT}||700",
    "bank, an unmarked pair": f"{BANK};2026-06-01|달빛서점|70|;2026-06-02|달빛서점||70;{KEPT}|",
    "ledger, as income": "날짜|타입|내용|금액;2026-06-01|지출|옷집|370;2026-06-02|수입|옷집 환불|70",
    "ledger, as spending": "날짜|타입|내용|금액;2026-06-01|지출|옷집|370;2026-06-02|지출|[부분취소]옷집|70",
    "card loan": f"{CARD}|상품구분;2026-06-01||9000|론;2026-06-02|달빛은행|500|현금서비스;{KEPT}|일시불",
    "card loan, any column": f"{CARD}|이용형태;2026-06-01|본점|9000|장기카드대출;{KEPT}|일시불",
    "carried over": f"{CARD};2026-06-01|리볼빙 이월잔액|9000;2026-06-02|멜론|100;2026-06-03|리볼빙 수수료|200",
    "dated totals": f"{CARD};{KEPT};2026-06-09|[일계]|300;2026-06-30|총 합계(1건)|300",
    "a total on two lines": f"{CARD};{KEPT};합계|건수|금액;1|1건|300",
    "total without the void": f"{CARD}|취소여부;2026-06-01|옷집|70|Y;{KEPT}|;|합계|300|",
    "other names": "매출일|이용하신 가맹점명/국가|총 이용금액(원);2026-06-09|식당|300",
    "a title like a header": f"결제일|2026-07-14|이용금액|300;;{CARD};{KEPT}",
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_what_was_really_spent(load, text):
    report = load(table(text)).report
    assert (report.income_won, report.spending_won) == (0, 300)
    assert not [it.en for it in report.warnings if "differs" in it.en or "no column" in it.en or "follow" in it.en]


def test_a_mark_that_could_mean_either_is_pointed_out(load):
    report = load(table(TABLES["flag, the second of two"])).report
    assert "row 3, marked as cancelled" in report.warnings[0].en


def test_a_card_loan_is_a_debt_to_state_and_its_bill_is_debt_service(load):
    assert "₩9,500 that was borrowed" in load(table(TABLES["card loan"])).report.warnings[0].en
    bill = table("이용일|가맹점명|이용금액|원금|수수료;2026-06-01|장기카드대출|9000|250|50")
    assert load(bill).version.household.cashflow[0].debt_service == 300


def test_a_list_that_names_no_shops_says_so(load):
    assert "no column names the shop" in load(table("이용일|어디|이용금액;2026-06-01|약국|300")).report.warnings[0].en
