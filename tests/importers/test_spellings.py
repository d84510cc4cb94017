"""The same statement saved another way gives the same result, or a message that names the cause."""

import io
import unicodedata
import zipfile

import openpyxl
import pytest

from gotgan.app.household import households
from gotgan.base.errors import TooLarge
from gotgan.importers import limits
from gotgan.importers.uploads import Upload
from testbed.statements import as_csv, as_text, as_xlsx, bank, card, typical_export, zipped

HEADER = ["거래일자", "내용", "출금액", "입금액"]
ROWS = [["2026-06-05", "똠얌, 식당", "1,234", ""], ["2026-06-25", "급여", "", "50000"]]
RIGHT = [("2026-06-05", "똠얌, 식당", -1_234), ("2026-06-25", "급여", 50_000)]


@pytest.fixture
def read(load, rows_of):
    return lambda upload: [(str(it.day), it.description, it.amount) for it in rows_of(load(upload))]


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8", "|"), ("utf-8-sig", ";"), ("utf-16", "\t"), ("cp949", ",")]
)
def test_encodings_and_separators(read, encoding, delimiter):
    assert read(as_csv([["거래내역, 6월"], [], HEADER, *ROWS], encoding=encoding, delimiter=delimiter)) == RIGHT


@pytest.mark.parametrize(
    "days",
    [
        ("2026.06.05 13:20:11", "2026.06.25 00:00:00"),
        ("2026/6/5", "2026/6/25"),
        ("20260605", "20260625"),
        ("26.06.05", "26.06.25"),
        ("2026년 06월 05일", "2026년 6월 25일 (목)"),
        ("46178", "46198.5"),
        ("2026. 6. 5. 오후 1:20", "2026. 6. 25."),
        ("05/06/2026", "25/06/2026"),
        ("6/5/26", "6/25/26"),
        ("Jun 5, 2026", "25-Jun-2026"),
        ("2026-06-05T13:20:11+09:00", "20260625132011"),
        ("06.05", "2026-06-25"),
    ],
)
def test_dates(read, days):
    assert read(as_csv([HEADER, *([day, *row[1:]] for day, row in zip(days, ROWS, strict=True))])) == RIGHT


@pytest.mark.parametrize(
    "amount",
    [
        "-1234",
        "-1,234원",
        "(1,234)",
        "1,234-",
        "−1 234",
        "-₩1,234.00",
        "△1,234",
        "-1.234E+03",
        "-1.234,00",
        "－１，２３４",
    ],
)
def test_amounts(read, amount):
    rows = [["거래일자", "내용", "거래금액", "잔액"], [*ROWS[0][:2], amount, 0], [*ROWS[1][:2], "+50,000", 50_000]]
    assert read(as_csv(rows)) == RIGHT


def test_column_order_spaces_empty_rows_and_a_header_on_each_page(read):
    header = [" 입금액 (원)", "출금\n액", "내 용", "거래 일자"]
    assert read(as_csv([header, ["", "", "", ""], ROWS[0][::-1], [], header, ROWS[1][::-1], ["1 / 1 쪽"]])) == RIGHT


def test_a_file_name_from_a_mac_still_tells_the_issuer(load, rows_of):
    upload = card(("2026-06-05", "마트", 100), name=unicodedata.normalize("NFD", "롯데카드.csv"))
    assert [(it.account, it.file) for it in rows_of(load(upload))] == [("롯데카드", "롯데카드.csv")]


def test_statements_in_a_zip_with_a_macs_clutter(read):
    assert read(zipped(as_csv([HEADER, *ROWS], "내역/6월.csv"), Upload("__MACOSX/._6월.csv", b"\0\5"))) == RIGHT


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            [HEADER, ["05/06/2026", "가", "1", ""], ["07/06/2026", "나", "1", ""]],
            "05/06/2026 may have the day or the month first",
        ),
        ([HEADER, ["2026-06-05", "가", "1.234", ""]], "row 2, 출금액: the dot in 1.234"),
        ([HEADER, ["2026-06-05", "가", "12,34,5", ""]], "row 2, 출금액: is not an amount"),
        ([HEADER, *ROWS, ["2026-02-30", "가", "100", ""]], "row 4, 거래일자: is not a date"),
        ([HEADER, *ROWS, ["", "가", "100", ""]], "row 4, 거래일자: is not a date"),
        ([HEADER, ["2026-06-05", "가", "1", "234", "0"]], "row 2: has more cells than the header"),
        ([["거래일자", "내용", "출금액(천원)", "입금액(천원)"], *ROWS], "row 1: looks like a header"),
        ([["날짜", "내용", "금액"], ["2026-06-05", "가", 100]], "does not tell money in from money out"),
        (
            [["날짜", "내용", "금액", "잔액"], ["2026-06-05", "가", 100, 900], ["2026-06-06", "나", 50, 850]],
            "amounts have no sign",
        ),
        ([HEADER], "has no transaction or balance"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(refusal, rows, cause):
    assert cause in refusal(as_csv(rows))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "is a PDF"),
        (bytes(range(256)), "is not text in UTF-8"),
        (typical_export().content[:2_000], "is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "cannot be opened as a workbook"),
        (b"<html><script>decrypt()</script></html>", "secure statement"),
        ("장보기\n두부\n".encode(), "has no table of transactions"),
    ],
)
def test_a_file_that_is_not_what_it_claims(refusal, content, cause):
    message = refusal(Upload("내역.xlsx", content))
    assert message.startswith("내역.xlsx: ")
    assert cause in message


