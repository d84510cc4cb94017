"""Each institution's layout, on a file made here with its header."""

from datetime import date, datetime

import pytest

from testbed.statements import as_csv, as_html, as_text, as_xls, as_xlsx, encrypted

# Moment, kind of transaction, other party, signed amount, balance after it.
MOVES = [
    ("2026-05-25 06:10:00", "급여", "바른상사", 2_500_000, 2_900_000),
    ("2026-05-26 12:30:15", "체크카드", "똠얌식당", -31_000, 2_869_000),
    ("2026-05-28 09:00:00", "자동이체", "누리생명", -88_000, 2_781_000),
]
# The layout, its header's row, how it is saved, its header, and what stands under each name.
BANKS = [
    ("kb-bank", 5, as_csv, "거래일시|적요|보낸분/받는분|송금메모|출금액|입금액|잔액|거래점|구분",
     "moment kind party - out into balance"),
    ("kb-bank", 7, as_xls, "No|거래일시|보낸분/받는분|출금액(원)|입금액(원)|잔액(원)|내 통장 표시|적요|처리점|구분",
     "number moment party out into balance - kind"),
    ("shinhan-bank", 7, as_xlsx, "거래일자|거래시간|적요|출금(원)|입금(원)|내용|잔액(원)|거래점",
     "day time kind out into party balance"),
    ("shinhan-bank", 1, as_xlsx, "No|전체선택|거래일시|적요|입금액|출금액|내용|잔액|거래점명|입금인코드|메모",
     "number - moment kind into out party balance"),
    ("woori-bank", 4, as_xls, "No.|거래일시|적요|기재내용|지급(원)|입금(원)|거래후 잔액(원)",
     "number moment kind party out into balance"),
    ("woori-bank", 1, as_csv, "거래일시|적요|기재내용|찾으신금액|맡기신금액|거래후잔액|취급기관",
     "moment kind party out into balance"),
    ("hana-bank", 6, as_xls, "거래일시|구분|적요|출금액|입금액|잔액|거래점",
     "moment kind party out into balance"),
    ("hana-bank", 2, as_xlsx, "거래일시|적요|의뢰인/수취인|입금|출금|거래후잔액|구분|거래점|거래특이사항",
     "moment kind party into out balance"),
    ("nh-bank", 8, as_xls, "순번|거래일시|출금금액|입금금액|거래후잔액|거래내용|거래기록사항|거래점|거래메모",
     "number moment out into balance kind party"),
    ("nh-bank", 12, as_xlsx, "거래일자|출금금액(원)|입금금액(원)|거래 후 잔액(원)|거래내용|거래기록사항|거래시간",
     "day out into balance kind party time"),
    ("kakao-bank", 11, as_xlsx, "|거래일시|구분|거래금액|거래 후 잔액|거래구분|내용|메모",
     "- moment way signed balance kind party"),
    ("toss-bank", 9, as_xlsx, "|거래 일시|적요|거래 유형|거래 기관|계좌번호|거래 금액|거래 후 잔액|메모",
     "- moment party kind - - signed balance"),
    ("bank", 3, as_html, "일자|거래처|입출금구분|금액|잔고|적요",
     "day party way unsigned balance kind"),
    ("bank", 1, as_csv, "거래일시|거래구분|입금금액|출금금액|잔액|상대 예금주명|상대 은행|적요내용|메모",
     "moment kind into out balance - - party"),
    ("bank", 2, as_csv, "거래일자|입지구분|거래금액|잔액|적요|상대계좌예금주명",
     "day way unsigned balance kind party"),
]  # fmt: skip


def statement(header_row, header, fields):
    titles = [["거래내역조회"], *[[]] * header_row]
    rows = [*titles[: header_row - 1], header.split("|")]
    for number, (moment, kind, party, amount, balance) in enumerate(reversed(MOVES), 1):
        values = {
            "number": number,
            "moment": moment,
            "day": moment[:10],
            "time": moment[11:],
            "kind": kind,
            "party": party,
        }
        values |= {"out": f"{max(-amount, 0):,}", "into": f"{max(amount, 0):,}", "signed": f"{amount:,}"}
        values |= {"unsigned": abs(amount), "way": "입금" if amount > 0 else "출금", "balance": f"{balance:,}", "-": ""}
        rows.append([values[field] for field in fields.split()])
    return rows


@pytest.mark.parametrize(("layout", "header_row", "save", "header", "fields"), BANKS, ids=[bank[0] for bank in BANKS])
def test_a_banks_statement(load, rows_of, layout, header_row, save, header, fields):
    imported = load(save(statement(header_row, header, fields)))
    file = imported.report.files[0]
    assert (file.layout, file.rows_read, file.money_in_won, file.money_out_won) == (layout, 3, 2_500_000, 119_000)
    assert (imported.report.net_worth_won, imported.report.warnings) == (2_781_000, ())
    assert [(it.description, it.counts_as, it.row) for it in rows_of(imported)] == [
        ("바른상사", "income", header_row + 3),
        ("똠얌식당", "living", header_row + 2),
        ("누리생명", "premium", header_row + 1),
    ]


