"""Expected amounts are worked out from the statutes' rates, beside each case."""

import random
from datetime import date

import pytest

from gotgan.base.messages import Language, localize
from gotgan.chat.calculations import read
from gotgan.chat.calculations.choosing import CALCULATIONS
from gotgan.guards.compliance.rulebook import breaches
from gotgan.household.model import Household
from gotgan.law import Law
from testbed.talk import untraced

LAW = Law.load().on(date(2026, 12, 15))
FLAT = {"kind": "real_estate", "bought_on": "2016-06-01", "years_lived_in": 0, "regulated": False}
COUPLE = Household.model_validate(
    {
        "as_of": "2026-12-15",
        "members": [
            {
                "role": "self",
                "birth_date": "1970-03-01",
                "employment": "employee",
                "gross_monthly_income": 4_000_000,
                "national_pension": {"expected_monthly": 1_000_000, "insured_years": 25},
            },
            {
                "role": "spouse",
                "birth_date": "1971-03-01",
                "employment": "none",
                "national_pension": {"expected_monthly": 0},
            },
        ],
        "region": "city",
        "children": [{"birth_date": "2010-05-05"}, {"birth_date": "2012-05-05"}],
        "accounts": [{"name": "예금", "kind": "time_deposit", "balance": 100_000_000, "rate": 0.03}],
        "properties": [
            {"name": "일산 아파트", "kind": "home", "market_value": 600_000_000, "official_value": 400_000_000},
            FLAT
            | {
                "name": "세종 빌라",
                "market_value": 300_000_000,
                "official_value": 200_000_000,
                "purchase_price": 200_000_000,
            },
        ],
        "loans": [{"name": "주담대", "kind": "mortgage", "balance": 120_000_000}],
    }
)
CASES = [
    ("서른 살 아들한테 3억 주면 증여세 얼마?", 38_800_000),  # (250M x 20% - 10M) x 97%
    ("10살 딸에게 5천만원 증여하면 세금은?", 2_910_000),  # 30M x 10% x 97%
    ("아들한테 5천만원 증여하면 증여세 얼마", 2_910_000),  # the children on file are minors
    ("할머니가 손녀에게 1억 주면 증여세 얼마", 6_305_000),  # 5M x 130% x 97%
    ("아버지한테 받은 1억, 증여세 얼마예요", 4_850_000),
    ("How much gift tax if I give my husband 700 million won?", 9_700_000),
    ("재산 8억에 자녀 둘, 배우자 없으면 상속세 얼마", 47_530_000),  # (295M x 20% - 10M) x 97%
    ("둘 다 죽으면 상속세 얼마", None),
    ("세종 빌라 팔면 양도세 얼마", 14_124_000),  # (100M x 80% - 2.5M) x 24% - 5.76M, and a tenth
    ("무주택인데 4억 아파트 전용 59제곱미터 사면 취득세 얼마", 4_400_000),
    ("보증금 3천에 월세 60 복비 얼마", 300_000),  # 90M x 0.4%, capped
    ("공시가 3억 1주택 재산세 얼마", 180_600),  # the urban levy: 300M x 43% x 0.14%
    ("공시가 15억 1주택 종부세 얼마", 576_000),  # 180M x 0.5% - 180M x 45% x 0.4%
    ("보유세 얼마 나와요", None),
    ("세종 빌라 재산세 얼마", 150_000),  # on 200M x 60%: 60,000 + 60M x 0.15%
    ("엄마가 집 7억 예금 2억 남기셨고 자식 둘이면 상속세 얼마", 59_170_000),  # (355M x 20% - 10M) x 97%
    ("부모님 74세 70세 집 5억이면 주택연금 얼마", 1_539_000),
    ("주택연금 10년 뒤에 들면 얼마", None),
    ("월급 500이면 건보료 얼마", 179_750),
    ("제가 지금 죽으면 아내는 유족연금 얼마", 600_000),
    ("2주택인데 월세 100만원 받으면 세금 얼마", 560_000),  # (12M x 50% - 2M) x 14%
    ("70세에 5억 집으로 주택연금 들면 얼마", 1_539_000),  # the corporation's table
    ("연봉 6천이면 실수령 얼마", 237_500),  # the pension's 4.75%
    ("퇴직금 1억 20년 근속이면 세금 얼마", 1_232_000),  # the tax office's worked example
    ("월급 460만원으로 10년 다니면 퇴직금 얼마", 45_000_000),  # 13.8M / 92 x 30 x 10
    ("월급 600 55세 고용보험 20년이면 실업급여 얼마", 18_387_000),  # 68,100 x 270
    ("월급 500이었으면 건보 임의계속가입 보험료 얼마", 179_750),
    ("직장인인데 배당 3200만원이면 건보료 얼마", None),
    ("국민연금 월 100만원에 재산 없으면 지역 건보료 얼마", 35_950),
    ("1등급으로 요양원 30일 본인부담 얼마", 558_420),
    ("기준소득 100만원으로 추납 24개월 하면 얼마", 2_400_000),  # at January's 10%
    ("임의가입 월 소득 200만원이면 보험료 얼마", 190_000),
    ("반환일시금 낸 돈 800만원 72개월이면 얼마", None),
    ("저희 출산 크레딧 얼마나 돼요", None),
    ("전남편 연금 150만원이고 가입 30년 중 혼인 20년이면 분할연금 얼마", 500_000),
    ("제가 먼저 죽으면 아내는 연금 얼마 받아요", 600_000),
    ("국민연금 62세부터 당겨 받으면 얼마", 820_000),
    ("국민연금 절반만 5년 연기하면 얼마", 1_180_000),
    ("사업으로 월 5193511원 벌면 국민연금 얼마나 깎여요", 150_000),
    ("2000년 임용 2030년 퇴직 공무원 연금 몇 살부터", 64),
    ("공무원연금 300만원을 2년 일찍 받으면 얼마", 2_700_000),
    ("사학연금 300만원이 10% 깎이면요?", 2_700_000),
    ("월급 300으로 20년 내면 국민연금 얼마 받아요", 665_800),  # 1.29 x (A + 3M) x 240 / 2880
    ("소득인정액 100만원이면 기초연금 얼마", 349_700),
    ("소득인정액이 얼마예요", None),
    ("서울에 공시가 4억 3500만원 집, 국민연금 50만원이면 소득인정액 얼마", 1_500_000),  # 300M x 4% / 12
    ("어머니 국민연금이 100만원이고 25년 냈으면 유족연금 얼마", 600_000),
    ("66세에 국민연금 월 50만원이면 세금 얼마", 0),  # 6M less 4.5M and 1.5M of deductions
    ("공무원 월 소득 500에 30년이면 퇴직수당 얼마", 58_500_000),  # 39% a year
    ("월급 300이었는데 실업크레딧 6개월이면 얼마 내요", 99_720),  # 700,000 x 9.5% x 25%
    ("국민연금 월 170만원이면 피부양자 되는지 계산해줘", 20_400_000),
    ("미국 주식으로 1250만원 벌면 세금 얼마", 2_200_000),
    ("65세 여자 기대여명", None),
    ("연금저축 월 50만원 넣으면 얼마 돌려받아요", 990_000),  # 6M x 16.5%, on the pay on file
    ("irp 3천만원 해지하면 세금 얼마", 4_950_000),
    ("72세에 연금저축 연금으로 연 1000만원 받으면 세금 얼마", 440_000),
    ("66세에 연금저축 연 1000만원 받으면 세금 얼마입니까 종신형은 아닙니다", 550_000),
    ("isa 서민형 수익 600만원이면 세금 얼마", 198_000),
    ("노란우산 1천만원 해지하면 세금 얼마", 1_650_000),
    ("사업소득 3천만원인데 노란우산 월 60만원 넣으면 공제 얼마", 6_000_000),
    ("한 은행에 1억 3천 있으면 예금자보호 얼마", 30_000_000),
    ("예금 1억 이자 얼마예요", 462_000),  # at the rate on file
    ("4년 안에 4800만원 모으려면 한 달에 얼마", 1_000_000),
    ("서울 10억 아파트 대출 얼마까지 나와요 연봉 3억", 400_000_000),
    ("1억을 대출 받은 지 4년 만에 갚으면 중도상환수수료 얼마", 0),
    ("대출 금리가 1%p 오르면요?", 100_000),
    ("What's the monthly payment on a 100 million won loan at 6% over 10 years?", 1_110_205),
    ("1억 2천 대출 10년 3% 원금균등이면 첫 달 얼마", 1_300_000),
    ("월급 300이면 국민연금 얼마 떼요", 142_500),  # half of 9.5%
    ("지역가입자 소득 200으로 신고하면 국민연금 한 달에 얼마 내요", 190_000),
    ("월급 400만원이면 건강보험료 본인부담 얼마", 143_800),  # half of 7.19%
    ("건강보험료가 10만원이면 장기요양보험료는 얼마", 13_140),  # 13.14% of it
    ("방문요양을 한 달에 100만원어치 쓰면 본인부담 15% 얼마", 150_000),
    ("전처 연금 중 혼인기간 몫이 80만원이면 제 분할연금은 얼마", 400_000),
    ("제 연금 50만원이고 유족연금이 70만원이면 합쳐서 얼마", 710_000),  # 50 + 30% of 70
    ("기본연금액 100만원에 가입 15년이면 유족연금 얼마", 500_000),
    ("퇴직소득세가 1000만원인데 연금으로 받으면 얼마", 7_000_000),
    ("월급 200만원이면 기초연금 소득으로 얼마 잡혀요", 588_000),  # 70% of (200 - 116)
    ("월세 60만원에 연봉 4500이면 월세 세액공제 얼마", 1_224_000),  # 17% of 720
    ("아들한테 3억 무이자로 빌려주면 증여로 보는 이자가 얼마", 13_800_000),  # 4.6%
    ("유산 7억을 엄마랑 자식 둘이 법정상속분대로 나누면 각각 얼마", 300_000_000),  # 1.5 of 3.5 parts
    ("연소득 7천에 1년 원리금 2100만원이면 DSR 몇 프로", 0.3),
    ("월세 80만원인데 갱신할 때 5% 올리면 얼마", 840_000),
    ("ISA 만기 3천만원 연금계좌로 옮기면 추가 세액공제 얼마", 495_000),  # 16.5% of 300
    ("국민연금이 65세에 100만원인데 68세부터 받으면 얼마", 1_216_000),  # 7.2% for three years
    ("64세에 100만원 나온다는 연금을 3년 일찍 받으면 월 얼마", 820_000),
    ("성인 딸한테 9천 주면 증여세 얼마? 결혼은 아직 멀었어요", 3_880_000),  # no marriage allowance
    ("성인 아들에게 1억 증여 시 세액 산출 바랍니다. 10년 내 증여 없고 혼인공제 해당 없음", 4_850_000),
    ("월세 연 1200만원, 임대등록 안했고 다른 소득이 2천 넘어요. 세금 얼마", 840_000),  # 14% of half, no deduction
    ("미장에서 1200 이익, 400 손실이면 양도세 얼마", 1_210_000),  # 22% of (800 - 250)
    ("명퇴금 포함해서 1억 받고 근속 20년이면 퇴직소득세 얼마", 1_232_000),  # the tax office's own example
    ("추납 100개월을 월 9만5천원으로 하면 총 얼마", 10_000_000),  # asked in December, so at the next year's 10%
    ("저 70 아내 72이고 집이 3억이면 주택연금 얼마", 923_000),  # the corporation's table
    ("IRP가 2억이면 3년차 연금수령한도 얼마", 30_000_000),  # 2억 / (11 - 3) x 1.2
    ("월소득 100만원으로 60개월 추납하면 올해 요율로 얼마", 5_700_000),
    ("스물다섯 아들에게 2억 증여 시 세액은요? 혼인과 무관합니다", 19_400_000),
    ("Sold US ETFs for a 12.5 million won gain. Total tax owed?", 2_200_000),
    ("Take-home pay on a 60 million won salary?", 5_000_000),  # a year's, so this much a month
    ("임의가입을 110만원 소득으로 하면 월 보험료 얼마", 104_500),
    ("집 없는데 3억 빌라 전용 59 사면 취득세 얼마", 3_300_000),
    ("큰아들 전세자금 1억 주면 증여세 얼마요 스물여섯이오", 4_850_000),
    ("아기한테 3천만원 한 번에 증여하면 세금 얼마", 970_000),
    ("실업급여 하루 6만원씩 100일이면 얼마", 6_000_000),
    ("마지막 석달 월급 합이 1500만원이고 10년 다녔으면 실업급여 하루 얼마", 68_100),  # the cap
    ("65세에 100만원 나올거 5년 땡기면 월 얼마", 700_000),
    ("결혼 3년 됐고 아빠가 1억 주시면 증여세 얼마", 4_850_000),  # too late for the marriage allowance
    ("보증금 1000에 월세 55 원룸 복비 얼마", 260_000),  # 0.4% of 1000 + 55 x 100
    ("전세금 올려줘야 해서 연금저축 1000 깨면 세금 얼마", 1_650_000),
    ("석달동안 1200만원 받았고 10년 다녔으면 실업급여 하루 얼마", 68_100),
    ("이자가 일년에 500만원이면 세금 얼마", 770_000),
    ("미국 ETF 1,250만원 익절했는데 양도세 얼마", 2_200_000),
    ("월급 300이면 고용보험료 얼마", 27_000),  # 0.9%
    ("월급 300이면 4대보험 총 얼마 떼요", 291_520),  # 142,500 + 107,850 + 14,170 + 27,000
    ("실수령 300이면 세전 얼마예요", None),
    ("프리랜서 월 300 벌면 3.3% 떼고 얼마", 2_901_000),
    ("전세 3억을 보증금 6천에 월세로 돌리면 얼마예요 전환율 5%", 1_000_000),
    ("1억을 연 5%로 2년 굴리면 얼마 돼요", 110_250_000),
    ("연봉 6천이면 DSR로 대출 얼마까지 돼요", None),
    ("부부 둘 다 기초연금 최고로 받으면 합쳐서 얼마", 559_520),  # 349,700 x 2 x 80%
    ("기초연금 35만원만 받으면 생계급여 얼마", None),
    ("연금 35만원에 월세 15만원 내면 주거급여 얼마", 150_000),  # under every area's standard rent
    ("부부가 연금 60만원 받으면 생계급여 얼마", 743_780),  # up to 1,343,773
    ("자영업 소득 70만원이면 국민연금 얼마 내요", 33_250),  # the state pays half on a low income
    ("3억에 상속받은 땅을 5년 보유하고 5억에 팔면 양도세 얼마", 52_261_000),  # (2억 x 90% - 250만) x 38% - 1,994만
    ("재산 12억인데 빚이 2억이고 아내랑 애 하나면 상속세 얼마", 0),  # 5억 and 5억 of deductions
    ("비거주자인 성인 아들한테 1억 주면 증여세 얼마", 9_700_000),  # with no allowance
    ("요양원 2등급 감경 40%면 본인부담 얼마", 310_824),  # 86,340 x 30 x 12%
    ("월 100만원씩 연 6% 월복리 적금 2개월이면 이자 얼마", 15_025),  # 5,000, and 10,025
    ("국민연금 100만원을 최대한 당기면 얼마", 700_000),
    ("국민연금 반납금 500만원에 1990년부터 60개월이면 연금 얼마 늘어요", None),
    # 14% of 2,000만, and the scale on 1억 1,000만 less that on 1억 (each less 150만): 35% of 1,000만; and a tenth
    ("다른 소득 1억에 이자 3천이면 종합과세로 세금 얼마", 6_930_000),
    ("군인연금 305만원의 유족연금이 60%면 월 얼마", 1_830_000),
    ("공무원연금 300 받는 남편이 죽으면 저도 공무원연금 받는데 유족연금 얼마", 900_000),  # half of 60%
    ("제 국민연금 100만원인데 제가 죽으면 유족연금 얼마", 600_000),
    ("예상 연금 165만원을 70세까지 5년 미루면 월 수령액은?", 2_244_000),
    ("제 연금 58만원을 5년 땡기면 얼마", 406_000),
    ("매매 6억 복비 0.3%로 하면 얼마", 1_800_000),
    ("ISA 수익 1000 손실 300이면 세금 얼마", 495_000),  # 9.9% of (700 - 200)
    ("비과세종합저축에 5천 3% 넣으면 이자 얼마", 1_500_000),
    ("공시가 18억 부부 공동명의 종부세 얼마", 0),  # 9억 each
    ("1억 2천을 3%로 2년 거치 10년 상환 원금균등이면 한 달에 얼마", 1_300_000),
    ("My dad is giving me 200 million won. What's the tax?", 19_400_000),
    ("대출 2억을 금리 4.5%에서 3.8%로 갈아타면 이자 얼마 아껴요", 1_400_000),
    ("1800만원을 6% 18개월 원금균등으로 빌리면 첫 달 얼마", 1_090_000),
    ("퇴직금 1억에 20년 다녔으면 손에 쥐는 돈이 얼마", 98_768_000),
    ("20년 근속 퇴직금 1억 세금이요", 1_232_000),
    ("엄마 아빠한테 각각 5천씩 받으면 증여세 얼마", 4_850_000),
    ("방문요양 4등급 주 5일이면 본인부담 얼마", 22),  # days a month
    ("주 2일 하루 5시간 월 50만원 2년 일했으면 퇴직금 얼마", 15),  # hours a week, under which there is none
    ("실업급여 상한으로 210일 받으면 총 얼마", 14_301_000),
    ("다섯 살 손녀에게 할머니가 1억을 주면 세금 얼마", 10_088_000),  # 8,000만 x 10% x 130% x 97%
    ("하루 4시간 최저임금 받던 사람은 실업급여가 하루 얼마예요", 33_024),  # 10,320 x 4 x 80%
    ("소득도 재산도 없으면 지역 건보료 얼마", 20_160),  # the floor, before the care premium
    ("방문요양 3시간짜리 한 달 22번 쓰면 본인부담 얼마", 22),
    ("지역가입자 소득 200으로 신고하면 연금보험료 얼마", 190_000),
    ("둘이 다 기초연금을 받으면 부부라서 깎는 것만 치고 합이 얼마", 559_520),
    ("아빠가 4년 전에 3천 주셨고 이번에 대출 갚으라고 6천 더 주시면 증여세 얼마", 3_880_000),
    ("가진 돈 3억으로 얼마짜리 집 살 수 있어요", None),
]


