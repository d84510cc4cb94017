from datetime import date

import pytest

from gotgan.importers.uploads import PasswordNeeded
from testbed.statements import as_csv, banksalad, encrypted, ledger_rows, locked_zip, typical_export

EXPORT = typical_export()
SALARY = ("2026-03-25 07:00:00", "수입", "급여", "회사", 3_000_000, "월급통장")


def totals(report):
    return report.income_won, report.spending_won, report.net_worth_won


def test_refunds_transfers_top_ups_and_the_overdraft_each_count_once(load):
    report = load(EXPORT).report
    assert totals(report) == (8_000_000, 2_046_000, 502_500_001)
    assert (report.files[0].layout, report.files[0].rows_read) == ("banksalad", 18)


def test_a_month_is_split_by_purpose(load):
    march, april = load(EXPORT).version.household.cashflow
    assert (march.spending, march.debt_service, march.saving, march.complete) == (1_009_000, 700_000, 0, True)
    assert (april.spending, april.medical, april.premiums, april.saving) == (1_037_000, 255_000, 120_000, 300_000)


def test_the_overview_gives_the_person_and_what_they_hold(load):
    household = load(EXPORT).version.household
    assert (household.members[0].age, household.members[0].sex, household.spouse_known) == (61, "female", False)
    assert [it.kind for it in household.accounts] == [
        "checking",
        "installment_savings",
        "brokerage",
        "brokerage",
        "irp",
    ]
    assert [(it.kind, it.balance, it.rate, it.maturity) for it in household.loans] == [
        ("mortgage", 80_000_000, 0.037, date(2038, 5, 20)),
        ("overdraft", 2_000_000, 0.061, None),
    ]
    assert [(it.name, it.surrender_value, it.covers) for it in household.insurance] == [
        ("누리 종신보험", 16_000_000, None)
    ]
    assert household.properties[0].kind == "home"


def test_every_row_remembers_where_it_was_read(load, rows_of):
    imported = load(EXPORT)
    origin = imported.version.household.accounts[0].origin
    assert (origin.file, origin.sheet, origin.row) == (EXPORT.name, "뱅샐현황", 14)
    assert [(it.sheet, it.row) for it in rows_of(imported) if it.description == "밝은치과"] == [("가계부 내역", 12)]


def test_an_overdraft_listed_only_as_a_negative_asset_is_a_debt(load):
    household = load(banksalad(SALARY, assets=[("자유입출금 자산", "비상통장", -900_000)])).version.household
    assert [(it.kind, it.balance) for it in household.loans] == [("overdraft", 900_000)]


def test_an_export_that_lists_no_policy_or_property_leaves_them_unknown(load):
    household = load(banksalad(SALARY, assets=[("현금 자산", "현금", 5_000)])).version.household
    assert (household.insurance, household.properties, household.loans) == (None, None, ())


def test_a_top_up_is_spending_where_the_wallet_is_not_linked(load):
    top_up = ("2026-03-05 19:00:00", "지출", "온라인쇼핑>결제/충전", "카카오페이", -50_000, "월급통장")
    assert load(banksalad(SALARY, top_up)).report.spending_won == 50_000


def test_the_bill_of_a_card_that_is_not_linked_is_spending(load):
    rows = [
        ("2026-04-14 17:00:00", "이체", "카드대금", "롯데카드", -400_000, "월급통장"),
        ("2026-04-14 17:10:00", "이체", "카드대금", "신한카드", -30_000, "월급통장"),
        ("2026-03-10 12:00:00", "지출", "식비", "국밥집", -30_000, "신한 생활카드"),
    ]
    assert load(banksalad(SALARY, *rows)).report.spending_won == 430_000


def test_a_card_whose_name_hides_its_issuer_may_be_the_one_billed(load):
    rows = [
        ("2026-04-14 17:00:00", "이체", "카드대금", "롯데카드", -30_000, "월급통장"),
        ("2026-03-10 12:00:00", "지출", "식비", "국밥집", -30_000, "Daily Point"),
    ]
    assert load(banksalad(SALARY, *rows)).report.spending_won == 30_000


def test_a_foreign_row_is_asked_about_and_kept_out_of_the_totals(load):
    report = load(banksalad(SALARY, ("2026-03-07 10:00:00", "지출", "여행", "HOTEL", -120, "카드", "USD"))).report
    assert report.spending_won == 0
    assert "USD 120 spent in 2026-03" in report.warnings[0].en


@pytest.mark.parametrize(("stated", "agrees"), [(3_000_000, True), (3_100_000, False)])
def test_the_cash_flow_table_is_checked_against_the_ledger(load, stated, agrees):
    table = [["항목", "총계", "월평균", "2026-03"], ["급여", "", "", stated], ["월수입 총계"]]
    file = load(banksalad(SALARY, cashflow=table)).report.files[0]
    assert (bool(file.checks), any("2026-03" in warning.en for warning in file.warnings)) == (agrees, not agrees)


def test_a_first_or_last_month_covered_in_part_is_not_whole(load):
    rows = [(f"2026-{day} 12:00:00", "지출", "식비", "식당", -9_000, "카드") for day in ("02-20", "03-15", "04-05")]
    months = load(banksalad(*rows, name="2026-02-18~2026-04-10.xlsx")).version.household.cashflow
    assert [month.complete for month in months] == [False, True, False]


@pytest.mark.parametrize("lock", [locked_zip, encrypted])
def test_a_locked_export_needs_its_password_and_is_then_the_same_file(load, lock):
    locked = lock(EXPORT, "봄날77")
    for password, cause in ((None, "is locked"), ("0000", "password is wrong")):
        with pytest.raises(PasswordNeeded, match=cause) as raised:
            load(locked, password=password)
        assert raised.value.file == locked.name
    assert load(locked, password="봄날77").report.customer_id == load(EXPORT).report.customer_id


def test_two_peoples_exports_are_not_taken_for_one_persons(load, refusal):
    assert "--spouse" in refusal(EXPORT, banksalad(SALARY, person=("오세린", "여", 63)))
    stored = load(EXPORT).report.customer_id
    assert "--spouse" in refusal(banksalad(SALARY, person=("오세찬", "남", 63)), customer_id=stored)


def test_a_ledger_saved_without_its_overview_says_what_is_missing(load):
    report = load(as_csv(ledger_rows(SALARY))).report
    assert (report.net_worth_won, "no 뱅샐현황 sheet" in report.warnings[0].en) == (None, True)
