"""Makes the files that banks, card companies and 가계부 apps hand out, from a few rows."""

import csv
import html
import io
import struct
import zipfile
import zlib
from datetime import date, datetime

import openpyxl
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile

from gotgan.importers.uploads import Upload

LEDGER_HEADER = ["날짜", "시간", "타입", "대분류", "소분류", "내용", "금액", "화폐", "결제수단", "메모"]


def as_csv(rows, name="statement.csv", encoding="utf-8", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return Upload(name, text.getvalue().encode(encoding))


def table(text, titles=""):
    """Rows end at `;` and cells at `|`."""
    return as_csv([line.split("|") for line in (titles + text).split(";")])


def as_xlsx(sheets, name="statement.xlsx"):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return Upload(name, content.getvalue())


def as_xls(rows, name="statement.xls"):
    workbook, content = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Sheet1")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    workbook.save(content)
    return Upload(name, content.getvalue())


def as_html(rows, name="statement.xls", encoding="utf-8"):
    """Its cells are never closed, as in real ones."""
    body = "".join("<tr>" + "".join(f"<td>{html.escape(str(cell))}" for cell in row) for row in rows)
    return Upload(name, f"<html><body><table>{body}</table></body></html>".encode(encoding))


def as_text(text, name="household.yaml"):
    return Upload(name, text.encode())


def encrypted(upload, password):
    content = io.BytesIO()
    OOXMLFile(io.BytesIO(upload.content)).encrypt(password, content)
    return Upload(upload.name, content.getvalue())


def zipped(*uploads, name="files.zip"):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for upload in uploads:
            archive.writestr(upload.name, upload.content)
    return Upload(name, content.getvalue())


def locked_zip(upload, password, name="locked.zip"):
    """ZipCrypto, which zipfile reads but cannot write (PKWARE APPNOTE 6.1)."""
    keys = [0x12345678, 0x23456789, 0x34567890]

    def absorb(byte):
        keys[0] = zlib.crc32(bytes([byte]), keys[0] ^ 0xFFFFFFFF) ^ 0xFFFFFFFF
        keys[1] = ((keys[1] + (keys[0] & 0xFF)) * 134775813 + 1) & 0xFFFFFFFF
        keys[2] = zlib.crc32(bytes([keys[1] >> 24]), keys[2] ^ 0xFFFFFFFF) ^ 0xFFFFFFFF

    for byte in password.encode():
        absorb(byte)
    checksum, cipher = zlib.crc32(upload.content), bytearray()
    for byte in bytes(11) + bytes([checksum >> 24]) + upload.content:
        cipher.append(byte ^ (((keys[2] | 2) * ((keys[2] | 2) ^ 1)) >> 8) & 0xFF)
        absorb(byte)
    inner = upload.name.encode("cp949")
    common = struct.pack("<5H3L2H", 20, 1, 0, 0, 33, checksum, len(cipher), len(upload.content), len(inner), 0)
    member = b"PK\3\4" + common + inner + cipher
    directory = b"PK\1\2\x14\0" + common + bytes(14) + inner
    return Upload(
        name, member + directory + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, 1, 1, len(directory), len(member), 0)
    )


def bank(*rows, opening=1_000_000, titles=(), name="bank.csv"):
    """Each row is (moment, other party, signed amount), oldest first."""
    table, balance = [*titles, ["거래일시", "내용", "출금액", "입금액", "잔액"]], opening
    for moment, party, amount in rows:
        balance += amount
        table.append([moment, party, max(-amount, 0), max(amount, 0), balance])
    return as_csv(table, name)


def card(*rows, titles=(), name="card.csv"):
    """Each row is (moment, merchant, amount spent)."""
    return as_csv([*titles, ["이용일시", "가맹점명", "이용금액"], *rows], name)


def ledger_rows(*rows):
    """Each row is (moment, type, "대분류>소분류", description, signed amount, account), and optionally a currency."""
    table = [LEDGER_HEADER]
    for moment, kind, category, description, amount, account, *currency in rows:
        when, (major, _, minor) = datetime.fromisoformat(moment), category.partition(">")
        table.append(
            [
                when.date(),
                when.time(),
                kind,
                major,
                minor or "미분류",
                description,
                amount,
                *(currency or ["KRW"]),
                account,
                "",
            ]
        )
    return table