def values(worked):
    return [it.value for it in worked.sentence.figures]


@pytest.mark.parametrize(("message", "amount"), CASES)
def test_a_message_is_worked_out_with_every_number_traced(message, amount):
    worked = read(message, COUPLE, LAW)

    assert worked.score == 1 and not worked.missing, worked.sentence.text.ko
    assert amount is None or amount in values(worked), worked.sentence.text.ko
    for language in Language:
        shown = localize(worked.sentence.document(), language)
        assert untraced(shown["text"], shown["figures"]) == []
        assert breaches(shown["text"]) == []


def test_every_calculation_with_words_of_its_own_has_a_case():
    assert {read(message, COUPLE, LAW).name for message, _ in CASES} == {
        it.name for it in CALCULATIONS if it.covers or it.own_slots
    }


def test_the_inputs_are_restated_and_a_stored_one_leads_to_its_row():
    worked = read("세종 빌라 4억에 팔면 양도세 얼마", COUPLE, LAW)

    assert "양도가액 4억 원\n저장된 ‘세종 빌라’ 자료에서 가져온 값: 취득가액 2억 원" in worked.sentence.text.ko
    assert "소득세법" in worked.sentence.text.ko and "국민연금법" not in worked.sentence.text.ko
    assert ("properties", 1) in set(worked.sentence.figures[0].source.rows())


