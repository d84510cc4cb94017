"""A month of which a file shows money to be missing, or unclear, does not pass for a whole one."""

import pytest

from testbed.statements import as_csv, as_text, as_xlsx

TITLE = ["조회기간 2026.01.01 ~ 2026.04.30"]


def statement(keep, name="은행.csv"):
    rows, balance = [], 1_000_000
    for month in range(1, 5):
        for day, words, won in (
            (5, "급여", 3_000_000),
            (9, "관리비", -900_000),
            (12, "편의점", -7_000),
            (20, "마트", -800_000),
        ):
            balance += won
            rows += [[f"2026-0{month}-{day:02}", words, max(-won, 0), max(won, 0), balance]] * keep(month, words)
    return as_csv([TITLE, ["거래일자", "내용", "출금액", "입금액", "잔액"], *rows], name)


def whole(imported):
    return [int(it.month[5:]) for it in imported.version.household.cashflow if it.complete]


@pytest.mark.parametrize(("missing", "months"), [("관리비", [1, 3, 4]), ("편의점", [1, 2, 3, 4])])
def test_a_break_in_the_balance_spoils_its_month_unless_it_is_a_trifle(load, missing, months):
    assert whole(load(statement(lambda month, words: (month, words) != (2, missing)))) == months


def test_withdrawals_alone_are_no_month_until_the_deposits_come(load):
    out, into = statement(lambda _, words: words != "급여"), statement(lambda _, words: words == "급여", "입금.csv")
    assert (whole(load(out)), whole(load(out, into))) == ([], [1, 2, 3, 4])


HEADER = ["이용일자", "가맹점명", "이용금액"]
PURCHASES = [[f"2026-0{month}-10", "별빛마트", 1_000_000] for month in range(1, 5)]


@pytest.mark.parametrize(("total", "months"), [(6_000_000, []), (4_010_000, [1, 2, 3, 4]), (1_000_000, [1, 2, 3, 4])])
def test_a_total_well_above_the_rows_spoils_the_months_of_its_file(load, total, months):
    assert whole(load(as_csv([TITLE, HEADER, *PURCHASES, ["합계", "", total]]))) == months


@pytest.mark.parametrize(("won", "months"), [(400_000, [1, 3, 4]), (4_000, [1, 2, 3, 4])])
def test_a_mark_that_could_be_a_refund_or_a_void_spoils_its_month(load, won, months):
    assert whole(load(as_csv([TITLE, HEADER, *PURCHASES, ["2026-02-15", "별빛마트 취소", won]]))) == months


def test_a_sheet_of_payments_that_was_not_read_spoils_their_months(load):
    other = [["언제", "얼마"], ["2026-03-03", 900_000], ["2026-04-10", 1_000_000]]
    assert whole(load(as_xlsx({"국내": [TITLE, HEADER, *PURCHASES], "기타": other}))) == [1, 2, 4]


def test_a_card_row_with_no_date_takes_the_one_above_unless_it_is_no_purchase(load):
    rows = [
        PURCHASES[0],
        ["", "달빛약국", 20_000],
        PURCHASES[1],
        ["", "연회비", 15_000],
        ["", "결제하실 금액", 2_035_000],
    ]
    assert [it.spending for it in load(as_csv([HEADER, *rows])).version.household.cashflow] == [1_020_000, 1_015_000]


def test_holdings_short_of_their_total_are_not_the_whole_account(load):
    rows = [["종목명", "보유수량", "평가금액"], ["가나전자", 10, 700_000], ["합계", "", 9_000_000]]
    assert [it.balance for it in load(as_csv(rows)).version.household.accounts] == [700_000, None]


def test_a_pension_record_short_of_its_total_is_refused(refusal):
    rows = [["기간", "기준소득월액", "납부월수"], ["2020.01 ~ 2020.12", 3_000_000, 12], ["합계", "", 240]]
    assert "(240) differs from the months read (12)" in refusal(as_csv(rows))


def test_a_line_break_in_a_web_pages_cell_parts_a_date_from_its_time(load, rows_of):
    page = "<table><tr><td>이용일시<td>가맹점명<td>이용금액<tr><td>2026.06.05<br>13:20<td>별빛마트<td>9,000</table>"
    assert [f"{it.day} {it.at}" for it in rows_of(load(as_text(page, "카드.xls")))] == ["2026-06-05 13:20:00"]


@pytest.mark.parametrize(("unit", "income"), [("원", 3_000_000), ("(천원)", 3_000), ("만원", 300)])
def test_a_pension_record_may_have_a_row_of_units(load, unit, income):
    rows = [["기간", "기준소득월액", "납부월수"], ["", unit, "개월"], ["2026.01 ~ 2026.06", income, 6]]
    me = as_text("members: [{role: self, birth_date: 1970-01-01}]")
    [year] = load(me, as_csv(rows)).version.household.members[0].national_pension.history
    assert (year.months, year.monthly_income) == (6, 3_000_000)
