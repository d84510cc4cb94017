"""Whatever is in a file, an import gives a household or names a problem. It never crashes."""

import json
from contextlib import suppress
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from gotgan.base.errors import BadInput
from gotgan.household.model import Role
from gotgan.importers.cells import won
from gotgan.importers.intake import Intake
from gotgan.importers.merging.household import merge
from gotgan.importers.uploads import EXAMPLE, Upload
from testbed.statements import as_csv, as_text, as_xls, ledger_rows, overview, typical_export

TODAY = date(2026, 12, 1)
ODD = [
    "", " ", "-", "0", "-1", "1e400", "NaN", "²", "１", "9" * 40, "999999999999999", "-999999999999999", "1,2",
    "$5", "1.234", "0000-00-00", "2026-02-30", "1900-01-01", "2200-12-31", "9999-12-31", "02.29", "13/13/13",
    "Feb 30, 2026", "25:61", "99/99", "합계", "취소", "입금", "거래일자", "금액",
    "\0", "😀" * 300, "[", "{a: 1}", "[[]]", "*x", "null", "true", "spouse",
]  # fmt: skip
CELL = st.sampled_from(ODD) | st.text("0123456789,.-:/ 년월원%", max_size=12)
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 99), CELL), min_size=1, max_size=3)
TABLES = [
    [
        ["조회기간", "2026.05.01 ~ 2026.06.30"],
        ["거래일자", "거래시간", "내용", "출금액", "입금액", "잔액"],
        ["2026-05-04", "10:00", "현대카드", 100, 0, 900],
        ["2026-06-04", "11:00", "급여", 0, 100, 1_000],
        ["합계", "", "", 100, 100, ""],
    ],
    [
        ["이용일", "가맹점", "이용금액", "할부개월", "회차", "원금", "수수료", "상태", "취소금액"],
        ["2026-05-04", "가전", 900, 3, 2, 300, 4, "정상", ""],
        ["2026-05-09", "옷", 50, "", "", "", "", "부분취소", 20],
    ],
    ledger_rows(("2026-03-05 19:00:00", "지출", "식비", "식당", -9_000, "카드")),
    overview(assets=[("부동산", "집", 9)], debts=[("장기대출", "대출", 5)], loans=[("대출", 5, 4.1, "2030-01-01")]),
    [
        ["", "단위:천원", "1968년03월"],
        ["", "연령", "", "", "", *(f"{age}세" for age in range(60, 72))],
        ["3", "본인", "공단", "국민연금", "2032년 04월", 0, 0, 0, 0, 900, *[1_200] * 7],
    ],
]
TABLES += [
    [line.split("|") for line in text.split(";")]
    for text in (
        "예수금|500;종목코드|종목명|보유수량|매입금액|평가금액|환율|융자금액;"
        "005930|전자|10|600|700||100;AAPL|애플|1.5|2|3|1400|",
        "잔고 2026.06.30;종목명|보유수량|매입단가|매입금액;종목번호|주문가능|현재가|평가금액;"
        "전자|10|6|60;A005930|10|7|70",
        "거래일자|종목명|거래종류|거래수량|거래금액|유가잔고|종목코드;2026.03.02|전자|매수|15|900|15|A005930;"
        "2026.04.01|전자|매도|5|350|10|A005930",
        "기간|기준소득월액|납부월수;1995.03 ~ 2005.02|1,200,000|120;2005.03 ~ 2026.05|3,000,000|255",
    )
]
EVENTS = """as_of: 2026-06-30
members: [{role: self, birth_date: 1968-02-11}]
plan:
  events:
  - kind: buy
    property: 집
    price: 5억
    age: 62세
    loan:
      amount: 1억
      rate: 4%
      years: 20년
  - kind: pay
    share: 70%
    year: 2028
    until_age: 62
    who: self"""
CALLS = [
    ("bank/accounts", {"account_list": [{"account_num": "1", "prod_name": "통장", "account_type": "1001"}]}),
    ("bank/accounts/deposit/detail", {"detail_list": [{"balance_amt": "5", "offered_rate": "2"}]}),
    (
        "bank/accounts/deposit/transactions",
        {"trans_list": [{"trans_dtime": "20260504100000", "trans_type": "02", "trans_amt": "5", "balance_amt": "5"}]},
    ),
    (
        "card/cards/7/approval-domestic",
        {"approved_list": [{"approved_num": "1", "approved_dtime": "20260504", "status": "01", "approved_amt": "5"}]},
    ),
]
BUNDLE = json.dumps(
    [
        {"path": f"/v2/{path}", "request": {"account_num": "1"} if "deposit" in path else {}}
        | {"response": {"rsp_code": "00000", **response}}
        for path, response in CALLS
    ]
)
EXPORT, OLD_WORKBOOK = typical_export(), as_xls(TABLES[0])


def attempt(upload):
    with suppress(BadInput):
        read = Intake([(upload, Role.SELF)], None).read((), None, TODAY)
        readings = [reading for readings in read.values() for reading in readings]
        for reading in readings:
            reading.file_under("file")
            reading.given_on = TODAY
        return merge(readings, TODAY)


def test_the_files_that_are_edited_below_are_sound():
    uploads = [
        *map(as_csv, TABLES),
        as_text(BUNDLE),
        as_text(EXAMPLE.read_text()),
        as_text(EVENTS),
        EXPORT,
        OLD_WORKBOOK,
    ]
    assert all(map(attempt, uploads))


@given(st.sampled_from(TABLES), EDITS)
def test_any_cell_of_a_table(table, edits):
    rows = [list(row) for row in table]
    for row, column, cell in edits:
        cells = rows[row % len(rows)]
        cells[column % len(cells)] = cell
    attempt(as_csv(rows))


@given(st.sampled_from([EXAMPLE.read_text(), EVENTS]), EDITS)
def test_any_value_of_a_household_file(text, edits):
    lines = [line for line in text.splitlines() if ":" in line and not line.startswith("#")][:24]
    for line, _, value in edits:
        lines[line % len(lines)] = f"{lines[line % len(lines)].partition(':')[0]}: {value}"
    attempt(as_text("\n".join(lines)))


@given(EDITS)
def test_any_string_of_a_mydata_bundle(edits):
    parts = BUNDLE.split('"')
    for position, _, value in edits:
        parts[position % (len(parts) // 2) * 2 + 1] = json.dumps(value)[1:-1]
    attempt(as_text('"'.join(parts), "bundle.json"))


@given(st.sampled_from([EXPORT, OLD_WORKBOOK]), st.integers(0, 99_999), st.binary(max_size=4))
def test_any_byte_of_a_workbook(file, position, other):
    position %= len(file.content)
    attempt(Upload(file.name, file.content[:position] + other + file.content[position + len(other) :]))


@given(st.integers(-(10**14), 10**14), st.sampled_from(["{}", "{:,}", "{:,}원", " ₩{:,}.00", "{:+,}"]))
def test_an_amount_reads_back_however_it_is_written(amount, spelling):
    assert won(spelling.format(amount)) == amount