def test_one_missing_input_is_asked_for_at_a_time_and_may_be_changed_later():
    said = ["증여세 얼마 나와요?", "7억이요", "아내한테요", "8억이면요?"]
    turns = [read(message, COUPLE, LAW, said[:place]) for place, message in enumerate(said)]

    assert [it.missing for it in turns] == ["gift", "giver", None, None]
    assert 9_700_000 in values(turns[2])
    assert 29_100_000 in values(turns[3])
    assert read("오늘 날씨 어때", COUPLE, LAW, said) is None


@pytest.mark.parametrize(
    ("asked", "then", "amount"),
    [
        ("성인 아들한테 2억 증여세 얼마", "손자면요?", 25_220_000),  # 2,000만 x 130% x 97%
        ("국민연금 100만원 3년 당기면 얼마", "2년 늦추면?", 1_144_000),
        ("5억 아파트 취득세 얼마", "복비는?", 2_000_000),
        ("70세에 3억 집 주택연금 얼마", "1년에는 얼마예요", 12 * 923_000),
        ("퇴직금 1억 20년 세금 얼마", "IRP로 받으면요?", 862_400),  # 70% of 1,232,000
    ],
)
def test_a_follow_up_may_change_the_person_the_thing_or_the_figure(asked, then, amount):
    assert amount in values(read(then, COUPLE, LAW, [asked]))