def overview(person=("한보람", "여", 61), assets=(), debts=(), policies=(), loans=(), cashflow=()):
    """뱅샐현황. Assets and debts are (group, product, amount), and stand side by side."""
    blank = ("", "", "")
    pairs = [
        (assets[i] if i < len(assets) else blank, debts[i] if i < len(debts) else blank)
        for i in range(max(len(assets), len(debts)))
    ]
    rows = [
        [],
        ["1.고객정보"],
        ["안내"],
        ["이름", "성별", "연령\n(만 나이)", "신용점수\n(KCB)", "이메일"],
        [*person, 880, "me@example.com"],
        [],
        ["2.현금흐름현황"],
        ["안내"],
        *cashflow,
        [],
        ["3.재무현황"],
        ["안내"],
        ["자산", "", "", "", "부채"],
        ["항목", "상품명", "", "금액", "항목", "상품명", "", "금액"],
        *([asset[0], asset[1], "", asset[2], debt[0], debt[1], "", debt[2]] for asset, debt in pairs),
        ["총자산", "", "", "=SUM(E1:E2)", "총부채", "", "", "=SUM(I1:I2)"],
        ["순자산"],
        ["=E1-I1"],
        [],
        ["4.보험현황"],
        ["안내"],
        ["금융사", "보험명", "", "계약상태", "총납입금", "계약일자", "만기일자"],
        *(["누리생명", name, "", status, 1_000_000] for name, status in policies),
        ["총계"],
        [],
        ["6.대출현황"],
        ["안내"],
        ["대출종류", "금융사", "상품명", "", "대출원금", "대출잔액", "대출금리", "대출신규일", "대출만기일"],
        *(
            ["은행 대출", "누리은행", name, "", balance * 2, balance, rate, date(2020, 1, 1), end]
            for name, balance, rate, end in loans
        ),
        ["총계"],
    ]
    return [["", *row] for row in rows]


def banksalad(*rows, name="2026-03-01~2026-04-30.xlsx", **sheet):
    return as_xlsx({"뱅샐현황": overview(**sheet), "가계부 내역": ledger_rows(*rows)}, name)


def pension_portal(national, *others, born="1965년01월", name="portal.xlsx"):
    """Pensions of so many won a month, level and paid from 55, so that none needs deflating. Others are (name, won)."""
    ages = range(55, 91)
    products = [("3", "국민연금", national), *(("1", product, won) for product, won in others)]
    rows = [[code, "본인", product, "", "", *[12 * won] * len(ages)] for code, product, won in products]
    return as_xlsx([["", "단위 : 원", born], ["", "연령", "", "", "", *(f"{age}세" for age in ages)], *rows], name)


def typical_export(name="2026-03-01~2026-04-30.xlsx"):
    """Income 8,000,000, spending 2,046,000 and net worth 502,500,001."""
    return banksalad(
        ("2026-04-27 09:00:00", "지출", "금융>보험", "누리생명", -120_000, "누리 입출금통장"),
        ("2026-04-25 07:00:00", "수입", "급여", "(주)바른상사", 4_000_000, "누리 입출금통장"),
        ("2026-04-20 08:00:00", "지출", "금융>이자/대출", "주택담보대출", -700_000, "누리 입출금통장"),
        ("2026-04-14 17:00:00", "이체", "카드대금", "신한카드", -309_000, "누리 입출금통장"),
        ("2026-04-11 10:00:00", "이체", "저축", "한보람", 300_000, "누리 정기적금"),
        ("2026-04-11 10:00:00", "이체", "저축", "한보람", -300_000, "누리 입출금통장"),
        ("2026-04-09 12:00:00", "지출", "패션/쇼핑", "구두방", 80_000, "신한 생활카드"),
        ("2026-04-05 19:30:00", "지출", "온라인쇼핑", "꽃배달", -42_000, "카카오페이 간편결제"),
        ("2026-04-05 19:00:00", "이체", "내계좌이체", "충전", 50_000, "카카오페이 머니"),
        ("2026-04-05 19:00:00", "지출", "온라인쇼핑>결제/충전", "카카오페이", -50_000, "누리 입출금통장"),
        ("2026-04-02 11:00:00", "지출", "의료/건강>치과", "밝은치과", -255_000, "신한 생활카드"),
        ("2026-03-25 07:00:00", "수입", "급여", "(주)바른상사", 4_000_000, "누리 입출금통장"),
        ("2026-03-20 08:00:00", "지출", "금융>이자/대출", "주택담보대출", -700_000, "누리 입출금통장"),
        ("2026-03-18 12:00:00", "지출", "패션/쇼핑", "구두방", -80_000, "신한 생활카드"),
        ("2026-03-10 12:10:05", "지출", "카페/간식", "모퉁이커피", -4_500, "신한 생활카드"),
        ("2026-03-10 12:10:05", "지출", "카페/간식", "모퉁이커피", -4_500, "신한 생활카드"),
        ("2026-03-03 18:00:00", "지출", "생활>마트", "동네마트", -220_000, "신한 생활카드"),
        ("2026-03-02 18:00:00", "지출", "생활", "포인트 결제", 0, "신한 생활카드"),
        name=name,
        assets=[
            ("자유입출금 자산", "누리 입출금통장", 7_500_000),
            ("", "누리 마이너스통장", -2_000_000),
            ("신탁 자산", "", ""),
            ("저축성 자산", "누리 정기적금", 6_000_000),
            ("투자성 자산", "해외주식 가", 10_000_000.4),
            ("", "해외주식 나", 5_000_000.4),
            ("부동산", "강변아파트", 500_000_000),
            ("보험 자산", "누리 종신보험", 16_000_000),
            ("연금 자산", "개인형IRP", 40_000_000),
        ],
        debts=[("장기대출", "누리 주택담보대출", 80_000_000), ("", "누리 마이너스통장", 2_000_000)],
        policies=[("누리 종신보험", "정상"), ("옛날 암보험", "해지")],
        loans=[
            ("누리 주택담보대출", 80_000_000, 3.7, date(2038, 5, 20)),
            ("누리 마이너스통장", 2_000_000, 6.1, date(9999, 12, 31)),
        ],
    )
