"""Questions about what is on file. The expected figures are those of evals/chat/households/couple.json."""

import pytest

from evals.chat.score import as_read, plan_of
from gotgan import Gotgan
from gotgan.app.household import households
from testbed.statements import bank
from testbed.talk import Talk, untraced


@pytest.fixture(scope="module")
def customer(shared_app):
    return households(shared_app).create(plan_of("couple").household).customer_id


@pytest.mark.parametrize(
    ("said", "value", "row"),
    [
        ("주담대 얼마 남았지", 90_000_000, "loans/0"),
        ("빚 다 합치면 얼마예요", 110_000_000, "loans/0,1"),
        ("우리집 대출 다 합치면 얼마 남았죠", 110_000_000, "loans/0,1"),
        ("대출 중에 이자율이 제일 높은 게 뭐야", 0.069, "loans/1"),
        ("신용대출 금리 몇 프로야", 0.069, "loans/1"),
        ("신용대출 얼마 남았어 > 만기는?", "2030-12-01", "loans/1"),
        ("청약통장에 얼마 들어 있어?", 12_000_000, "accounts/2"),
        ("보험료 한 달에 얼마 내고 있죠", 440_000, "insurance/0,1"),
        ("What did I pay for the Ilsan apartment?", 380_000_000, "properties/0"),
        ("세입자 보증금 얼마로 돼 있어요", 10_000_000, "properties/1"),
        ("11월에 얼마 썼어", 6_300_000, "cashflow/1"),
        ("지난달 병원비 얼마 나갔나", 70_000, "cashflow/2"),
        ("한 달에 보통 얼마 쓰고 있어요", 6_300_000, "cashflow/0,1,2"),
        ("아내 국민연금 얼마로 돼 있죠", 600_000, "members/1"),
        ("금융자산 얼마야", 282_000_000, "accounts/0,1,2,3"),
    ],
)
def test_the_figure_asked_for_comes_first_and_cites_its_rows(shared_app, customer, said, value, row):
    talk = Talk(shared_app, customer)

    response = [talk(it) for it in said.split(" > ")][-1]

    figure = next(it for it in response["chat"]["figures"] if it["value"] == value)
    assert (response["chat"]["answer_kind"], response["run_id"]) == ("own_data", None)
    assert figure["text"] in response["chat"]["reply"].split("\n")[0]
    assert f"'ref': '{row}'" in str(figure["source"])


@pytest.mark.parametrize(
    ("household", "said", "value"),
    [
        ("supermarket-cashier", "새마을에 넣어둔 거 얼마였죠", 35_000_000),
        ("supermarket-cashier", "빌라 빼고 제 재산이 얼마예요", 3_200_000 + 35_000_000 + 7_200_000),
        ("police-officer-near-retirement", "아파트 산 뒤로 얼마나 올랐습니까", 430_000_000 - 260_000_000),
        ("police-officer-near-retirement", "내 재산 중에 부동산이 몇 프로입니까", 520 / 737),
        ("early-retiring-engineer", "연금계좌에 총 얼마 있음", 54_000_000 + 23_000_000),
        ("restaurant-owner-couple", "빚 갚는거하고 보험료하고 합치면 한달에 얼마고", 1_710_000 + 400_000),
        ("retired-executive-two-flats", "목동 빼고 나머지 부동산은 얼마입니까", 600_000_000),
        ("retired-executive-two-flats", "목동 집에 몇 년 거주한 것으로 되어 있습니까", 20),
    ],
)
def test_a_part_of_a_name_a_sum_and_an_exception_are_read(household, said, value):
    figures = as_read({"household": household, "text": said})["figures"]

    assert pytest.approx(value, rel=1e-3) in [it["value"] for it in figures[:2]]


def test_unknown_is_not_none_and_a_missing_row_is_not_another(shared_app, customer):
    assert "알 수 없습니다" in Talk(shared_app, loans=None).reply("대출 얼마 남았어?")
    assert "없는 것으로" in Talk(shared_app, loans=[]).reply("대출 얼마 남았어?")
    assert Talk(shared_app, customer).reply("카드론 얼마 남았어?").startswith("말씀하신 것은 가구 정보에 없습니다")
    assert "자료는 없습니다" in Talk(shared_app, customer).reply("3월에 얼마 썼어?")
    assert Talk(shared_app, customer).reply("식비 얼마 썼어?").startswith("거래 내역이 없어")


def test_spending_by_merchant_and_category_goes_down_to_the_lines_of_the_file(tmp_path):
    rows = [
        (f"2026-{month}-{day} 10:00:00", name, out, into)
        for month in ("08", "09", "10", "11")
        for day, name, out, into in (
            ("01", "급여", 0, 3_000_000),
            ("05", "넷플릭스", 17_000, 0),
            ("12", "이마트", 80_000 + int(month) * 1_000, 0),
            ("20", "관리비", 45_000, 0),
            ("30", "스타벅스", 6_000, 0),
        )
    ]
    balance, lines = 1_000_000, ["거래일시,적요,출금액,입금액,잔액"]
    for when, name, out, into in rows:
        balance += into - out
        lines.append(f"{when},{name},{out},{into},{balance}")
    (file := tmp_path / "bank.csv").write_text("\n".join(lines), "utf-8")

    with Gotgan(home=tmp_path / "home") as gotgan:
        customer = gotgan.import_files(file)["customer_id"]
        at_a_shop, by_kind, recurring = (
            gotgan.chat(customer, it)["chat"]
            for it in ("10월에 이마트에서 얼마 썼어?", "돈을 어디에 제일 많이 썼어?", "구독료 나가는 거 뭐 있어?")
        )

    assert "모두 90,000원" in at_a_shop["reply"]
    assert "bank.csv:14" in at_a_shop["reply"]
    assert "358,000원" in by_kind["reply"].split("\n")[1]
    assert "넷플릭스: 매달 17,000원" in recurring["reply"]
    assert [untraced(it["reply"], it["figures"]) for it in (at_a_shop, by_kind, recurring)] == [[], [], []]


def test_a_part_of_a_category_is_not_answered_with_the_whole_or_with_all_spending(app, tmp_path):
    monthly = [("01", "급여", 3_000_000), ("05", "배달의민족", -30_000), ("09", "스타벅스", -6_000)]
    monthly += [("15", "삼성화재", -200_000), ("28", "관리비", -180_000)]
    rows = [(f"2026-{month}-{day} 10:00:00", *row) for month in ("09", "10", "11") for day, *row in monthly]
    (file := tmp_path / "bank.csv").write_bytes(bank(*rows).content)
    with Gotgan(home=tmp_path / "home") as gotgan:
        talk = Talk(app, gotgan.import_files(file)["customer_id"])

    assert "모두 90,000원입니다(환불을 뺀 금액). 한 달 평균 3만 원" in talk.reply("배달에 한달에 얼마 써요?")
    assert talk.reply("커피는요?").startswith("‘커피’만 따로")
    assert "모두 108,000원" in talk.reply("외식비 얼마 썼어?")
    assert talk.reply("가스값 한달에 얼마 나가요?").startswith("‘가스값’만 따로")
    assert "의류·미용" in talk.reply("옷에 얼마나 써")
    assert "한 달 평균 20만 원" in talk.reply("보험료 한 달에 얼마 내고 있죠")