def test_a_household_with_two_homes_is_asked_which():
    assert read("집 팔면 양도세 얼마", COUPLE, LAW).missing == "which_row"
    assert 14_124_000 in values(read("세종이요", COUPLE, LAW, ["집 팔면 양도세 얼마"]))


def test_a_price_far_from_the_one_on_file_is_not_that_homes():
    assert read("우리 집 1200에 팔면 양도세 얼마", COUPLE, LAW).missing == "purchase_price"


def test_a_married_childs_gift_waits_on_when_the_wedding_was():
    said = "결혼한 딸한테 1억 주면 증여세 얼마"
    assert read(said, COUPLE, LAW).missing == "within_2_years_of_marriage_or_birth"
    assert 4_850_000 in values(read("아니요", COUPLE, LAW, [said]))


def test_each_child_on_file_has_the_allowance_of_its_age():
    born = ("2000-01-01", "2012-01-01")
    family = Household.model_validate(COUPLE.model_dump() | {"children": [{"birth_date": it} for it in born]})

    assert values(read("애들 둘한테 각각 1억씩 증여하면 세금은요", family, LAW))[0] == 4_850_000 + 7_760_000
    assert read("딸한테 1억 주면 증여세 얼마", family, LAW).missing == "recipient_is_minor"


def test_a_bare_how_much_follows_the_rule_just_stated():
    assert read("얼마나 받아요?", COUPLE, LAW) is None
    assert read("얼마나 받아요?", COUPLE, LAW, rule="unemployment.who").name == "unemployment-benefit"