def test_toss_is_encrypted_and_writes_a_refund_as_a_positive_payment(load):
    rows = [
        ["거래 일시", "적요", "거래 유형", "거래 기관", "계좌번호", "거래 금액", "거래 후 잔액", "메모"],
        ["2026.05.03 10:00:00", "꽃집", "체크카드결제", "", "", 20_000, 95_000, ""],
        ["2026.05.02 10:00:00", "꽃집", "체크카드결제", "", "", -25_000, 75_000, ""],
    ]
    report = load(encrypted(as_xlsx(rows), "650101"), password="650101").report
    assert (report.income_won, report.spending_won) == (0, 5_000)


def spent(load, upload, layout):
    report = load(upload).report
    assert report.files[0].layout == layout
    return report.spending_won


def test_kb_card(load):
    header = [
        "이용일",
        "이용\n시간",
        "이용고객명",
        "이용카드명",
        "이용하신곳",
        "국내이용금액\n(원)",
        "해외이용금액\n($)",
        "할인금액",
        "상태",
        "승인번호",
    ]
    rows = [
        ("마트", 50_000, 0, 2_000, "전표매입", "1"),
        ("약국", 7_000, 0, 0, "전표미매입", "2"),
        ("옷가게", 99_000, 0, 0, "승인취소", "3"),
        ("서점", 15_000, 0, 0, "취소전표매입", "4"),
        ("CLOUD", 0, 9.99, 0, "전표매입", "5"),
    ]
    upload = as_xls([*[[]] * 6, header, *(["2026-05-04", "13:00", "한보람", "톡톡", *row] for row in rows)])
    report = load(upload).report
    assert (report.files[0].layout, report.spending_won) == ("kb-card", 48_000 + 7_000 - 15_000)
    assert [(it.rows, it.reason.en[:9]) for it in report.files[0].skipped] == [("10", "cancelled")]
    assert [(it.currency, it.units) for it in report.prices] == [("USD", 9.99)]


def test_samsung_card_marks_a_cancellation_on_the_purchase_or_adds_a_row(load):
    header = [
        "카드번호",
        "본인가족구분",
        "승인일자",
        "승인시각",
        "가맹점명",
        "승인금액(원)",
        "일시불할부구분",
        "할부개월",
        "승인번호",
        "취소여부",
    ]
    rows = [
        ("가전", 600_000, "11", "-"),
        ("식당", 40_000, "12", "전체취소"),
        ("호텔", 90_000, "13", "-"),
        ("호텔", 90_000, "13", "취소"),
    ]
    rows += [("의류", 70_000, "14", "부분취소"), ("의류", -20_000, "14", "부분취소")]
    usage = [
        header,
        *(
            ["1234-****", "본인", "20260504", "130000", shop, won, "할부", 3, number, mark]
            for shop, won, number, mark in rows
        ),
    ]
    upload = as_xlsx({"■ 카드이용내역": [["이용 요약"], ["국내", 650_000]], "■ 국내이용내역": usage})
    assert spent(load, upload, "samsung-card") == 650_000


def test_hyundai_card(load):
    rows = [
        ["이용일자", "카드명(카드뒤4자리)", "가맹점명", "이용금액", "승인번호", "결제예정일"],
        ["2026년 05월 09일", "M(1234)", "온라인몰", "-12,000", "77", "2026년 06월 12일"],
        ["2026년 05월 02일", "M(1234)", "온라인몰", "57,105원", "77", "2026년 06월 12일"],
        ["", "", "합계", "45,105", "", ""],
    ]
    assert spent(load, as_html(rows, encoding="cp949"), "hyundai-card") == 45_105


def test_shinhan_card(load):
    rows = [
        ["거래일", "이용카드", "이용구분", "가맹점명", "금액", "승인번호", "매입구분", "취소상태"],
        ["2026.05.02 10:11", "본인123*", "일시불", "세탁소", 18_000, "21", "결제확정", ""],
        ["2026.05.03 10:11", "본인123*", "일시불", "미용실", 35_000, "22", "승인취소", "취소"],
    ]
    assert spent(load, as_xlsx(rows), "shinhan-card") == 18_000


def test_a_partial_cancellation_of_unknown_size_counts_and_is_pointed_out(load):
    report = load(
        as_csv([["거래일", "가맹점명", "금액", "취소상태"], ["2026.05.02", "가구점", 80_000, "부분취소"]])
    ).report
    assert (report.spending_won, "partly cancelled" in report.warnings[0].en) == (80_000, True)


def test_lotte_card_on_a_sheet_named_like_samsungs(load):
    rows = [
        *[[]] * 6,
        ["이용일자", "이용시간", "이용가맹점", "업종", "이용금액"],
        ["2026.05.02", "09:30", "튼튼", "약국", "6,400"],
    ]
    imported = load(as_xlsx({"■ 국내이용내역": rows}))
    month = imported.version.household.cashflow[0]
    assert (imported.report.files[0].layout, month.medical, month.income) == ("lotte-card", 6_400, None)


