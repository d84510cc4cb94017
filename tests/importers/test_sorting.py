import pytest

from gotgan.app.importers import importer
from gotgan.base.errors import BadInput
from gotgan.household.ledger import OPEN
from gotgan.household.observed import observe
from gotgan.importers.sorting.parties import Parties
from gotgan.importers.sorting.questions import questions
from testbed.statements import bank, banksalad, card, table


@pytest.mark.parametrize(
    ("party", "amount", "flow"),
    [
        ("연세내과의원", -100, "medical"),
        ("한빛동물병원", -100, "living"),
        ("한빛병원", 100, "income"),  # an employer, more likely than a refund
        ("누리화재(주)", -100, "premium"),
        ("생명과학서점", -100, "living"),
        ("누리화재 보험금", 100, "income"),
        ("국민건강보험", -100, "tax"),
        ("대출이자", -100, "debt_service"),
        ("예금이자", 100, "income"),
        ("대출실행", 100, "transfer"),
        ("전세 보증금", -100, "transfer"),
        ("전세금대출 이자", -100, "debt_service"),
        ("중개형 ISA", -100, "saving"),
        ("VISA SHOP", -100, "living"),
        ("정기예금 만기", 100, "saving"),
        ("국민연금", 100, "income"),
        ("국민연금", -100, "tax"),
        ("이상환", -100, "living"),
        ("원리금", -100, "debt_service"),
        ("김내과", -100, "medical"),
        ("네이버파이낸셜", -100, "living"),
        ("ATM이체", -9_000_000, "transfer"),
    ],
)
def test_a_banks_row_is_sorted_by_its_words_and_its_direction(load, rows_of, party, amount, flow):
    assert [row.counts_as for row in rows_of(load(bank(("2026-06-01", party, amount))))] == [flow]


def test_the_share_left_unsorted_is_reported(load):
    report = load(bank(("2026-06-01", "급여", 600), ("2026-06-02", "관리비", -300), ("2026-06-03", "ABC", -100))).report
    assert (report.unsorted_share, "10% of the money" in report.warnings[0].en) == (0.1, True)


def monthly(party, amount, day=10, months=(3, 4, 5, 6)):
    return [(f"2026-{month:02}-{day:02}", party, amount) for month in months]


def account(*rows, **options):
    return bank(*sorted(rows), opening=90_000_000, **options)


def once(party, amount, month=2):
    return monthly(party, amount, months=[month])


BANK, SHE = "달빛저축은행", "박하늘"
PATTERNS = {
    "pay": (monthly("가상정밀", 3_100_000), ["income"] * 4),
    "twice is not yet rent": (monthly(SHE, 500_000, months=(5, 6)), ["unsorted"] * 2),
    "a deposit is not rent": (once(SHE, 20_000_000) + monthly(SHE, 500_000), ["held", *["income"] * 4]),
    "a deposit comes back": (monthly(SHE, -1_200_000) + once(SHE, 5_000_000, 7), [*["unsorted"] * 4, "held"]),
    "a loan": (once(SHE, 9_000_000) + monthly(SHE, -400_000), ["transfer", *["debt_service"] * 4]),
    "a lender's debit": (monthly("OK저축 CMS", -260_000), ["debt_service"] * 4),
    "a savings bank's deposit": (monthly(f"{BANK} 적금", -300_000), ["saving"] * 4),
    "either": (monthly(BANK, -300_000), ["unsorted"] * 4),
    "from a savings bank": (once(BANK, 2_000_000), ["held"]),
    "from a finance company": (once("구름캐피탈", 2_000_000), ["transfer"]),
    "saved and drawn": (monthly(BANK, -300_000) + once(BANK, 1_210_000, 7), ["saving"] * 5),
    "lent and repaid": (once(SHE, -2_000_000) + monthly(SHE, 500_000), ["transfer"] * 5),
    "back under another name": (once("잠깐", -7_000_000) + once("다시", 7_000_000, 3), ["transfer"] * 2),
    "no name is no payer": ([(f"2026-0{it}-05", "타행이체", it * 400_000) for it in (4, 5, 6)], ["unsorted"] * 3),
    "paid off": (once("대출상환", -40_000_000) + monthly("대출상환", -900_000), ["transfer", *["debt_service"] * 4]),
}