def test_a_field_is_not_sold_as_an_exempt_home():
    worked = read("밭을 1억에 사서 20년 갖고 있다 3억에 팔면 양도세 얼마요 농사는 안 지었소", COUPLE, LAW)

    assert 51_078_500 in values(worked)  # (2억 less 30%, less 250만) at 45% less 1,544만, with local tax


def test_three_months_beside_a_wage_is_not_taken_for_the_time_insured():
    assert read("석달 월급 1200이면 실업급여 얼마", COUPLE, LAW).missing == "pay_in_last_3_months"


def test_who_gives_is_told_from_who_receives():
    assert "주는 사람: 자녀나 손주" in read("아들이 저한테 1억 주면 증여세 얼마", COUPLE, LAW).sentence.text.ko
    assert "주는 사람: 부모" in read("아내가 딸에게 1억 주면 증여세 얼마", COUPLE, LAW).sentence.text.ko


@pytest.mark.parametrize(
    ("who", "tax"),
    [
        ("장인어른이 와이프한테", 19_400_000),  # her father: (1억 5천 x 20% - 1천만) x 97%
        ("시어머니가 남편한테", 19_400_000),
        ("아버지가 동생한테", 19_400_000),
        ("아버지가 제 아내한테", 27_160_000),  # a daughter-in-law has 1천만 off
        ("엄마가 아빠한테", 0),
        ("아버지가 제 아들한테", 25_220_000),  # a grandson pays 30% more
        ("엄마가 세살 애한테", 25_220_000),  # a minor has 2천만 off
        ("삼촌이 아내한테", None),
    ],
)
def test_a_gift_between_two_others_goes_by_what_they_are_to_each_other(who, tax):
    worked = read(f"{who} 2억 주면 증여세 얼마", None, LAW)

    assert worked.missing == "giver" if tax is None else not worked.missing and tax in values(worked)


