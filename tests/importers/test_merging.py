from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.app.importers import importer
from gotgan.base.errors import NotFound
from testbed.statements import as_csv, as_xlsx, bank, banksalad, card, ledger_rows, typical_export

EXPORT = typical_export()
ITS_CARD = card(
    ("2026-03-03 18:00", "(주)동네마트", 220_000),
    ("2026-03-10 12:10", "모퉁이커피", 4_500),
    ("2026-03-10 12:10", "모퉁이커피", 4_500),
    ("2026-03-18 12:00", "구두방", 80_000),
    ("2026-04-02 11:00", "밝은치과의원", 255_000),
    ("2026-04-10 00:00", "구두방", -80_000),  # posted a day later than the export has it
)
ITS_BANK = bank(
    ("2026-04-14 17:00:00", "신한카드", -309_000),
    ("2026-04-20 08:00:00", "대출원리금", -700_000),
    ("2026-04-25 07:00:00", "바른상사", 4_000_000),
    ("2026-04-27 09:00:00", "누리생명", -120_000),
    opening=4_629_000,
)


def totals(imported):
    return imported.report.income_won, imported.report.spending_won, imported.report.net_worth_won


def period(first, last):
    return [["조회기간", f"{first} ~ {last}"]]


def test_statements_of_accounts_that_the_export_has_add_nothing(load):
    imported = load(ITS_CARD, ITS_BANK, EXPORT)
    assert totals(imported) == (8_000_000, 2_046_000, 502_500_001)
    assert [file.rows_merged for file in imported.report.files] == [6, 4, 0]


def test_the_same_files_again_change_nothing_even_when_they_race(app_on_each_database):
    service = importer(app_on_each_database)
    with ThreadPoolExecutor(3) as pool:
        reports = [
            it.report
            for it in pool.map(service.run, [[EXPORT, ITS_CARD], [ITS_CARD, EXPORT], [ITS_CARD, EXPORT, EXPORT]])
        ]
    reports.append(service.run([ITS_CARD, EXPORT], customer_id=reports[0].customer_id).report)
    assert len({report.customer_id for report in reports}) == 1
    assert {(report.version, report.spending_won) for report in reports} == {(1, 2_046_000)}


def test_like_purchases_on_two_cards_both_stay(load):
    one = card(
        ("2026-05-04", "커피", 4_500), ("2026-05-02", "마트", 30_000), ("2026-05-06", "서점", 9_000), name="a.csv"
    )
    other = card(
        ("2026-05-04", "커피", 4_500),
        ("2026-05-03", "주유", 50_000),
        ("2026-05-05", "꽃", 7_000),
        ("2026-05-06", "빵", 3_000),
        name="b.csv",
    )
    assert load(one, other).report.spending_won == 108_000


def test_cards_of_two_issuers_are_never_one(load):
    coffee = ("2026-05-04", "커피", 4_500)
    assert load(card(coffee, titles=[["신한카드"]]), card(coffee, titles=[["롯데카드"]])).report.spending_won == 9_000


def test_consecutive_statements_are_one_account_with_the_later_balance(load):
    may = bank(("2026-05-10", "관리비", -100_000), name="may.csv")
    june = bank(("2026-06-10", "관리비", -100_000), opening=900_000, name="june.csv")
    assert totals(load(june, may)) == (0, 200_000, 800_000)


def test_statements_with_different_account_numbers_are_two_accounts(load):
    may = bank(("2026-05-10", "관리비", -100_000), titles=[["계좌번호: 111-22-333333"]])
    june = bank(("2026-06-10", "관리비", -100_000), titles=[["계좌번호: 111-22-444444"]], opening=900_000)
    assert load(june, may).report.net_worth_won == 1_700_000


def test_a_move_between_ones_own_accounts_is_neither_income_nor_spending(load):
    out = bank(("2026-05-01 08:00:00", "생활비", -500_000), ("2026-05-02 08:00:00", "누리상사", -50_000))
    into = bank(("2026-05-01 08:00:03", "생활비", 500_000), opening=0)
    imported = load(out, into)
    assert (totals(imported), imported.report.unsorted_share) == ((0, 50_000, 950_000), 1)


def test_money_moved_to_a_savings_account_is_saving_once(load):
    out = bank(("2026-05-01 08:00:00", "자동이체", -300_000))
    into = bank(("2026-05-01 08:00:00", "자동이체", 300_000), titles=[["상품명", "행복 정기적금"]])
    month = load(out, into).version.household.cashflow[0]
    assert (month.income, month.spending, month.saving) == (0, 0, 300_000)


BILLS = bank(
    *((f"2026-0{month}-14 17:00", "현대카드", -won) for month, won in ((4, 111_000), (5, 222_000), (6, 333_000))),
    titles=period("2026.04.01", "2026.06.30"),
)
PURCHASES = card(
    ("2026-05-09", "마트", 333_000),
    ("2026-06-09", "마트", 44_000),
    titles=[["현대카드"], *period("2026.05.01", "2026.06.30")],
)


def test_a_cards_bill_is_spending_until_its_purchases_are_known(load):
    first = load(BILLS)
    assert [month.spending for month in first.version.household.cashflow] == [111_000, 222_000, 333_000]
    for imported in (load(PURCHASES, customer_id=first.report.customer_id), load(PURCHASES, BILLS)):
        # May's bill stands in for April's purchases, and April's is for a month before the files begin.
        assert [month.spending for month in imported.version.household.cashflow] == [222_000, 333_000, 44_000]


def test_months_that_only_a_card_covers_are_not_whole(load):
    earlier = card(("2026-02-09", "마트", 10_000), titles=period("2026.02.01", "2026.02.28"))
    months = load(EXPORT, earlier).version.household.cashflow
    assert [(month.complete, month.income) for month in months] == [(False, None), (True, 4_000_000), (True, 4_000_000)]