def outcomes(rows):
    return [row.basis if row.basis in OPEN else row.counts_as for row in rows]


@pytest.mark.parametrize(("rows", "expected"), PATTERNS.values(), ids=PATTERNS)
def test_who_how_often_and_how_much(load, rows_of, rows, expected):
    assert outcomes(rows_of(load(account(*rows)))) == expected


@pytest.mark.parametrize(
    ("kind", "category", "party", "amount", "expected"),
    [
        ("이체", "저축", "(주)가상정밀", 3_400_000, "income"),
        ("이체", "내계좌이체", "가상정밀", 3_400_000, "income"),
        ("이체", "투자", "달빛투자증권", 3_400_000, "held"),
        ("이체", "이체", "대출결산이자", -190_000, "debt_service"),
        ("이체", "저축", "구름캐피탈", -190_000, "debt_service"),
        ("이체", "이체", "집주인 월세", -600_000, "living"),
        ("이체", "이체", "박하늘", -600_000, "held"),
        ("이체", "저축", "한보람", -600_000, "saving"),
        ("이체", "현금", "ATM출금", -100_000, "transfer"),
        ("수입", "금융수입", "카드론 입금", 3_000_000, "transfer"),
        ("지출", "식비", "달빛병원", -7_000, "living"),
        ("지출", "생활", "달빛약국", -7_000, "medical"),
    ],
)
def test_a_ledgers_word_is_checked(load, rows_of, kind, category, party, amount, expected):
    rows = [(f"2026-0{month}-25 09:00:00", kind, category, party, amount, "통장") for month in (4, 5, 6)]
    assert outcomes(rows_of(load(banksalad(*rows)))) == [expected] * 3


@pytest.mark.parametrize(
    ("shop", "expected"),
    [
        ("인터넷_건강보험공단", "tax"),
        ("스타벅스서울대병원점", "living"),
        ("달빛병원 주차장", "living"),
        ("별빛문구(달빛병원점)", "living"),
        ("구름분식 삼성생명점", "living"),
        ("천안과일", "living"),
        ("달빛약국 이마트점", "medical"),
        ("달빛한방병원 강남점", "medical"),
        ("(의)구름의료재단", "medical"),
    ],
)
def test_a_shop_is_its_trade_wherever_it_stands(load, rows_of, shop, expected):
    assert outcomes(rows_of(load(card(("2026-06-01", shop, 9_000))))) == [expected]


@pytest.mark.parametrize("name", ["직장인우대예금", "자립예탁금", "직장인 신용대출"])
def test_pay_and_interest_count_whatever_the_account_is_called(load, name):
    rows = [
        ("이체", "이체", "(주)가상정밀", 900_000),
        ("이체", "이체", "결산이자", -7_000),
        ("지출", "식비", "식당", -1_000),
    ]
    report = load(banksalad(*((f"2026-0{month}-25 09:00:00", *row, name) for month in (5, 6) for row in rows))).report
    assert (report.income_won, report.spending_won) == (1_800_000, 16_000)


def test_money_from_an_account_that_was_not_given_is_not_no_income(load):
    rows = [*monthly("한보람", 2_000_000), *monthly("별빛마트", -1_900_000, day=20)]
    imported = load(account(*rows, titles=[["예금주", "한보람"]]))
    assert [(it.party, it.money) for it in imported.report.questions] == [("본인", "in")]
    assert observe(imported.version.household).income is None