def test_several_homes_are_counted_before_any_sum():
    asked = "다주택자인데 2억에 사서 5년 보유한 집을 6억에 팔면 양도세 얼마"

    assert read(asked, None, LAW).missing == "homes_in_household"
    assert 128_766_000 in values(read("4채요", None, LAW, [asked]))  # (4억 x 90% - 250만) x 40% - 2,594만, and a tenth


def test_a_district_of_seoul_is_a_regulated_area():
    assert 40_000_000 in values(read("집 한 채 더 마포 아파트 5억에 사면 취득세 얼마", None, LAW))  # 8%


@pytest.mark.parametrize(
    ("held", "tax"),
    [
        ("집이 한 채 있는데", 5_500_000),  # 1% and 0.1% up to a second home, outside a regulated area
        ("집이 두 채 있는데", 42_000_000),  # 8% and 0.4% for a third
        ("2주택자가", 42_000_000),
        ("2주택인데 한 채 더", 42_000_000),
        ("2주택자인데 안 팔고", 42_000_000),
        ("2주택자인데 하나 팔고", 5_500_000),
        ("아파트 3채 보유 중인데", 62_000_000),  # 12% and 0.4% from a fourth
        ("집이 4채 있는데", 62_000_000),
        ("집 두 채 있는데 다 팔고 조정지역", 5_500_000),
        ("3주택자인데 두 채 팔고", 5_500_000),
        ("이번에 사면 2주택인데", 5_500_000),
        ("이미 한 채 있고 조정지역", 42_000_000),  # 8% and 0.4% for a second, in one
    ],
)
def test_the_home_being_bought_is_added_to_those_held(held, tax):
    assert values(read(f"{held} 5억 집 사면 취득세 얼마", None, LAW))[0] == tax


@pytest.mark.parametrize(
    ("held", "most"),
    [
        ("집이 두 채 있는데", 0),
        ("3주택자인데", 0),
        ("1주택자인데 안 팔고", 0),
        ("1주택자인데 팔고", 400_000_000),
        ("2주택자인데 모두 팔고", 400_000_000),
        ("2주택자인데 하나 팔고", 0),
    ],
)
def test_no_bank_lends_for_another_home_in_seoul_to_one_who_keeps_theirs(held, most):
    text = read(f"{held} 서울 10억 아파트 사면 대출 얼마까지 나와요 연봉 3억", None, LAW).sentence.text.ko

    assert ("400,000,000원" in text) is bool(most)
    assert f"더 사는지: {'아니요' if most else '예'}" in text


