"""A question about something on file is worked out from its row. Expected amounts are from the statutes' rates."""

from datetime import date

import pytest

from gotgan.base.messages import Language, localize
from gotgan.chat.calculations import read
from gotgan.household.model import Household
from gotgan.law import Law
from testbed.talk import untraced

LAW = Law.load().on(date(2026, 12, 15))


def estate(name, value, cost, bought_on, **more):
    row = {"name": name, "kind": "real_estate", "market_value": value, "official_value": value // 2}
    return row | {"purchase_price": cost, "bought_on": bought_on} | more


DOCUMENT = {
    "as_of": "2026-12-15",
    "members": [
        {
            "role": "self",
            "birth_date": "1968-04-10",
            "retirement_age": 60,
            "employment": "employee",
            "gross_monthly_income": 4_600_000,
            "national_pension": {"expected_monthly": 1_600_000},
            "severance": {"amount": 100_000_000, "service_years": 18},
            "pension_contribution": 500_000,
        },
        {
            "role": "spouse",
            "birth_date": "1970-09-02",
            "employment": "self_employed",
            "gross_monthly_income": 3_000_000,
            "national_pension": {"back_payable_months": 10},
            "other_pensions": [{"name": "개인연금", "monthly": 500_000}],
        },
    ],
    "children": [{"name": "민수", "birth_date": "1997-02-01"}],
    "accounts": [
        {"name": "신협 정기예금", "kind": "time_deposit", "balance": 80_000_000, "rate": 0.035},
        {"name": "연금저축", "kind": "pension_savings", "balance": 70_000_000, "opened": "2015-01-05"},
        {"name": "IRP", "kind": "irp", "balance": 30_000_000, "owner": "spouse"},
    ],
    "properties": [
        estate("수원 아파트", 800_000_000, 350_000_000, "2009-05-01", kind="home", regulated=False),
        estate("시골집", 120_000_000, 50_000_000, "2014-03-01", regulated=False),
        estate("안성 땅", 300_000_000, 100_000_000, "2006-08-01", type="farmland", idle=True),
        estate("동탄 상가", 450_000_000, 380_000_000, "2017-02-01", type="commercial"),
    ],
    "loans": [
        {
            "name": "국민은행 주담대",
            "kind": "mortgage",
            "balance": 120_000_000,
            "rate": 0.03,
            "maturity": "2036-12-15",
            "repayment": "level_principal",
            "taken_on": "2020-06-15",
        },
        {"name": "카뱅 신용대출", "kind": "credit", "balance": 20_000_000, "rate": 0.06},
    ],
}
OWNERS = Household.model_validate(DOCUMENT)
ON_THE_COTTAGE = 7_048_800  # (7천만 x 76% - 250만) x 15% - 126만, and a tenth
ON_THE_FIELD = 51_078_500  # (2억 x 70% - 250만) x 45% - 1,544만, and a tenth


def asked(*messages, household=OWNERS):
    return read(messages[-1], household, LAW, messages[:-1])


def numbers(worked):
    return [it.value for it in worked.sentence.figures if not isinstance(it.value, str)]


@pytest.mark.parametrize(
    ("message", "row", "amount"),
    [
        ("시골집 지금 팔면 양도세 얼마예요", "시골집", ON_THE_COTTAGE),
        ("아파트는 그대로 두고 시골집 팔면 양도세 얼마", "시골집", ON_THE_COTTAGE),
        ("밭 팔면 양도세 얼마", "안성 땅", ON_THE_FIELD),
        ("안성에 있는 땅 처분하면 양도세 얼마", "안성 땅", ON_THE_FIELD),
        ("How much capital gains tax if I sell the Anseong plot?", "안성 땅", ON_THE_FIELD),
        ("상가 팔면 양도세 얼마", "동탄 상가", 8_157_600),  # (7천만 x 82% - 250만) x 24% - 576만, and a tenth
        ("시골집 5년 뒤에 팔면 양도세 얼마", "시골집", 6_286_500),  # held for 17 years, so 30% comes off
        ("시골집 63세에 팔면 양도세 얼마", "시골집", 6_286_500),
        ("시골집 보유세 얼마", "시골집", 36_000),
        ("밭을 애들 둘한테 반씩 주면 증여세 얼마", "안성 땅", 19_400_000),  # 1억 x 10% x 97%, twice
        ("주담대 6천 갚으면 월 상환액 얼마", "국민은행 주담대", 650_000),
        ("주담대 6천 갚으면 이자 얼마 줄어요", "국민은행 주담대", 150_000),
        ("시골집 팔면 복비 얼마", "시골집", 600_000),  # 0.5%
        ("시골집 재산세 얼마", "시골집", 36_000),  # 6천만 x 60% x 0.1%
        ("밭을 민수한테 주면 증여세 얼마", "안성 땅", 38_800_000),
        ("밭을 아들한테 증여하면 취득세 얼마", "안성 땅", 10_500_000),  # 3.5%
        ("주담대 만기까지 총 이자 얼마", "국민은행 주담대", 18_150_000),  # 30만 x 121 / 2
        ("국민은행 대출 금리가 4%면 첫 달에 얼마 갚아요", "국민은행 주담대", 1_400_000),
        ("주담대를 5년으로 줄이면 월 상환액 얼마", "국민은행 주담대", 2_300_000),
        ("국민은행 대출 갚으면 중도상환수수료 얼마", "국민은행 주담대", 0),  # after three years
        ("카뱅 대출을 5%로 갈아타면 이자 얼마 아껴요", "카뱅 신용대출", 200_000),
        ("신협 예금 이자 세후로 얼마", "신협 정기예금", 2_368_800),  # less 15.4%
        ("연금저축 지금 해지하면 세금 얼마", "연금저축", 11_550_000),  # 16.5%
        ("안성 거 팔면 세금 얼마", "안성 땅", ON_THE_FIELD),
        ("밭을 동생한테 주면 증여세 얼마", "안성 땅", 46_560_000),  # (2억 9천 x 20% - 1천만) x 97%
        ("밭을 아들한테 물려주면 증여세 얼마", "안성 땅", 38_800_000),
        ("주담대 다 갚아버리면 수수료 얼마", "국민은행 주담대", 0),
        ("제 연금저축 연금수령한도 얼마", "연금저축", 12_000_000),  # the fourth year from 55: 7천만 / 7 x 1.2
    ],
)
def test_a_row_is_found_by_its_name_or_its_kind_and_the_reply_names_it(message, row, amount):
    worked = asked(message)

    assert not worked.missing and worked.of_their_own and amount in numbers(worked), worked.sentence.text.ko
    assert f"저장된 ‘{row}’" in worked.sentence.text.ko
    for language in Language:
        shown = localize(worked.sentence.document(), language)
        assert untraced(shown["text"], shown["figures"]) == []


@pytest.mark.parametrize(
    ("message", "amount"),
    [
        ("제 퇴직금 세금 얼마", 1_232_000),  # 1억 after 20 years: the tax office's own example
        ("지금 그만두면 퇴직금 세금 얼마", 81_000_000),  # on 1,380만 / 92 x 30 x 18, and not on the 1억 to come
        ("올해 말에 퇴사하면 퇴직금 세후 얼마", 81_000_000),
        ("62세에 퇴직하면 퇴직금 세금 얼마", 99_000_000),  # after 22 years
        ("60세에 퇴직하면 퇴직금 세금 얼마", 1_232_000),
        ("제 월급에서 국민연금 얼마 떼요", 218_500),
        ("제 4대보험료 얼마예요", 165_370),  # half of 7.19%, among the four
        ("제 연금저축 세액공제 얼마 받아요", 792_000),  # 600만 x 13.2%
        ("아내 추납하면 얼마 내요", 3_000_000),  # at January's 10%
        ("아내 개인연금 받는 거 세금 얼마", 330_000),  # 5.5%
    ],
)
def test_a_persons_own_pay_and_pensions_need_no_quantity(message, amount):
    worked = asked(message)

    assert not worked.missing and amount in numbers(worked), worked.sentence.text.ko


@pytest.mark.parametrize(
    ("message", "missing"),
    [
        ("부산 아파트 팔면 양도세 얼마", "sale_price"),
        ("수원 땅 팔면 양도세 얼마", "sale_price"),
        ("오피스텔 팔면 양도세 얼마", "sale_price"),
        ("오피스텔 재산세 얼마", "official_price"),
        ("장모님 시골집 2억에 팔면 양도세 얼마", "go_on"),
        ("아들 전세 아파트 얻어주면 증여세 얼마", "gift"),
        ("아들한테 집 사라고 증여하면 증여세 얼마", "gift"),
        ("시골집 작년에 팔았으면 양도세 얼마", "go_on"),
        ("주담대 지금까지 낸 이자 얼마", "go_on"),
        ("밭이 수용되면 양도세 얼마", "years_held_at_expropriation"),
        ("집 팔면 양도세 얼마", "which_row"),
        ("대출 갚으면 중도상환수수료 얼마", "which_row"),
        ("주담대를 4%로 30년 받으면 한 달에 얼마", "amount"),
        ("아내가 지금 그만두면 퇴직금 얼마", "monthly_pay"),  # she is self-employed
        ("아내 실업급여 얼마", "monthly_pay"),
    ],
)
def test_another_thing_is_not_taken_for_the_one_on_file(message, missing):
    assert asked(message).missing == missing


@pytest.mark.parametrize(
    "message",
    [
        "시골집이랑 밭 팔면 양도세 얼마",
        "시골집 먼저 팔고 아파트 팔면 양도세 얼마",
        "시골집으로 주택연금 들면 얼마",
        "55세에 퇴직하면 퇴직금 세금 얼마",
    ],
)
def test_no_sum_for_one_row_answers_for_another(message):
    assert numbers(asked(message)) == []


def test_the_rows_to_choose_from_are_listed():
    assert "‘수원 아파트, 시골집’ 가운데" in asked("집 팔면 양도세 얼마").sentence.text.ko
    assert ON_THE_COTTAGE in numbers(asked("집 팔면 양도세 얼마", "시골집이요"))


def test_a_price_said_of_one_row_is_not_carried_to_the_next():
    assert ON_THE_FIELD in numbers(asked("시골집 2억에 팔면 양도세 얼마", "밭은요?"))


def test_a_relatives_home_counts_as_it_does_in_the_plan():
    flat = DOCUMENT | {"properties": DOCUMENT["properties"][:1]}
    alone, beside = (Household.model_validate(flat | {"relatives_homes": it}) for it in (0, 1))

    assert numbers(asked("집 팔면 양도세 얼마", household=alone))[0] == 0
    assert 108_966_000 in numbers(
        asked("집 팔면 양도세 얼마", household=beside)
    )  # (4.5억 x 70% - 250만) x 40% - 2,594만


def test_an_irp_is_taxed_by_its_balance_only_if_it_holds_no_severance():
    said = "아내 IRP 깨면 얼마 남아요"

    assert asked(said).missing == "holds_severance"
    assert numbers(asked(said, "아니요"))[0] == 25_050_000
    assert 25_050_000 not in numbers(asked(said, "네"))


def with_properties(*rows, **more):
    return Household.model_validate(DOCUMENT | {"properties": rows, "loans": []} | more)


def test_a_paddy_is_not_the_field_beside_it():
    rows = (estate(name, 300_000_000, 100_000_000, "2006-08-01", type="land", idle=True) for name in ("사과밭", "논"))
    farm = with_properties(*rows)

    assert "‘논’" in asked("논 팔면 양도세 얼마", household=farm).sentence.text.ko
    assert "‘사과밭’" in asked("밭 팔면 세금 얼마", household=farm).sentence.text.ko
    assert asked("땅 팔면 양도세 얼마", household=farm).missing == "which_row"


def test_rent_is_that_of_the_property_asked_about():
    flat = estate("천안 빌라", 200_000_000, 100_000_000, "2016-01-01", type="housing", monthly_rent_income=1_000_000)
    shop = DOCUMENT["properties"][3] | {"monthly_rent_income": 2_000_000}
    landlords = with_properties(DOCUMENT["properties"][0], flat, shop)

    def rent(message):
        return asked(message, household=landlords)

    assert 840_000 in numbers(rent("천안 빌라 월세에 세금 얼마나 붙어요"))  # 14% of half, and their pay bars the 200만
    assert "‘동탄 상가’" in rent("상가 월세 세금 얼마").sentence.text.ko
    assert rent("제 월세 세금 얼마").missing == "which_row"
    assert rent("수원 아파트 월세 세금 얼마").missing == "monthly_rent"
    assert "‘천안 빌라’" in rent("세놓은 집 팔면 양도세 얼마").sentence.text.ko


def test_an_estate_has_the_deduction_for_fields_that_the_heirs_will_farm():
    field = estate("과수원", 2_000_000_000, 100_000_000, "1996-08-01")
    taxes = [
        numbers(asked("제가 죽으면 상속세 얼마", household=with_properties(field, plan={"heir_farms": it})))
        for it in (False, True)
    ]

    assert 2_000_000_000 not in taxes[0] and taxes[0][1] > 0
    assert 2_000_000_000 in taxes[1] and 0 in taxes[1][:2]


def test_a_service_longer_than_a_life_is_refused():
    assert "계산할 수 없습니다" in asked("99년 뒤에 퇴직하면 퇴직금 세금 얼마").sentence.text.ko