def test_an_answer_overrules_words_but_only_for_the_rows_that_they_sorted_alike(app, load, rows_of):
    def statement(month):
        rows = [("급여", "가상정밀", 3_000_000), ("전자금융", "가상정밀", 70_000), ("체크카드", "한빛약국", -90_000)]
        lines = [
            f"2026-{month}-1{at}|{how}|{who}|{max(-won, 0)}|{max(won, 0)}" for at, (how, who, won) in enumerate(rows)
        ]
        return table(";".join(["거래일시|적요|보낸분/받는분|출금액|입금액", *lines]))._replace(name=f"{month}.csv")

    first = load(statement("05"))
    _, expenses, chemist = (Parties().question_id(it) for it in rows_of(first))
    importer(app).answer(first.report.customer_id, {expenses: "living", chemist: "living"})
    later = load(statement("06"), customer_id=first.report.customer_id)
    assert [it.counts_as for it in rows_of(later)] == ["income", "living", "living"] * 2


def test_one_leg_of_a_transfer_cannot_be_sorted_as_spending(app, load, rows_of):
    legs = [bank(("2026-06-01 10:00:00", "이체", won), name=f"{won}.csv") for won in (-500_000, 500_000)]
    imported = load(*legs)
    out = min(rows_of(imported), key=lambda it: it.amount)
    with pytest.raises(BadInput, match="not the id of a question"):
        importer(app).answer(imported.report.customer_id, {Parties().question_id(out): "living"})


def a_year():
    months = range(1, 13)
    rows = [("급여", 4_000_000, 1), ("관리비", -300_000, 12), ("한빛마트", -2_000_000, 28)]
    return [(f"2025-{month:02}-{day:02}", party, amount) for month in months for party, amount, day in rows]


@pytest.mark.parametrize(
    ("party", "amount"),
    [
        ("누리생명 보험금", 30_000_000),
        ("명예퇴직수당", 80_000_000),
        ("국민연금 반환일시금", 12_000_000),
        ("가상자동차", -38_000_000),
        ("양도소득세", -50_000_000),
        ("한빛인테리어", -25_000_000),
        ("한빛병원", -15_000_000),
    ],
)
def test_a_sum_that_comes_once_is_no_part_of_an_ordinary_month(load, party, amount):
    seen = observe(load(account(*a_year(), ("2025-06-15", party, amount))).version.household)
    assert (seen.income.won, seen.spending.won) == (4_000_000, 2_300_000)


@pytest.mark.parametrize("party", ["공익직불금", "한빛농협 벼수매", "공판장 출하대금"])
def test_a_farms_yearly_receipts_are_income_and_no_refund(load, party):
    seen = observe(load(account(*a_year(), ("2025-11-20", party, 1_200_000))).version.household)
    assert (seen.income.won, seen.spending.won) == (4_100_000, 2_300_000)


@pytest.mark.parametrize(
    "rows",
    [
        [("2025-02-15", "가상정밀 성과급", 24_000_000)],
        [("2025-05-30", "종합소득세", -12_000_000)],
        [("2025-03-02", "달빛대학교", -6_000_000)],
        [(f"2025-{month:02}-15", "달빛요양원", -12_000_000) for month in (1, 5, 9)],
    ],
)
def test_a_large_sum_that_comes_again_counts(load, rows):
    seen = observe(load(account(*a_year(), *rows)).version.household)
    assert 12 * (seen.income.won - seen.spending.won - 1_700_000) == sum(it[2] for it in rows)


def test_a_one_off_purchase_is_named_and_can_be_counted_after_all(app, load, rows_of):
    imported = load(account(*a_year(), ("2025-06-15", "가상자동차", -36_000_000)))
    assert any("went once" in it.en and "가상자동차" in it.en for it in imported.report.notes)
    (car,) = questions(rows_of(imported)).presumed
    answered = importer(app).answer(imported.report.customer_id, {car.id: "living"})
    assert observe(answered.version.household).spending.won == 5_300_000


def test_a_tax_paid_twice_a_year_is_spread_over_the_year(load):
    paid = [(f"2025-{month:02}-20", "재산세", -600_000) for month in (7, 9)]
    seen = observe(load(account(*a_year(), *paid)).version.household)
    assert (seen.spending.won, seen.tax.won) == (2_400_000, 100_000)