def test_the_households_facts_are_not_lent_to_someone_else():
    assert read("친구가 국민연금 3년 당겨 받으면 얼마예요", COUPLE, LAW).missing == "monthly_pension"


@pytest.mark.parametrize(
    ("message", "unread"),
    [
        ("아들한테 3억 부담부증여하면 증여세 얼마", "부담부증여"),
        ("아내한테 매달 100만원씩 주면 증여세 얼마", "100만원"),
        ("세종 빌라 팔고 6억짜리 사면 세금 얼마", "6억"),
        ("증여세 500만원이면 아내한테 얼마 준 거예요", "500만원"),
        ("70세에 주택연금 150만원 받으려면 집이 얼마", "150만원"),
        ("국민연금 100만원 5년 당기면 80세까지 총 얼마", "80세"),
        ("How much can I borrow on a flat priced between 1.5 and 2.5 billion won?", "1.5"),
        ("달러 예금 5만불 4% 이자 얼마", "5만불"),
        ("월급이 50만원 오르면 실수령 얼마", "50만원"),
        ("영농상속 20억 상속세 얼마", "영농"),
        ("아내한테 7~8억 증여하면 증여세 얼마", "8억"),
        ("주담대 4억을 300년 4%로 받으면 한 달에 얼마", "300년"),
        ("대출 2억이랑 1억을 4%로 20년이면 한 달에 얼마", "1억"),
    ],
)
def test_no_sum_is_given_while_something_said_is_unused(message, unread):
    worked = read(message, COUPLE, LAW)

    assert unread in worked.unread
    assert [it for it in values(worked) if not isinstance(it, str)] == []


@pytest.mark.parametrize(
    "message",
    [
        "종부세 얼마부터 내요",
        "퇴직금 계산할 때 상여금도 들어가나요? 마지막 석 달이 중요하다던데",
        "가게 넘기면서 권리금 세후 4천 받는다 치고 계산해줘요",
        "상속세 공제 얼마예요",
        "증여세율 몇 프로예요",
        "대출 한 달에 얼마 나가요",
        "은퇴하면 얼마 쓸 수 있어요",
    ],
)
def test_a_question_about_a_rule_or_the_plan_is_left_alone(message):
    assert read(message, COUPLE, LAW) is None


def test_no_numbers_and_no_household_can_break_a_calculation():
    draw, empty = random.Random(17), Household(as_of=date(2026, 12, 15))
    for message, _ in CASES:
        for household in (COUPLE, empty, None):
            mangled = "".join(draw.choice(["0", "1", "99", "0.5", it]) if it.isdigit() else it for it in message)
            for text in (message, mangled):
                worked = read(text, household, LAW)
                assert worked is None or worked.sentence.text.en


def test_a_field_that_was_farmed_waits_on_the_years():
    asked = "밭을 1억에 사서 20년 갖고 있다 3억에 팔면 양도세 얼마요 직접 농사 지었소"

    assert read(asked, COUPLE, LAW).missing == "years_farmed"
    assert 0 in values(read("10년이요", COUPLE, LAW, [asked]))[:4]  # the relief of up to 1억 covers it