def test_the_problems_of_all_files_come_at_once_and_nothing_is_stored(refusal, load):
    bad_rows = as_csv([HEADER, ["2026-06-05", "가", "많이", ""], ["2026-13-01", "나", "5", ""]], "a.csv")
    message = refusal(typical_export(), bad_rows, Upload("b.pdf", b"%PDF"), as_text("as_of: 어제", "c.yaml"))
    assert sorted(line.split(":")[0] for line in message.splitlines()) == ["a.csv", "a.csv", "b.pdf", "c.yaml"]
    assert load(typical_export()).report.customer_id == 1


def test_a_missing_row_shows_in_the_balances_and_the_total(load):
    rows = [
        [*HEADER, "잔액"],
        ["2026-06-01", "가", 100, 0, 900],
        ["2026-06-03", "다", 100, 0, 500],
        ["합계", "", 500, 0, ""],
    ]
    total, balance = (warning.en for warning in load(as_csv(rows)).report.warnings[:2])
    assert "total in row 4 (₩500) differs from the sum of the rows (₩200)" in total
    assert "balance at row 3 does not follow" in balance


@pytest.mark.parametrize("step", [1, -1])
def test_the_closing_balance_is_found_whichever_way_one_days_rows_run(load, step):
    rows = [["2026-06-01", "가", 100, 0, 900], ["2026-06-01", "나", 300, 0, 600]]
    assert load(as_csv([[*HEADER, "잔액"], *rows[::step]])).report.net_worth_won == 600


def test_a_household_file_with_too_many_values_is_not_read_to_its_end(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_VALUES", 50)
    with pytest.raises(TooLarge, match="50 values"):
        load(as_text("accounts: [" + "1, " * 51 + "}"))


def test_thousands_of_mistakes_are_not_all_listed(refusal):
    assert len(refusal(as_text("accounts: [" + "1, " * 400 + "]")).splitlines()) < 250


def far_cell():
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"], workbook.active["XFD400000"] = "거래일자", 1
    workbook.save(content)
    return [Upload("far.xlsx", content.getvalue())]


def bomb():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("big.csv", "x")
        archive.filelist[0].file_size = limits.MAX_UNPACKED_BYTES + 1
    return [Upload("bomb.zip", content.getvalue())]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (far_cell, "10,000,000 cells"),
        (bomb, "unpacks to more than the limit of 300 MB"),
        (lambda: [zipped(zipped(zipped(as_csv([HEADER, *ROWS]))))], "nested more than 2 deep"),
        (lambda: [as_text("a\n" * (limits.MAX_ROWS + 1), "long.csv")], "500,000 rows"),
        (lambda: [as_text("a," * (limits.MAX_CELLS + 1), "wide.csv")], "10,000,000 cells"),
        (lambda: [as_csv([HEADER, *ROWS])] * (limits.MAX_FILES + 1), "at most 200 files"),
        (lambda: [Upload("big.csv", bytes(limits.MEGABYTE))] * 101, "100 MB in all"),
        (lambda: [as_csv([HEADER, ROWS[0], HEADER[::-1], ROWS[0][::-1]] * 501)], "1,000 tables"),
        (lambda: [as_text("members: " + "[" * 17)], "16 levels"),
        (lambda: [as_text("as_of: 2026-06-30\n#" + "x" * limits.MEGABYTE)], "limited to 1 MB"),
    ],
)
def test_input_past_a_limit_is_refused(load, make, cause):
    with pytest.raises(TooLarge, match=cause):
        load(*make())


@pytest.mark.parametrize("word", ["배우자", "우리집", "주유소", "이마트", "원리금"])
def test_a_word_that_only_starts_like_a_name_stays(load, rows_of, word):
    (row,) = rows_of(load(bank(("2026-06-01", word, -10), name=f"{word}.csv")))
    assert (row.description, row.file) == (word, f"{word}.csv")


def test_names_and_numbers_are_not_stored(app, load):
    titles = [["성명", "한보람"], ["계좌번호", "110-234-567890"], ["주민등록번호 650101-2345678"]]
    moves = [
        ("2026-06-01 10:00", "한보람", -10),
        ("2026-06-02 10:00", "오세찬", -20),
        ("2026-06-03 10:00", "송금 3333012345678", -30),
    ]
    imported = load(
        bank(*moves, titles=titles, name="/home/boram/한보람_110234567890_20260630.csv"),
        as_xlsx({"650101-2345678": [HEADER, *ROWS]}, "최미경님_650101-2345678.xlsx"),
    )
    assert imported.report.files[0].name == "본인_[number]_20260630.csv"
    assert [it.description for it in households(app).transactions(imported.version)][:3] == [
        "본인",
        "오*찬",
        "송금 [account]",
    ]
    app.close()
    stored = b"".join(path.read_bytes() for path in app.home.iterdir() if path.is_file())
    for secret in ("한보람", "오세찬", "최미경", "boram", "567890", "2345678"):
        assert secret.encode() not in stored
