import pytest

from gotgan.base.privacy.storing import mask_fields, mask_label, mask_party


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("김철수", "김*수"),
        ("김철수(월세)", "김*수(월세)"),
        ("국민김철수", "국민김*수"),
        ("김철수월세", "김*수월세"),
        ("토스 오세찬", "토스 오*찬"),
        ("신한은행오세찬님", "신한은행오*찬님"),
        ("3월회비이민호", "3월회비이*호"),
        ("최바다테니스", "최*다테니스"),
        ("박초롱/정지훈 정산", "박*롱/정*훈 정산"),
        ("남궁민수", "남*수"),
        ("김솔", "김*"),
        ("HONG GILDONG", "H* G*"),
        ("김철수 010-1234-5678", "김*수 [phone]"),
    ],
)
def test_a_persons_name_is_starred_however_a_transfer_spells_it(typed, stored):
    assert (mask_party(typed).text, mask_party(stored).text) == (stored, stored)


@pytest.mark.parametrize(
    "words",
    [
        *(
            "국민연금공단",
            "신한카드",
            "KB국민카드",
            "달빛저축은행",
            "(주)바른상사",
            "한국전력",
            "이마트",
            "정수기 렌탈",
            "어머니 용돈",
        ),
        *(
            "이자",
            "이체",
            "예금이자",
            "신용대출",
            "전기요금",
            "정기적금",
            "임대수입",
            "공과금",
            "관리비",
            "장학금",
            "국민은행",
            "현대카드",
        ),
        *(
            "하나로마트",
            "우리은행이자",
            "건강보험",
            "노령연금",
            "기초연금",
            "성과급",
            "상여금",
            "배당금",
            "주민세",
            "오픈뱅킹",
            "김밥천국",
        ),
    ],
)
def test_an_ordinary_counterparty_stays(words):
    assert mask_party(words).text == words


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("국민 123456-04-123456", "국민 [account]"),
        ("IRP650101-2345678", "IRP[number]"),
        ("통장 비번1234", "통장 비번[credential]"),
        ("증권 me@example.com", "증권 [email]"),
        ("김철수 적금", "김*수 적금"),
        ("오세찬 명의 아파트", "오*찬 명의 아파트"),
        *(
            (it, it)
            for it in ("한남동 빌라", "안정형 펀드", "이태원 상가", "전세금", "2026-03-01~2026-04-30.xlsx", "TDF 2045")
        ),
    ],
)
def test_the_name_of_a_thing_loses_only_what_identifies(typed, stored):
    assert mask_label(typed) == stored


def test_two_names_stay_two_and_what_refers_to_them_follows():
    fields = {
        "properties": [{"name": "김철수 집"}, {"name": "김영수 집", "bought_on": "1999-01-01"}],
        "loans": [{"secured_on": "김영수 집"}],
        "holdings": [{"ticker": "005930"}],
    }
    masked = mask_fields(fields)
    assert masked == fields | {
        "properties": [{"name": "김*수 집 (1)"}, {"name": "김*수 집 (2)", "bought_on": "1999-01-01"}],
        "loans": [{"secured_on": "김*수 집 (2)"}],
    }
    assert mask_fields(masked) == masked


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("서울 마포구 월드컵북로 123 래미안 101동 1203호", "서울 마포구 [address] 래미안 [address]"),
        ("판교역로 235번길 12-3, 402호", "[address]"),
        ("테헤란로 152 상가", "[address] 상가"),
        ("세종대로110", "[address]"),
        ("역삼동 735-12 빌라", "역삼동 [address] 빌라"),
        ("강남구 역삼동 735", "강남구 역삼동 [address]"),
        ("양평 서종면 문호리 산 45번지 임야", "양평 서종면 문호리 [address] 임야"),
        ("한빛아파트 103-1502", "한빛아파트 [address]"),
        ("관리비 101동1203호", "관리비 [address]"),
        ("달빛빌라 나동 302호 월세", "달빛빌라 [address] 월세"),
        *(
            (it, it)
            for it in ("커피 을지로3가점", "서점 종로 2호점", "201호 월세", "카드로 300", "역삼동 3-4억", "GS25 역삼동")
        ),
    ],
)
def test_an_address_loses_what_finds_the_door(typed, stored):
    assert [mask_label(typed), mask_label(stored)] == [stored] * 2
    assert mask_party(typed).text.count("[address]") == stored.count("[address]")


@pytest.mark.parametrize("name", ["탁누리", "서이슬", "정끝순", "나영석", "배호동"])
@pytest.mark.parametrize("words", ["{}", "{}결혼축하", "빌린돈{}", "{}팀장님", "302호{}", "토스 {} 5월분"])
def test_a_rare_name_goes_from_a_transfers_words(name, words):
    assert name not in mask_party(words.format(name)).text


@pytest.mark.parametrize("label", ["아들 탁누리 학자금", "서이슬님 보험", "문병헌청약통장", "정끝순 명의 밭"])
def test_a_rare_name_goes_from_a_label_that_points_to_a_person(label):
    assert "*" in mask_label(label)