@pytest.mark.parametrize(
    ("message", "amount"),
    [
        ("70세에 3억 집으로 주택연금 들면 일년에 얼마 받아요", 12 * 923_000),
        ("70세에 3억 집으로 주택연금 20년 받으면 총 얼마", 240 * 923_000),
        ("국민연금 100만원 5년 당기면 1년에 얼마 손해예요", 3_600_000),
        ("국민연금 100만원 5년 당기면 월 얼마로 줄어요", 700_000),
        ("국민연금 100만원 2년 미루면 얼마나 더 받아요", 144_000),
        ("My pension is 1.2 million. How much less per year if I take it 3 years early?", 2_592_000),
        ("연봉 6천이면 국민연금 1년에 얼마 내요", 2_850_000),
        ("1억 2천 3% 10년 원금균등이면 1년에 갚는 돈 얼마", 15_435_000),  # 1,200만, and 3% on a mean of 1억 1,450만
        ("1억 2천 3% 10년 원금균등 대출 총 이자가 얼마", 18_150_000),  # 30만 x 121 / 2
        ("1억 2천 3% 10년 원금균등으로 빌리면 총 상환액 얼마", 138_150_000),
        ("서른 살 아들한테 3억 주면 세금 떼고 얼마 남아요", 261_200_000),
        ("재산 8억에 자녀 둘, 배우자 없으면 상속세 한 명당 얼마", 23_765_000),
        ("퇴직금 1억 20년 근속이면 지방세 빼고 세금 얼마", 1_120_000),
        ("월급 600이면 실업급여 한 달에 얼마", 30 * 68_100),
        ("60세에 연금저축 연 1200 받으면 세금 떼고 월 얼마", 945_000),
        ("월급 400만원이면 건강보험료 얼마, 장기요양은 빼고", 143_800),
        ("매매 6억 복비 부가세 포함 얼마", 2_640_000),
    ],
)
def test_the_figure_asked_for_comes_first_in_the_period_asked_for(message, amount):
    assert next(it.value for it in read(message, COUPLE, LAW).sentence.figures if "won" in it.unit) == amount


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("아내한테 7억 주고 증여세도 제가 대신 내면 얼마", "대신"),
        ("아내한테 7억어치 골동품을 주면 증여세 얼마", "골동품을"),
        ("아내한테 7억 주면 증여세가 한 달에 얼마", "한 달"),
        ("국민연금 100만원 5년 당기면 본전은 얼마", "본전"),
        ("세후 월급 300이면 국민연금 얼마 떼요", "세후"),
        ("3억에 사서 10년 보유한 종중 땅 8억에 팔면 양도세 얼마", "종중"),
        ("미등기예요. 2억에 사서 5년 보유한 아파트 6억에 팔면 양도세 얼마", "미등기예요"),
        ("2억에 사서 5년 보유한 등기 없는 집 6억에 팔면 양도세 얼마", "등기"),
        ("2억에 사서 5년 보유한 몽골 집 6억에 팔면 양도세 얼마", "몽골"),
        ("2억에 사서 5년 보유한 집을 아들한테 6억에 팔면 양도세 얼마", "아들한테"),
        ("형이랑 같이 산 땅이고 2억에 사서 5년 보유했는데 6억에 팔면 양도세 얼마", "형이랑"),
        ("2억에 사서 5년 보유한 하와이 집 6억에 팔면 양도세 얼마", "하와이"),
        ("5억짜리 콘도 사면 취득세 얼마", "콘도"),
        ("5억 들여 집을 지으면 취득세 얼마", "집을 지으"),
        ("무주택인데 5억 아파트 감면 받으면 취득세 얼마", "감면"),
        ("아내가 교포 인데 7억 주면 증여세 얼마", "교포"),
    ],
)
def test_words_that_the_working_did_not_read_make_it_a_proposal(message, words):
    proposed, agreed = read(message, COUPLE, LAW), read("네", COUPLE, LAW, [message])

    assert words in proposed.left_out and proposed.missing and "빼고 계산할까요" in proposed.sentence.text.ko
    assert not agreed.missing and agreed.sentence.text.ko.startswith(f"‘{words}’ 부분은 반영하지 않은")
    assert read("아니요", COUPLE, LAW, [message]) is None


@pytest.mark.parametrize(
    ("message", "missing"),
    [
        ("아들이 잘렸는데 실업급여 얼마 받아요", "monthly_pay"),
        ("딸이 IRP 300 넣으면 얼마 돌려받아요", "yearly_income"),
        ("우리 직원 국민연금 3년 당기면 얼마", "monthly_pension"),
        ("재산 15억에 자녀 둘, 배우자 없고 빚도 좀 있으면 상속세 얼마", "debts"),
        ("배우자 없고 재산 10억을 손자한테 상속하면 상속세 얼마", "willed_to_adult_grandchildren"),
        ("전남편 연금 100만원 혼인기간 몫 120만원이면 분할연금 얼마", "marital_part"),
        ("전에 준 게 있는데 아내한테 7억 주면 증여세 얼마", "earlier_gifts_from_same_giver_in_10_years"),
    ],
)
def test_what_is_anothers_or_is_told_of_with_no_amount_is_asked_for(message, missing):
    assert read(message, COUPLE, LAW).missing == missing


def test_a_spouse_who_only_passed_it_on_is_not_whom_it_is_about():
    assert 820_000 in values(read("아내가 그러는데 국민연금 3년 당기면 얼마냐고요", COUPLE, LAW))


def test_a_rough_input_that_decides_the_sum_gives_its_range():
    worked = read("2024년에 3억에 산 1주택을 4억에 팔면 양도세 얼마", None, LAW)

    # Bought after 15 December, it is held under two years: 60% of 9,750만, and a tenth.
    assert "0원에서 6,435만 원 사이" in worked.sentence.text.ko
    assert "사이" not in read("2024년 3월에 3억에 산 1주택을 4억에 팔면 양도세 얼마", None, LAW).sentence.text.ko
    assert "550만 원에서 650만 원" in read("무주택인데 5억 34평 아파트 취득세 얼마", None, LAW).sentence.text.ko