WOORI_BILL = [
    [
        "이용일자",
        "이용카드",
        "매출구분",
        "이용가맹점(은행)명",
        "이용금액(해외현지/체크카드)",
        "할부개월",
        "이번 달 내실 금액",
        "",
        "",
    ],
    ["", "", "", "", "", "", "회차", "원금", "수수료"],
    ["11.20", "1234", "할부", "가전마트", "900,000", "3.0", "2.0", "300,000", "4,000"],
    ["", "", "", "소계", "900,000", "", "", "300,000", "4,000"],
    ["12.28", "1234", "일시불", "정육점", "42,000", "", "", "42,000", ""],
    ["01.02", "1234", "일시불", "문구점", "3,000", "", "", "3,000", ""],
]


def test_a_woori_bill_takes_its_year_from_the_title_and_counts_this_months_share(load):
    imported = load(as_xls([["2026년 1월 이용대금 명세서"], *WOORI_BILL]))
    assert imported.report.files[0].layout == "woori-card"
    assert [(it.month, it.spending) for it in imported.version.household.cashflow] == [
        ("2025-12", 346_000),
        ("2026-01", 3_000),
    ]


def test_a_bill_with_no_year_anywhere_says_so(refusal):
    assert "11.20 has no year" in refusal(as_xls(WOORI_BILL))


def test_a_share_of_a_purchase_that_a_usage_list_has_in_full_is_not_added(load):
    usage = as_csv(
        [["이용일", "가맹점명", "이용금액"], ["2025-11-20", "가전마트", 900_000], ["2025-12-28", "정육점", 42_000]]
    )
    assert load(as_xls(WOORI_BILL, "2026-01.xls"), usage).report.spending_won == 945_000


def test_an_html_bill_with_a_two_level_header(load):
    page = """<table><tr><th rowspan=2>이용일자<th rowspan=2>이용가맹점<th rowspan=2>이용금액
    <th colspan=2>이번달 납부금액
    <tr><th>원금<th>수수료<tr><td>26.05.02<td>안경점<td>120,000<td>120,000<td>0</table>"""
    assert spent(load, as_text(page, "bill.xls"), "card") == 120_000


def test_easy_ledger(load, rows_of):
    def row(day, asset, category, description, won, kind, amount=None, currency="KRW"):
        serial = (date(2026, 5, day) - date(1899, 12, 30)).days + 0.5
        return [serial, asset, category, "", description, won, kind, "", amount or won, currency, amount or won]

    rows = [
        ["날짜", "자산", "분류", "소분류", "내용", "KRW", "수입/지출", "메모", "금액", "화폐", "자산"],
        row(25, "통장", "💰 월급", "5월", 3_000_000, "수입"),
        row(26, "통장", "정기적금", "", 400_000, "이체출금"),
        row(27, "카드", "🍜 식비", "라멘", 13_800, "지출", 1_500, "JPY"),
        row(28, "카드", "🧘 건강", "한의원", 30_000, "지출"),
        row(29, "카드", "🍜 식비", "반품", -3_000, "지출"),
    ]
    imported = load(as_xlsx(rows))
    month = imported.version.household.cashflow[0]
    assert imported.report.files[0].layout == "easy-ledger"
    assert (month.income, month.spending, month.medical, month.saving) == (3_000_000, 40_800, 30_000, 400_000)
    assert rows_of(imported)[0].day == date(2026, 5, 25)


def test_two_accounts_on_two_sheets_both_count(load):
    def sheet(balance):
        return [["거래일시", "내용", "출금액", "입금액", "잔액"], [datetime(2026, 5, 2, 9), "회비", 10_000, 0, balance]]  # noqa: DTZ001

    report = load(as_xlsx({"표지": [["안내"]], "가": sheet(500_000), "나": sheet(70_000)})).report
    assert (report.spending_won, report.net_worth_won) == (20_000, 570_000)


ODD_BANK = as_csv(
    [
        ["처리한 날", "누구", "나간 것", "들어온 것"],
        ["2026-05-02", "동창 모임 곗돈", 200_000, 0],
        ["2026-05-03", "가게", 5_000, 0],
    ]
)
OWN_RULES = """
layouts:
  - name: 우리동네금고
    kind: bank
    columns: {date: 처리한 날, description: 누구, money_out: 나간 것, money_in: 들어온 것}
rules:
  - {purpose: saving, words: [곗돈]}
"""


def test_a_user_describes_an_odd_layout_and_adds_a_rule(load, refusal):
    assert "no table of transactions" in refusal(ODD_BANK)
    imported = load(ODD_BANK, as_text(OWN_RULES, "rules.yaml"))
    month = imported.version.household.cashflow[0]
    assert (imported.report.files[0].layout, month.spending, month.saving) == ("우리동네금고", 5_000, 200_000)


def test_a_mistake_in_a_rules_file_is_named_with_its_line(refusal):
    assert "rules.yaml: line 7, rules[0].purpose" in refusal(
        ODD_BANK, as_text(OWN_RULES.replace("saving", "hoard"), "rules.yaml")
    )