def lunch(day, won):
    return f"2026-{day} 12:00:00", "지출", "식비", "식당", -won, "생활카드"


def test_a_later_export_updates_the_customer_and_is_right_about_its_own_days(load):
    old = banksalad(
        *(lunch("03-05", 1_000), lunch("04-03", 2_000), lunch("04-10", 90_000), lunch("04-20", 4_000)),
        assets=[("저축성 자산", "정기예금", 9_000_000), ("현금 자산", "현금", 100)],
    )
    new = banksalad(
        *(lunch("04-03", 2_000), lunch("04-10", 30_000), lunch("04-20", 4_000), lunch("05-15", 5_000)),
        assets=[("현금 자산", "현금", 700)],
        name="2026-04-01~2026-05-31.xlsx",
    )
    first = load(old).report
    for imported in (
        load(new, customer_id=first.customer_id),
        load(old, new),
        load(old, customer_id=load(new).report.customer_id),
    ):
        assert (totals(imported), imported.version.household.as_of) == ((0, 42_000, 700), date(2026, 5, 31))
    assert load(old).report.version == 2


def test_a_row_deleted_since_the_last_export_goes(load):
    kept = [lunch("04-03", 2_000), lunch("04-20", 4_000)]
    new = banksalad(*kept, lunch("05-15", 5_000), name="2026-04-01~2026-05-31.xlsx")
    report = load(banksalad(*kept, lunch("04-10", 90_000)), new).report
    assert (report.spending_won, any("changed or deleted" in note.en for note in report.notes)) == (11_000, True)


def test_a_spouses_files_join_the_household_and_money_between_them_cancels(load):
    own = banksalad(
        lunch("03-05", 8_000),
        ("2026-03-26 09:00:00", "지출", "생활", "생활비", -1_000_000, "월급통장"),
        assets=[("저축성 자산", "정기예금", 5_000_000)],
    )
    theirs = banksalad(
        lunch("03-05", 8_000),
        ("2026-03-26 09:00:01", "수입", "용돈", "생활비", 1_000_000, "통장"),
        person=("오세찬", "남", 63),
        assets=[("저축성 자산", "정기예금", 5_000_000)],
    )
    for imported in (load(own, spouse=[theirs]), load(spouse=[theirs], customer_id=load(own).report.customer_id)):
        household = imported.version.household
        assert totals(imported) == (0, 16_000, 10_000_000)
        assert [(it.role, it.age) for it in household.members] == [("self", 61), ("spouse", 63)]
        assert (household.spouse_known, {it.owner for it in household.accounts}) == (True, {"self", "spouse"})


def test_an_unknown_customer_is_not_made(load):
    with pytest.raises(NotFound):
        load(EXPORT, customer_id=7)


def test_one_file_cannot_be_both_spouses(refusal):
    assert "both as your own" in refusal(EXPORT, spouse=[EXPORT])


PURCHASE = st.tuples(
    st.integers(0, 20), st.sampled_from(["커피", "마트", "약국"]), st.sampled_from([4_500, 12_000, -4_500])
)


def window(purchases, first, last, shape):
    """One card's rows for these days, as one of three kinds of file would list them."""
    start = date(2026, 5, 1)
    rows = [
        (f"{start + timedelta(day)} {9 + hour // 60:02}:{hour % 60:02}:00", shop, won)
        for hour, (day, shop, won) in purchases
        if first <= day <= last
    ]
    name = f"{start + timedelta(first)}~{start + timedelta(last)}.csv"
    if shape == "ledger":
        return rows and as_csv(
            ledger_rows(*((moment, "지출", "생활", shop, -won, "생활카드") for moment, shop, won in rows)), name
        )
    rows = [(moment[:10] if shape == "days" else moment, shop, won) for moment, shop, won in rows]
    return rows and card(*rows, titles=period(start + timedelta(first), start + timedelta(last)), name=name)


@settings(max_examples=50)
@given(
    purchases=st.lists(st.tuples(st.sampled_from([0, 200]), PURCHASE), min_size=1, max_size=25),
    windows=st.lists(
        st.tuples(st.integers(0, 20), st.integers(0, 20), st.sampled_from(["ledger", "times", "days"])),
        min_size=1,
        max_size=4,
    ),
    shuffler=st.randoms(use_true_random=False),
)
def test_order_repetition_and_overlap_never_change_the_totals(load, purchases, windows, shuffler):
    spans = [(min(first, last), max(first, last), shape) for first, last, shape in windows]
    files = [file for span in spans if (file := window(purchases, *span))]
    if not files:
        return
    right = sum(won for _, (day, _, won) in purchases if any(first <= day <= last for first, last, _ in spans))
    again = [*files, *shuffler.choices(files, k=2)]
    shuffler.shuffle(again)
    # Another blank line makes other bytes, so that the second import is not simply recognised.
    again = [file._replace(content=file.content + b"\n" * shuffler.randint(1, 3)) for file in again]
    assert (load(*files).report.spending_won, load(*again).report.spending_won) == (right, right)


@settings(max_examples=8)
@given(
    st.permutations([EXPORT, ITS_CARD, ITS_BANK, as_xlsx(ledger_rows(lunch("05-02", 7_000)))]), st.integers(1, 10**6)
)
def test_files_imported_one_at_a_time_give_what_they_give_together(load, files, opening):
    unrelated = bank(("2026-01-05", "회비", -1), opening=opening, titles=[["상품명", "모임통장"]])
    customer = load(unrelated).report.customer_id
    for file in files:
        imported = load(file, customer_id=customer)
    assert totals(imported) == totals(load(*files, unrelated)) == (8_000_000, 2_053_001, 502_500_000 + opening)
