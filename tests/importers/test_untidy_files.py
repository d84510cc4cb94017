"""Files that a bank wrote carelessly, or a spreadsheet saved again."""

import io
import json
import struct
import tracemalloc

import pytest
import xlwt

from gotgan.importers.uploads import Upload
from testbed.statements import as_text, as_xls, as_xlsx, ledger_rows, overview, table

MOVES = [["거래일시", "적요", "출금액", "입금액", "잔액"], ["2026-06-02 09:00:00", "마트", 300, 0, 700]]


def test_an_xls_whose_directory_is_out_of_order(load):
    content = bytearray(as_xls(MOVES).content)
    workbook = content.index("Workbook".encode("utf-16-le"))
    name = "\x05DocumentSummaryInformation\0".encode("utf-16-le")
    # A longer name on the left of Workbook, where the format wants only shorter ones.
    entry = name.ljust(64, b"\0") + struct.pack("<HBB3i", len(name), 2, 1, -1, -1, -1) + bytes(36)
    content[workbook + 128 : workbook + 256] = entry + struct.pack("<i8x", -2)
    content[workbook + 68 : workbook + 72] = struct.pack("<i", 2)
    assert load(Upload("하나은행.xls", bytes(content))).report.spending_won == 300


def test_far_cells_in_an_xls_are_refused_in_little_memory(refusal):
    workbook, content = xlwt.Workbook(), io.BytesIO()
    for name in "abc":
        sheet = workbook.add_sheet(name)
        sheet.write(0, 0, "가")
        sheet.write(65_535, 255, "나")
    workbook.save(content)
    tracemalloc.start()
    refused = refusal(Upload("far.xls", content.getvalue()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ("delete cells far from the table" in refused, peak < 50 * 2**20) == (True, True)


@pytest.mark.parametrize("rest", ["2026-05-04,80,서점\n", '2026-05-04,80,서점"\n2026-05-05,9,식당\n'])
def test_a_lone_quote_does_not_swallow_rows(refusal, rest):
    text = f'이용일,이용금액,가맹점명\n2026-05-03,52,"마트\n{rest}'
    assert "row 2: has an unclosed quote" in refusal(as_text(text, "카드.csv"))


def test_a_memo_of_two_lines_is_one_cell(load):
    text = '이용일,이용금액,가맹점명\n2026-05-03,52,"마트\n본점, 2층"\n2026-05-04,8,서점\n'
    assert load(as_text(text, "카드.csv")).report.spending_won == 60


def test_the_balance_shows_that_signs_are_reversed(load):
    text = "거래일시|내용|거래금액|잔액;2026-05-02|급여|-900|1000;2026-05-07|마트|200|800;2026-05-08|약국|100|700"
    report = load(table(text)).report
    assert (report.income_won, report.spending_won, report.net_worth_won, report.warnings) == (900, 300, 700, ())


def test_a_balance_that_grows_with_withdrawals_is_owed(load):
    text = "거래일시|내용|출금|입금|잔액;2026-05-02|급여||900|1000;2026-05-07|마트|200||1200;2026-05-08|약국|100||1300"
    report = load(table(text)).report
    assert (report.income_won, report.spending_won, report.net_worth_won) == (900, 300, -1300)


def test_a_sheet_of_transactions_that_was_not_read_is_pointed_out(load):
    report = load(as_xlsx({"국내": MOVES, "해외": [["언제", "얼마"], ["2026-06-03", 9_000]]})).report
    assert "sheet 2 has dates and amounts" in report.warnings[0].en


def test_a_workbook_saved_again_has_values_under_its_totals(load):
    rows = overview(
        assets=[("자유입출금 자산", "통장", 900)],
        debts=[("장기대출", "신용대출", 2_000)],
        policies=[("암보험", "정상")],
        loans=[("신용대출", 2_000, 5, "")],
    )
    rows.insert(rows.index(["", "총계"]) + 1, ["", "", 1, "", "", 1_000_000])
    rows.append(["", "", "", 1, "", 4_000, 2_000])
    ledger = ledger_rows(("2026-05-20 12:00:00", "지출", "식비", "식당", -9, "통장"))
    household = load(as_xlsx({"뱅샐현황": rows, "가계부 내역": ledger})).version.household
    assert ([it.balance for it in household.loans], [it.name for it in household.insurance]) == ([2_000], ["암보험"])


def calls(*listed):
    bundle = [
        {"path": path, "request": request, "response": {"rsp_code": "00000"} | response}
        for path, request, response in listed
    ]
    return as_text(json.dumps({"as_of": "2026-06-30", "calls": bundle}), "mydata.json")


LOAN, ITS = {"account_num": "9", "prod_name": "할부", "account_type": "3100"}, {"account_num": "9"}
OWED = {"balance_amt": 700}


@pytest.mark.parametrize(
    "listed",
    [
        [("/v2/capital/loans", {}, {"account_list": [LOAN]}), ("/v2/capital/loans/detail", ITS, OWED)],
        [("/v1/insu/loans", {}, {"loan_list": [LOAN]}), ("/v1/insu/loans/detail", ITS, OWED)],
        [
            ("/bank/v2/accounts", {}, {"account_list": [LOAN]}),
            ("/bank/v2/accounts/loan/detail", ITS, {"detail_list": [OWED]}),
        ],
        [("/v2/bank/accounts/loan/detail", ITS, OWED)],
        [("/v2/card/revolving", {}, {"revolving_list": [{"remained_amt": 700}]})],
        [("/card/cards/loans/long-term", {}, {"long_term_list": [OWED]})],
        [
            ("/v2/bond/bonds", {}, {"bond_list": [{"bond_num": "9"}]}),
            ("/v2/bond/bonds/detail", {"bond_num": "9"}, OWED),
        ],
    ],
)
def test_a_debt_in_any_industry_or_edition(load, listed):
    assert load(calls(*listed)).report.net_worth_won == -700


def test_a_debt_that_cannot_be_read_is_pointed_out(load):
    imported = load(
        calls(("/v2/card/loans", {}, {"is_long_loan": "true"}), ("/v2/efin/deferred/balance", {}, {"used_amt": 5}))
    )
    warnings = " ".join(it.en for it in imported.report.warnings)
    assert [it.balance for it in imported.version.household.loans] == [None, None]
    assert "whose balance is not given" in warnings and "may hold a debt" in warnings


def test_a_spreadsheets_error_is_no_blank(refusal):
    rows = [["거래일자", "적요", "출금액", "입금액"], ["2026-01-05", "관리비", "#REF!", 0]]
    assert "row 2" in refusal(as_xlsx(rows))
